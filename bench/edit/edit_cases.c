// Cases `edit-paste`, `edit-fill`, `edit-fill-offgrid` and `edit-sparse`. Each baseline goes
// through the world a section at a time, and writes it in the quickest way that the host has.

#include "edit/house.h"
#include "edit/rows.h"
#include "scenario/paste.h"

enum { SIDE = 256, HEIGHT = 128, SLAB_HEIGHT = 43, SPARSE_ONE_IN = 100 };

// Its middle is near the surface.
static block_box place_box(const terrain *land, int32_t height, bool on_grid) {
    const int32_t x = land->area.x * 16 + (on_grid ? 16 : 5);
    const int32_t z = land->area.z * 16 + (on_grid ? 16 : 9);
    const int32_t y = land->area.min_y + (int32_t)land->area.height / 3 - height / 2;
    const int32_t low = (y < land->area.min_y ? land->area.min_y : y & ~15) + (on_grid ? 0 : 11);
    return (block_box){{x, low, z}, {x + SIDE - 1, low + height - 1, z + SIDE - 1}};
}

static host_section *section_at(const host_world *world, int32_t x, int32_t y, int32_t z) {
    return &host_world_find(world, x >> 4, z >> 4)->sections[(y >> 4) - world->min_section];
}

static bool build_fill(const edit_workload *workload, live_world *live, wick_handle target,
                       mc_error *why) {
    const wick_box box = box_for_module(&workload->box);
    return EDIT_CALL(live, why, fill, target, &box, *(const uint32_t *)workload->context);
}

typedef struct host_edit {
    const edit_workload *workload;
    host_world *world;
    const host_world *prepared;
} host_edit;

static bool is_whole_section(const block_box *part) {
    return block_box_cells(part) == WICK_SECTION_CELLS;
}

// Gives the cells from `first` up to `end` a palette index, a word at a time. `repeated` has that
// index in every cell of a word.
static void fill_run(host_section *section, uint32_t first, uint32_t end, uint64_t repeated) {
    uint32_t low, high;
    uint64_t *word = host_cell_word(section, first, &low);
    uint64_t *last = host_cell_word(section, end - 1, &high);
    uint64_t mask = UINT64_MAX << low;
    for (; word < last; word++, mask = UINT64_MAX)
        *word = (*word & ~mask) | (repeated & mask);
    mask &= UINT64_MAX >> (64 - high - section->bits);
    *word = (*word & ~mask) | (repeated & mask);
}

static bool fill_part(void *context, const block_box *part, mc_error *why) {
    (void)why;
    const host_edit *job = context;
    const wick_block_pos min = part->min, max = part->max;
    host_section *section = section_at(job->world, min.x, min.y, min.z);
    const uint32_t state = *(const uint32_t *)job->workload->context;
    if (is_whole_section(part) || (section->bits == 0 && section->state == state)) {
        host_section_fill(section, state);
        return true;
    }
    // Setting one cell puts the state in the palette.
    const uint32_t corner = wick_cell_index(min.x, min.y, min.z);
    uint32_t old_state, shift;
    if (!host_section_set(section, corner, state, &old_state))
        return false;
    const uint64_t *word = host_cell_word(section, corner, &shift);
    uint64_t repeated = 0;
    for (uint32_t i = 0; i < section->cells_per_word; i++)
        repeated = repeated << section->bits | (*word >> shift & host_cell_mask(section));
    // Whole rows join into one run, and so do whole layers.
    const int32_t rows = max.x - min.x == 15 ? max.z - min.z + 1 : 1;
    const int32_t layers = rows == 16 ? max.y - min.y + 1 : 1;
    for (int32_t y = min.y; y <= max.y; y += layers)
        for (int32_t z = min.z; z <= max.z; z += rows)
            fill_run(section, wick_cell_index(min.x, y, z),
                     wick_cell_index(max.x, y + layers - 1, z + rows - 1) + 1, repeated);
    return true;
}

static bool host_fill(const edit_workload *workload, host_world *world,
                      const host_world *prepared) {
    return block_box_split(&workload->box, fill_part, &(host_edit){workload, world, prepared},
                           NULL);
}

static bool time_box(bench *run, const terrain *land, block_box box, mc_error *why) {
    uint32_t state;
    const edit_workload workload = {box, block_box_cells(&box), &state, build_fill, host_fill};
    return mc_blocks_parse(land->blocks, "sandstone", &state, why) &&
           time_edit(run, land, &workload, why);
}

static bool time_fill(bench *run, const terrain *land, mc_error *why) {
    return time_box(run, land, place_box(land, HEIGHT, true), why);
}

static bool time_fill_offgrid(bench *run, const terrain *land, mc_error *why) {
    return time_box(run, land, place_box(land, SLAB_HEIGHT, false), why);
}

// One house is placed at the bottom of the box's first chunk, and pasted from there.
static wick_block_pos tile_corner(const edit_workload *workload, const live_world *live) {
    return (wick_block_pos){workload->box.min.x & ~15, live->world->min_section * 16,
                            workload->box.min.z & ~15};
}

static bool paste_tiles(const edit_workload *workload, live_world *live, wick_handle target,
                        wick_handle tile, mc_error *why) {
    const mc_schematic *house = workload->context;
    const wick_box box = box_for_module(&workload->box);
    const wick_block_pos from = tile_corner(workload, live);
    for (int32_t z = box.min_z; z <= box.max_z; z += house->length)
        for (int32_t x = box.min_x; x <= box.max_x; x += house->width)
            for (int32_t y = box.min_y; y <= box.max_y; y += house->height)
                if (!EDIT_CALL(live, why, paste, target, tile, x - from.x, y - from.y, z - from.z,
                               WICK_WITHOUT_BIOMES | WICK_WITHOUT_PAYLOADS))
                    return false;
    // The last tiles on each axis stick out.
    const wick_box all = {box.min_x,
                          box.min_y,
                          box.min_z,
                          box.max_x + house->width,
                          box.max_y + house->height,
                          box.max_z + house->length};
    wick_box beyond[3] = {all, all, all};
    beyond[0].min_x = box.max_x + 1;
    beyond[1].min_y = box.max_y + 1;
    beyond[2].min_z = box.max_z + 1;
    for (int axis = 0; axis < 3; axis++)
        if (!EDIT_CALL(live, why, unset, target, &beyond[axis]))
            return false;
    return true;
}

static bool build_paste(const edit_workload *workload, live_world *live, wick_handle target,
                        mc_error *why) {
    wick_handle tile;
    return EDIT_CALL(live, why, create_buffer, NULL, &tile) &&
           schematic_place(workload->context, live, tile, tile_corner(workload, live), 0, why) &&
           paste_tiles(workload, live, target, tile, why) &&
           EDIT_CALL(live, why, destroy_buffer, tile);
}

static bool paste_part(void *context, const block_box *part, mc_error *why) {
    (void)why;
    const host_edit *job = context;
    const mc_schematic *house = job->workload->context;
    const wick_block_pos origin = job->workload->box.min;
    host_section *section = section_at(job->world, part->min.x, part->min.y, part->min.z);
    const bool whole = is_whole_section(part);
    if (whole && job->prepared)
        return host_section_copy(section,
                                 section_at(job->prepared, part->min.x, part->min.y, part->min.z));
    const int32_t width = part->max.x - part->min.x + 1;
    int32_t house_x[16], house_z[16];
    for (int32_t i = 0; i < 16; i++) {
        house_x[i] = (part->min.x + i - origin.x) % house->width;
        house_z[i] = (part->min.z + i - origin.z) % house->length;
    }
    uint32_t states[WICK_SECTION_CELLS], count = 0;
    uint16_t cells[WICK_SECTION_CELLS];
    for (int32_t y = part->min.y; y <= part->max.y; y++) {
        const int32_t house_y = (y - origin.y) % house->height;
        for (int32_t z = part->min.z; z <= part->max.z; z++) {
            const uint32_t *row =
                &house->states[mc_schematic_index(house, 0, house_y, house_z[z - part->min.z])];
            const uint32_t first = wick_cell_index(part->min.x, y, z);
            for (int32_t i = 0; i < width; i++, count++) {
                cells[count] = (uint16_t)(first + (uint32_t)i);
                states[count] = row[house_x[i]] - 1;
            }
        }
    }
    return whole ? host_section_pack(section, states)
                 : host_section_set_cells(section, cells, states, count);
}

static bool host_paste(const edit_workload *workload, host_world *world,
                       const host_world *prepared) {
    return block_box_split(&workload->box, paste_part, &(host_edit){workload, world, prepared},
                           NULL);
}

static bool time_paste(bench *run, const terrain *land, mc_error *why) {
    mc_schematic house = {0};
    const block_box box = place_box(land, HEIGHT, false);
    const edit_workload workload = {box, block_box_cells(&box), &house, build_paste, host_paste};
    const bool timed =
        house_load(land->blocks, &house, why) && time_edit(run, land, &workload, why);
    mc_schematic_free(&house);
    return timed;
}

typedef struct scattering {
    uint32_t states[4];
    uint64_t seed;
    mc_buffer cells; // of wick_cell, a section at a time
} scattering;

static bool scatter_in_part(void *context, const block_box *part, mc_error *why) {
    scattering *job = context;
    for (int32_t y = part->min.y; y <= part->max.y; y++)
        for (int32_t z = part->min.z; z <= part->max.z; z++)
            for (int32_t x = part->min.x; x <= part->max.x; x++) {
                job->seed = job->seed * 6364136223846793005U + 1442695040888963407U;
                const wick_cell cell = {x, y, z, job->states[job->seed >> 62]};
                if ((uint32_t)(job->seed >> 30) % SPARSE_ONE_IN == 0 &&
                    !mc_put_bytes(&job->cells, &cell, sizeof cell))
                    return mc_fail(why, "no memory for the cells");
            }
    return true;
}

static bool build_sparse(const edit_workload *workload, live_world *live, wick_handle target,
                         mc_error *why) {
    return EDIT_CALL(live, why, set_blocks, target, workload->context, (uint32_t)workload->blocks,
                     sizeof(wick_cell));
}

static bool in_one_section(const wick_cell *a, const wick_cell *b) {
    return ((a->x ^ b->x) | (a->y ^ b->y) | (a->z ^ b->z)) >> 4 == 0;
}

static bool host_scatter(const edit_workload *workload, host_world *world,
                         const host_world *prepared) {
    (void)prepared;
    uint32_t states[WICK_SECTION_CELLS];
    uint16_t cells[WICK_SECTION_CELLS];
    for (const wick_cell *at = workload->context, *end = at + workload->blocks; at < end;) {
        const wick_cell *first = at;
        uint32_t count = 0;
        for (; at < end && in_one_section(at, first); at++, count++) {
            cells[count] = (uint16_t)wick_cell_index(at->x, at->y, at->z);
            states[count] = at->value;
        }
        if (!host_section_set_cells(section_at(world, first->x, first->y, first->z), cells, states,
                                    count))
            return false;
    }
    return true;
}

static bool time_sparse(bench *run, const terrain *land, mc_error *why) {
    static const char *const names[] = {"mossy_cobblestone", "cobweb", "gold_ore", "air"};
    const block_box box = place_box(land, HEIGHT, true);
    scattering job = {0};
    bool timed = true;
    for (size_t i = 0; i < sizeof names / sizeof *names && timed; i++)
        timed = mc_blocks_parse(land->blocks, names[i], &job.states[i], why);
    timed = timed && block_box_split(&box, scatter_in_part, &job, why);
    const edit_workload workload = {box, job.cells.size / sizeof(wick_cell), job.cells.bytes,
                                    build_sparse, host_scatter};
    timed = timed && time_edit(run, land, &workload, why);
    mc_buffer_free(&job.cells);
    return timed;
}

#define EDIT_CASE(name, title, summary)                                                            \
    static bool run_##name(bench *run, mc_error *why) {                                            \
        return with_terrain(run, time_##name, why);                                                \
    }                                                                                              \
    const bench_case edit_##name##_case = {title, summary, run_##name}

EDIT_CASE(paste, "edit-paste", "a house tiled over 256 chunks and 128 high, off the grid");
EDIT_CASE(fill, "edit-fill", "one state in whole sections, 256 chunks and 128 high");
EDIT_CASE(fill_offgrid, "edit-fill-offgrid", "one state over 256 chunks and 43 high, off the grid");
EDIT_CASE(sparse, "edit-sparse", "one cell in a hundred, over 256 chunks and 128 high");
