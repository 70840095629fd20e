// Cases `edit-fill`, `edit-fill-offgrid` and `edit-sparse`. Each baseline goes
// through the world a section at a time, and writes it in the quickest way that the host has.

#include "edit/rows.h"

enum { SLAB_HEIGHT = 43, SPARSE_ONE_IN = 100 };

static bool build_fill(const edit_workload *workload, live_world *live, wick_handle target,
                       mc_error *why) {
    const wick_box box = box_for_module(&workload->box);
    return EDIT_CALL(live, why, fill, target, &box, *(const uint32_t *)workload->context);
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
    const edit_workload workload = {box, block_box_cells(&box), &state, build_fill,
                                    .apply = host_fill};
    return mc_blocks_parse(land->blocks, "sandstone", &state, why) &&
           time_edit(run, land, &workload, why);
}

static bool time_fill(bench *run, const terrain *land, mc_error *why) {
    return time_box(run, land, place_box(land, EDIT_HEIGHT, true), why);
}

static bool time_fill_offgrid(bench *run, const terrain *land, mc_error *why) {
    return time_box(run, land, place_box(land, SLAB_HEIGHT, false), why);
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
    const block_box box = place_box(land, EDIT_HEIGHT, true);
    scattering job = {0};
    bool timed = true;
    for (size_t i = 0; i < sizeof names / sizeof *names && timed; i++)
        timed = mc_blocks_parse(land->blocks, names[i], &job.states[i], why);
    timed = timed && block_box_split(&box, scatter_in_part, &job, why);
    const edit_workload workload = {box, job.cells.size / sizeof(wick_cell), job.cells.bytes,
                                    build_sparse, .apply = host_scatter};
    timed = timed && time_edit(run, land, &workload, why);
    mc_buffer_free(&job.cells);
    return timed;
}

EDIT_CASE(fill, "edit-fill", "one state in whole sections, 256 chunks and 128 high");
EDIT_CASE(fill_offgrid, "edit-fill-offgrid", "one state over 256 chunks and 43 high, off the grid");
EDIT_CASE(sparse, "edit-sparse", "one cell in a hundred, over 256 chunks and 128 high");
