// A chunk is painted in three passes over its sections: find the region's cells, narrow them by the
// mask, and set them. A thread may hold only one chunk of a world, so a mask that looks at
// neighbours reads the chunks at the four sides first, one after another.

#include "edit/paint.h"

#include "edit/box_edits.h"
#include "edit/brush.h"
#include "edit/region.h"
#include "world/heightmap.h"

typedef struct paint_job {
    transaction *txn;
    section_scratch *space;
    backdrop under;
    wick_box world_box; // the bounds of its world
    region shape;
    brush tool;

    // The chunk in hand, and a plane for each of its sections from `min_y` up.
    int32_t x, z, min_y, count;
    bit_plane *cells, *beside_air;
} paint_job;

// A chunk as the mask sees it.
typedef struct seen_chunk {
    int32_t x, z;
    bool leased; // the world has it
    chunk_lease lease;
} seen_chunk;

typedef wick_status chunk_reader(paint_job *job, const seen_chunk *seen, wick_error *error);

static wick_status read_chunk(paint_job *job, int32_t x, int32_t z, chunk_reader *read,
                              wick_error *error) {
    world *w = job->under.w;
    const chunk *at = w ? world_chunk(w, x, z) : NULL;
    seen_chunk seen = {.x = x, .z = z, .leased = chunk_loaded(at)};
    if (w && !seen.leased && !world_excludes(w, x, z))
        return fail(error, WICK_ABSENT, "chunk %d, %d is not loaded", x, z);
    if (seen.leased)
        TRY(world_lease_chunk(w, x, z, WICK_ACCESS_READ, &seen.lease, error));
    const wick_status status = read(job, &seen, error);
    if (seen.leased)
        lease_end(&seen.lease);
    return status;
}

// Lays a section's blocks, if it has any, over the scratch's front.
static void overlay(section_scratch *space, const section_patch *section, bit_plane *present) {
    if (!section || !section->blocks)
        return;
    const bit_plane *cells = block_patch_cells(section->blocks);
    const bool first = bit_plane_empty(present);
    block_patch_unpack(section->blocks, first ? &space->front : &space->back);
    if (!first)
        unpacked_blit(&space->front, &space->back, cells, 0);
    bit_plane_or(present, cells);
}

// Puts what the mask sees of a section in the scratch's front, and says which cells it has.
static wick_status load_section(const paint_job *job, const seen_chunk *seen, int32_t y,
                                bit_plane *present, wick_error *error) {
    section_scratch *space = job->space;
    const bool in_world =
        seen->leased && y >= job->world_box.min_y >> 4 && y <= job->world_box.max_y >> 4;
    *present = in_world ? all_cells : no_cells;
    if (in_world)
        TRY(lease_unpack(&seen->lease, y, space->buffer, &space->front, error));
    if (job->under.patches)
        overlay(space, patch_map_section(job->under.patches, seen->x, y, seen->z), present);
    overlay(space, transaction_original(job->txn, seen->x, y, seen->z), present);
    return WICK_OK;
}

// Finds the cells that are air, or are not there at all.
static wick_status load_air(const paint_job *job, const seen_chunk *seen, int32_t y, bit_plane *air,
                            wick_error *error) {
    bit_plane solid;
    TRY(load_section(job, seen, y, &solid, error));
    if (!bit_plane_empty(&solid)) {
        TRY(select_flagged(&job->space->front, job->tool.states, WICK_BLOCK_AIR, air, error));
        bit_plane_and_not(&solid, air);
    }
    *air = all_cells;
    bit_plane_and_not(air, &solid);
    return WICK_OK;
}

static void add_moved(const paint_job *job, bit_plane *onto, const bit_plane *cells, int x, int y,
                      int z) {
    bit_plane moved;
    if (job->space->front.blit->move(&moved, cells, (int[]){x, y, z}))
        bit_plane_or(onto, &moved);
}

// Whether section `index` of the chunk in hand has cells on the face that looks this way.
static bool reaches_face(const paint_job *job, int32_t index, int x, int y, int z) {
    bit_plane moved;
    return index >= 0 && index < job->count &&
           job->space->front.blit->move(&moved, &job->cells[index],
                                        (int[]){x * -15, y * -15, z * -15});
}

static bool has_cells(const paint_job *job, int32_t index) {
    return index >= 0 && index < job->count && !bit_plane_empty(&job->cells[index]);
}

static wick_status add_air_from_side(paint_job *job, const seen_chunk *side, wick_error *error) {
    const int x = side->x - job->x, z = side->z - job->z;
    for (int32_t i = 0; i < job->count; i++) {
        if (!reaches_face(job, i, x, 0, z))
            continue;
        bit_plane air;
        TRY(load_air(job, side, job->min_y + i, &air, error));
        add_moved(job, &job->beside_air[i], &air, x * 15, 0, z * 15);
    }
    return WICK_OK;
}

static wick_status add_air_from_sides(paint_job *job, wick_error *error) {
    static const int sides[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    memset(job->beside_air, 0, (size_t)job->count * sizeof *job->beside_air);
    for (int side = 0; side < 4; side++) {
        const int x = sides[side][0], z = sides[side][1];
        bool borders = false;
        for (int32_t i = 0; i < job->count && !borders; i++)
            borders = reaches_face(job, i, x, 0, z);
        if (borders)
            TRY(read_chunk(job, job->x + x, job->z + z, add_air_from_side, error));
    }
    return WICK_OK;
}

static wick_status add_air_from_within(paint_job *job, const seen_chunk *own, wick_error *error) {
    for (int32_t i = -1; i <= job->count; i++) {
        const bool for_below = reaches_face(job, i - 1, 0, 1, 0);
        const bool for_above = reaches_face(job, i + 1, 0, -1, 0);
        const bool for_itself = has_cells(job, i);
        if (!for_below && !for_above && !for_itself)
            continue;
        bit_plane air;
        TRY(load_air(job, own, job->min_y + i, &air, error));
        if (bit_plane_empty(&air))
            continue;
        if (for_below)
            add_moved(job, &job->beside_air[i - 1], &air, 0, 15, 0);
        if (for_above)
            add_moved(job, &job->beside_air[i + 1], &air, 0, -15, 0);
        for (int step = -1; step <= 1 && for_itself; step += 2) {
            add_moved(job, &job->beside_air[i], &air, step, 0, 0);
            add_moved(job, &job->beside_air[i], &air, 0, step, 0);
            add_moved(job, &job->beside_air[i], &air, 0, 0, step);
        }
    }
    return WICK_OK;
}

static wick_status apply_mask(paint_job *job, const seen_chunk *own, wick_error *error) {
    if (job->tool.reads_neighbours)
        TRY(add_air_from_within(job, own, error));
    for (int32_t i = 0; i < job->count; i++) {
        if (!has_cells(job, i))
            continue;
        bit_plane present;
        TRY(load_section(job, own, job->min_y + i, &present, error));
        bit_plane_and(&job->cells[i], &present);
        if (has_cells(job, i))
            TRY(brush_mask(&job->tool, &job->space->front, &job->beside_air[i], &job->cells[i],
                           error));
    }
    return WICK_OK;
}

// `box` is the part of the chunk that may be painted. Bounds are of whole sections.
static wick_status paint_chunk(paint_job *job, const wick_box *box, wick_error *error) {
    job->x = box->min_x >> 4;
    job->z = box->min_z >> 4;
    job->min_y = box->min_y >> 4;
    job->count = (box->max_y >> 4) - job->min_y + 1;
    bool any = false;
    for (int32_t i = 0; i < job->count; i++) {
        region_cells(&job->shape, job->x, job->min_y + i, job->z, &job->cells[i]);
        any |= has_cells(job, i);
    }
    if (any && job->tool.reads_neighbours)
        TRY(add_air_from_sides(job, error));
    if (any && job->tool.term_count > 0)
        TRY(read_chunk(job, job->x, job->z, apply_mask, error));
    for (int32_t i = 0; i < job->count; i++) {
        if (!has_cells(job, i))
            continue;
        const int32_t y = job->min_y + i;
        section_patch *section;
        TRY(transaction_section(job->txn, box->min_x, (int64_t)y * 16, box->min_z, &section,
                                error));
        brush_pattern(&job->tool, job->x, y, job->z, &job->cells[i], &job->space->front);
        TRY(section_patch_merge(section, &job->txn->ctx, &job->cells[i], error));
    }
    return WICK_OK;
}

wick_status paint_region(transaction *txn, wick_engine *engine, backdrop under,
                         const wick_region *their_region, const wick_brush *given,
                         wick_error *error) {
    paint_job job = {.txn = txn,
                     .space = txn->ctx.space,
                     .under = under,
                     .world_box = under.w ? world_bounds(under.w) : max_bounds};
    TRY(region_read(&job.shape, their_region, engine->kernels.paint, error));
    TRY(brush_read(&job.tool, engine, given, job.space->memory, error));
    const wick_box bounds = box_intersection(&txn->contents->bounds, &job.world_box);
    const wick_box all = region_box(&job.shape, &bounds);
    if (box_is_empty(&all))
        return WICK_OK;
    TRY(box_check(&all, &bounds, error));
    const size_t sections = (size_t)box_span(all.min_y >> 4, all.max_y >> 4);
    job.cells = arena_alloc(job.space->memory, 2 * sections * sizeof *job.cells);
    if (!job.cells)
        return fail_memory(error);
    job.beside_air = job.cells + sections;
    for (int32_t z = all.min_z >> 4; z <= all.max_z >> 4; z++)
        for (int32_t x = all.min_x >> 4; x <= all.max_x >> 4; x++) {
            const wick_box column = box_of_chunk(x, z), within = box_intersection(&column, &all);
            const wick_box part = region_box(&job.shape, &within);
            if (!box_is_empty(&part))
                TRY(paint_chunk(&job, &part, error));
        }
    return WICK_OK;
}
