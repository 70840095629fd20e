#include "edit/paste.h"

#include "world/heightmap.h"

// A section that is moved off the grid falls into eight. Bit `axis` of a corner says that it is the
// farther one along that axis.
enum { CORNERS = 8 };

typedef struct pasting {
    draft *work;
    const sketch *source;
    const int32_t *offset;
    uint32_t flags;
    registry *states;
    int off_grid; // a bit for each axis
} pasting;

// A section's x, y and z.
typedef struct place {
    int64_t at[3];
} place;

// Moves a section by the offset if `sign` is 1, and back if it is -1.
static place step(const pasting *job, place from, int corner, int sign) {
    for (int axis = 0; axis < 3; axis++)
        from.at[axis] += (int64_t)sign * ((job->offset[axis] >> 4) + (corner >> axis & 1));
    return from;
}

// The blocks of the source that reach `target` by this corner, or NULL.
static patch *source_of(const pasting *job, place target, int corner) {
    if (corner & ~job->off_grid)
        return NULL;
    const place from = step(job, target, corner, -1);
    const slot *section =
        sketch_slot(job->source, (int32_t)from.at[0], (int32_t)from.at[1], (int32_t)from.at[2]);
    return section ? section->blocks : NULL;
}

// Copies what falls into this corner to the workspace's front, and adds it to `covered`.
static wick_status paint_corner(const pasting *job, const patch *blocks, int corner,
                                bit_plane *covered, wick_error *error) {
    workspace *space = job->work->tools.space;
    int by[3];
    for (int axis = 0; axis < 3; axis++)
        by[axis] = (job->offset[axis] & 15) - (corner >> axis & 1) * 16;
    bit_plane moved;
    if (!space->front.blit->move(&moved, patch_cells(blocks), by))
        return WICK_OK;
    patch_load(blocks, &space->back);
    if (job->flags & WICK_WITHOUT_AIR) {
        bit_plane air, moved_air;
        TRY(select_flagged(&space->back, job->states, WICK_BLOCK_AIR, &air, error));
        space->front.blit->move(&moved_air, &air, by);
        bit_plane_and_not(&moved, &moved_air);
    }
    if (bit_plane_empty(covered))
        unpacked_fill(&space->front, unpacked_get(&space->back, 0));
    unpacked_blit(&space->front, &space->back, &moved, by[0] + by[2] * 16 + by[1] * 256);
    bit_plane_or(covered, &moved);
    return WICK_OK;
}

// Pastes into a section from all its sources at once, when the first of them comes up.
static wick_status paste_into(const pasting *job, place target, int by_corner, wick_error *error) {
    bit_plane covered = no_cells;
    for (int corner = 0; corner < CORNERS; corner++) {
        const patch *blocks = source_of(job, target, corner);
        if (blocks && corner < by_corner)
            return WICK_OK;
        if (blocks)
            TRY(paint_corner(job, blocks, corner, &covered, error));
    }
    const uint32_t first = bit_plane_next(&covered, 0);
    if (first == SECTION_CELLS)
        return WICK_OK;
    slot *section;
    TRY(draft_slot(job->work, target.at[0] * 16 + (first & 15), target.at[1] * 16 + (first >> 8),
                   target.at[2] * 16 + (first >> 4 & 15), &section, error));
    return slot_cover(section, &job->work->tools, &covered, error);
}

// Opens the section into which a cell of the source falls, and finds the cell's index there.
static wick_status open_target(const pasting *job, place from, uint32_t *cell, slot **section,
                               wick_error *error) {
    const int64_t x = from.at[0] * 16 + (*cell & 15) + job->offset[0];
    const int64_t y = from.at[1] * 16 + (*cell >> 8) + job->offset[1];
    const int64_t z = from.at[2] * 16 + (*cell >> 4 & 15) + job->offset[2];
    TRY(draft_slot(job->work, x, y, z, section, error));
    *cell = wick_cell_index((int32_t)x, (int32_t)y, (int32_t)z);
    return WICK_OK;
}

static wick_status paste_blocks(const pasting *job, place from, const slot *source,
                                wick_error *error) {
    if (!source->blocks)
        return WICK_OK;
    if (!job->off_grid && !(job->flags & WICK_WITHOUT_AIR) &&
        job->source->tracking == job->work->tools.tracking) {
        slot *section;
        TRY(open_target(job, from, &(uint32_t){bit_plane_next(patch_cells(source->blocks), 0)},
                        &section, error));
        if (!section->blocks) {
            section->blocks = ref_retain(source->blocks);
            return WICK_OK;
        }
    }
    for (int corner = 0; corner < CORNERS; corner++)
        if (!(corner & ~job->off_grid))
            TRY(paste_into(job, step(job, from, corner, 1), corner, error));
    return WICK_OK;
}

static wick_status paste_payloads(const pasting *job, place from, const slot *source,
                                  wick_error *error) {
    for (uint32_t i = 0; i < payload_count(source->payloads); i++) {
        uint32_t cell = source->payloads->items[i].cell;
        traits block = 0;
        if (job->flags & WICK_WITHOUT_AIR)
            TRY(registry_traits(job->states, patch_get(source->blocks, cell), &block, error));
        if (traits_flags(block) & WICK_BLOCK_AIR)
            continue;
        slot *section;
        TRY(open_target(job, from, &cell, &section, error));
        if (!payload_put(&section->payloads, job->work->tools.services, cell,
                         ref_retain(source->payloads->items[i].content)))
            return fail_memory(error);
    }
    return WICK_OK;
}

static wick_status paste_biomes(const pasting *job, place from, const slot *source,
                                wick_error *error) {
    uint32_t biomes[WICK_SECTION_BIOMES];
    for (uint64_t left = source->biomes ? source->biomes->cubes : 0; left; left &= left - 1) {
        // A cube goes where its centre falls.
        const int cube = __builtin_ctzll(left);
        const int64_t x = from.at[0] * 16 + (cube & 3) * 4 + 2 + job->offset[0];
        const int64_t y = from.at[1] * 16 + (cube >> 4) * 4 + 2 + job->offset[1];
        const int64_t z = from.at[2] * 16 + (cube >> 2 & 3) * 4 + 2 + job->offset[2];
        if (!box_contains(&job->work->contents->bounds, x, y, z))
            continue;
        slot *section;
        TRY(draft_slot(job->work, x, y, z, &section, error));
        const uint32_t index = wick_biome_index((int32_t)x, (int32_t)y, (int32_t)z);
        biomes[index] = source->biomes->biomes[cube];
        if (!biomes_cover(&section->biomes, job->work->tools.services, UINT64_C(1) << index,
                          biomes))
            return fail_memory(error);
    }
    return WICK_OK;
}

static wick_status each_section(const pasting *job,
                                wick_status (*paste)(const pasting *job, place from,
                                                     const slot *source, wick_error *error),
                                wick_error *error) {
    for (size_t i = 0; i < job->source->count; i++) {
        const sketch_entry *entry = &job->source->entries[i];
        for (uint32_t k = 0; k < column_count(entry->sections); k++) {
            const slot *source = &entry->sections->slots[k];
            TRY(paste(job, (place){{entry->x, source->y, entry->z}}, source, error));
        }
    }
    return WICK_OK;
}

wick_status paste_sketch(draft *work, const sketch *source, const int32_t offset[3], uint32_t flags,
                         registry *states, wick_error *error) {
    pasting job = {
        .work = work, .source = source, .offset = offset, .flags = flags, .states = states};
    for (int axis = 0; axis < 3; axis++)
        job.off_grid |= ((offset[axis] & 15) != 0) << axis;
    // Blocks come first, as they remove the payloads of their cells.
    TRY(each_section(&job, paste_blocks, error));
    if (!(flags & WICK_WITHOUT_PAYLOADS))
        TRY(each_section(&job, paste_payloads, error));
    return flags & WICK_WITHOUT_BIOMES ? WICK_OK : each_section(&job, paste_biomes, error);
}
