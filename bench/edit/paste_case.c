// Case `edit-paste`: a house tiled over a box. The module is given one dense box, or a paste for
// each tile. The host alone packs each section at once.

#include <stdlib.h>
#include <string.h>

#include "edit/house.h"
#include "edit/rows.h"
#include "harness/memory.h"

// One house is placed at the bottom of the box's first chunk, and pasted from there.
static wick_block_pos tile_corner(const edit_workload *workload, const live_world *live) {
    return (wick_block_pos){workload->box.min.x & ~15, live->world->min_section * 16,
                            workload->box.min.z & ~15};
}

static bool paste_tiles(const edit_workload *workload, live_world *live, wick_handle target,
                        wick_handle tile, mc_error *why) {
    const house_plan *house = workload->context;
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

static bool place_tile(const edit_workload *workload, live_world *live, wick_handle tile,
                       mc_error *why) {
    const house_plan *house = workload->context;
    const wick_block_pos at = tile_corner(workload, live);
    const size_t count = house_index(house, 0, house->height, 0);
    wick_cell *cells = bench_allocate(count, sizeof *cells), *next = cells;
    for (int32_t y = 0; y < house->height; y++)
        for (int32_t z = 0; z < house->length; z++)
            for (int32_t x = 0; x < house->width; x++)
                *next++ = (wick_cell){at.x + x, at.y + y, at.z + z,
                                      house->states[house_index(house, x, y, z)]};
    const bool placed =
        EDIT_CALL(live, why, set_blocks, tile, cells, (uint32_t)count, sizeof *cells);
    free(cells);
    return placed;
}

static bool build_by_pastes(const edit_workload *workload, live_world *live, wick_handle target,
                            mc_error *why) {
    wick_handle tile;
    return EDIT_CALL(live, why, create_buffer, NULL, &tile) &&
           place_tile(workload, live, tile, why) &&
           paste_tiles(workload, live, target, tile, why) &&
           EDIT_CALL(live, why, destroy_buffer, tile);
}

// The house as a schematic file has it, and room for the whole box.
typedef struct tiling {
    house_plan house; // first, as the other builders take the context for it
    uint32_t *palette, palette_count, index_bytes;
    uint8_t *indices, *tiled;
} tiling;

static void index_house(tiling *job, const block_box *box) {
    const size_t count = house_index(&job->house, 0, job->house.height, 0);
    uint32_t *places = bench_allocate(count, sizeof *places);
    job->palette = bench_allocate(count, sizeof *job->palette);
    for (size_t i = 0; i < count; i++) {
        while (places[i] < job->palette_count && job->palette[places[i]] != job->house.states[i])
            places[i]++;
        job->palette[places[i]] = job->house.states[i];
        job->palette_count += places[i] == job->palette_count;
    }
    job->index_bytes = job->palette_count <= 256 ? 1 : job->palette_count <= 65536 ? 2 : 4;
    job->indices = bench_allocate(count, job->index_bytes);
    for (size_t i = 0; i < count; i++)
        memcpy(job->indices + i * job->index_bytes, &places[i], job->index_bytes);
    job->tiled = bench_allocate(block_box_cells(box), job->index_bytes);
    free(places);
}

// Fills `total` bytes by repeating their first `period`.
static void repeat(uint8_t *bytes, size_t period, size_t total) {
    for (size_t done = period; done < total; done += period)
        memcpy(bytes + done, bytes, total - done < period ? total - done : period);
}

// Tiling the array is part of the time.
static bool build_by_box(const edit_workload *workload, live_world *live, wick_handle target,
                         mc_error *why) {
    const tiling *job = workload->context;
    const house_plan *house = &job->house;
    const size_t row = EDIT_SIDE * (size_t)job->index_bytes, layer = EDIT_SIDE * row;
    const size_t width = (size_t)house->width * job->index_bytes;
    for (int32_t y = 0; y < house->height && y < EDIT_HEIGHT; y++) {
        for (int32_t z = 0; z < house->length && z < EDIT_SIDE; z++) {
            uint8_t *to = job->tiled + (size_t)y * layer + (size_t)z * row;
            memcpy(to, job->indices + house_index(house, 0, y, z) * job->index_bytes,
                   width < row ? width : row);
            repeat(to, width, row);
        }
        repeat(job->tiled + (size_t)y * layer, (size_t)house->length * row, layer);
    }
    repeat(job->tiled, (size_t)house->height * layer, EDIT_HEIGHT * layer);
    const wick_box box = box_for_module(&workload->box);
    const wick_dense_box cells = {.size = sizeof cells,
                                  .indices = job->tiled,
                                  .palette = job->palette,
                                  .palette_count = job->palette_count,
                                  .index_bytes = job->index_bytes};
    return EDIT_CALL(live, why, set_box, target, WICK_LIST_BLOCKS, &box, &cells);
}

static bool paste_part(void *context, const block_box *part, mc_error *why) {
    (void)why;
    const host_edit *job = context;
    const house_plan *house = job->workload->context;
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
                &house->states[house_index(house, 0, house_y, house_z[z - part->min.z])];
            const uint32_t first = wick_cell_index(part->min.x, y, z);
            for (int32_t i = 0; i < width; i++, count++) {
                cells[count] = (uint16_t)(first + (uint32_t)i);
                states[count] = row[house_x[i]];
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
    tiling job = {0};
    const block_box box = place_box(land, EDIT_HEIGHT, false);
    const edit_workload workload = {box,          block_box_cells(&box), &job,
                                    build_by_box, build_by_pastes,       .apply = host_paste};
    const bool loaded = house_load(land->blocks, &job.house, why);
    if (loaded)
        index_house(&job, &box);
    const bool timed = loaded && time_edit(run, land, &workload, why);
    free(job.house.states);
    free(job.palette);
    free(job.indices);
    free(job.tiled);
    return timed;
}

EDIT_CASE(paste, "edit-paste", "a house tiled over 256 chunks and 128 high, off the grid");
