// Pasting at an offset. A section moved off the grid overlaps up to eight others, its corners. Bit
// `axis` of a corner's number is set for the farther section along that axis.

#include "edit/paste.h"

#include "world/heightmap.h"

enum { CORNERS = 8 };

typedef struct paste_job {
    transaction *txn;
    const patch_map *source;
    int64_t offset[3];
    uint32_t flags;
    registry *states;
    int off_grid; // a bit for each axis
} paste_job;

// A section's x, y and z.
typedef struct section_coords {
    int64_t at[3];
} section_coords;

// Moves a section by the offset if `sign` is 1, and back if it is -1.
static section_coords offset_section(const paste_job *job, section_coords from, int corner,
                                     int sign) {
    for (int axis = 0; axis < 3; axis++)
        from.at[axis] += (int64_t)sign * ((job->offset[axis] >> 4) + (corner >> axis & 1));
    return from;
}

// The blocks of the source that reach `target` by this corner, or NULL.
static block_patch *source_of(const paste_job *job, section_coords target, int corner) {
    if (corner & ~job->off_grid)
        return NULL;
    const section_coords from = offset_section(job, target, corner, -1);
    const section_patch *section = patch_map_section(job->source, (int32_t)from.at[0],
                                                     (int32_t)from.at[1], (int32_t)from.at[2]);
    return section ? section->blocks : NULL;
}

// Copies what falls into this corner to the scratch's front, and adds it to `covered`.
static wick_status blit_corner(const paste_job *job, const block_patch *blocks, int corner,
                               bit_plane *covered, wick_error *error) {
    section_scratch *space = job->txn->ctx.space;
    int by[3];
    for (int axis = 0; axis < 3; axis++)
        by[axis] = (int)(job->offset[axis] & 15) - (corner >> axis & 1) * 16;
    bit_plane moved;
    if (!space->front.blit->move(&moved, block_patch_cells(blocks), by))
        return WICK_OK;
    block_patch_unpack(blocks, &space->back);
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

// Pastes into a section from all its sources at once, when called for the first of them.
static wick_status paste_into(const paste_job *job, section_coords target, int by_corner,
                              wick_error *error) {
    bit_plane covered = no_cells;
    for (int corner = 0; corner < CORNERS; corner++) {
        const block_patch *blocks = source_of(job, target, corner);
        if (blocks && corner < by_corner)
            return WICK_OK;
        if (blocks)
            TRY(blit_corner(job, blocks, corner, &covered, error));
    }
    const uint32_t first = bit_plane_next(&covered, 0);
    if (first == SECTION_CELLS)
        return WICK_OK;
    section_patch *section;
    TRY(transaction_section(job->txn, target.at[0] * 16 + (first & 15),
                            target.at[1] * 16 + (first >> 8), target.at[2] * 16 + (first >> 4 & 15),
                            &section, error));
    return section_patch_merge(section, &job->txn->ctx, &covered, error);
}

// Opens the section into which a cell of the source falls, and finds the cell's index there.
static wick_status open_target(const paste_job *job, section_coords from, uint32_t *cell,
                               section_patch **section, wick_error *error) {
    const int64_t x = from.at[0] * 16 + (*cell & 15) + job->offset[0];
    const int64_t y = from.at[1] * 16 + (*cell >> 8) + job->offset[1];
    const int64_t z = from.at[2] * 16 + (*cell >> 4 & 15) + job->offset[2];
    TRY(transaction_section(job->txn, x, y, z, section, error));
    *cell = wick_cell_index((int32_t)x, (int32_t)y, (int32_t)z);
    return WICK_OK;
}

static wick_status paste_blocks(const paste_job *job, section_coords from,
                                const section_patch *source, wick_error *error) {
    if (!source->blocks)
        return WICK_OK;
    if (!job->off_grid && !(job->flags & WICK_WITHOUT_AIR) &&
        job->source->tracking == job->txn->ctx.tracking) {
        section_patch *section;
        TRY(open_target(job, from,
                        &(uint32_t){bit_plane_next(block_patch_cells(source->blocks), 0)}, &section,
                        error));
        if (!section->blocks) {
            section->blocks = ref_retain(source->blocks);
            return WICK_OK;
        }
    }
    for (int corner = 0; corner < CORNERS; corner++)
        if (!(corner & ~job->off_grid))
            TRY(paste_into(job, offset_section(job, from, corner, 1), corner, error));
    return WICK_OK;
}

static wick_status paste_payloads(const paste_job *job, section_coords from,
                                  const section_patch *source, wick_error *error) {
    for (uint32_t i = 0; i < payload_count(source->payloads); i++) {
        uint32_t cell = source->payloads->items[i].cell;
        traits block = 0;
        if (job->flags & WICK_WITHOUT_AIR)
            TRY(registry_traits(job->states, block_patch_get(source->blocks, cell), &block, error));
        if (traits_flags(block) & WICK_BLOCK_AIR)
            continue;
        section_patch *section;
        TRY(open_target(job, from, &cell, &section, error));
        if (!payload_put(&section->payloads, job->txn->ctx.services, cell,
                         ref_retain(source->payloads->items[i].content)))
            return fail_memory(error);
    }
    return WICK_OK;
}

static wick_status paste_biomes(const paste_job *job, section_coords from,
                                const section_patch *source, wick_error *error) {
    uint32_t biomes[WICK_SECTION_BIOMES];
    for (uint64_t left = source->biomes ? source->biomes->cubes : 0; left; left &= left - 1) {
        // A cube goes where its centre falls.
        const int cube = __builtin_ctzll(left);
        const int64_t x = from.at[0] * 16 + (cube & 3) * 4 + 2 + job->offset[0];
        const int64_t y = from.at[1] * 16 + (cube >> 4) * 4 + 2 + job->offset[1];
        const int64_t z = from.at[2] * 16 + (cube >> 2 & 3) * 4 + 2 + job->offset[2];
        if (!box_contains(&job->txn->contents->bounds, x, y, z))
            continue;
        section_patch *section;
        TRY(transaction_section(job->txn, x, y, z, &section, error));
        const uint32_t index = wick_biome_index((int32_t)x, (int32_t)y, (int32_t)z);
        biomes[index] = source->biomes->biomes[cube];
        TRY(biome_patch_merge(&section->biomes, job->txn->ctx.services, UINT64_C(1) << index,
                              biomes, error));
    }
    return WICK_OK;
}

static wick_status each_section(const paste_job *job,
                                wick_status (*paste)(const paste_job *job, section_coords from,
                                                     const section_patch *source,
                                                     wick_error *error),
                                wick_error *error) {
    for (size_t i = 0; i < job->source->count; i++) {
        const patch_entry *entry = &job->source->entries[i];
        for (uint32_t k = 0; k < patch_count(entry->sections); k++) {
            const section_patch *source = &entry->sections->patches[k];
            TRY(paste(job, (section_coords){{entry->x, source->y, entry->z}}, source, error));
        }
    }
    return WICK_OK;
}

static wick_status paste_entities(const paste_job *job, wick_error *error) {
    const clipboard *from = &job->source->clipboard;
    for (size_t i = 0; i < from->entity_count; i++) {
        double position[3];
        for (int axis = 0; axis < 3; axis++)
            position[axis] = from->entities[i].position[axis] + (double)job->offset[axis];
        TRY(clipboard_add_entity(&job->txn->contents->clipboard, job->txn->ctx.services, position,
                                 ref_retain(from->entities[i].content), error));
    }
    return WICK_OK;
}

wick_status paste_patches(transaction *txn, const patch_map *source, const int32_t offset[3],
                          uint32_t flags, registry *states, wick_error *error) {
    paste_job job = {.txn = txn, .source = source, .flags = flags, .states = states};
    for (int axis = 0; axis < 3; axis++) {
        job.offset[axis] = offset[axis];
        if (flags & WICK_PASTE_AT_ORIGIN)
            job.offset[axis] -= source->clipboard.origin[axis];
        job.off_grid |= ((job.offset[axis] & 15) != 0) << axis;
    }
    // Blocks come first, as they remove the payloads of their cells.
    TRY(each_section(&job, paste_blocks, error));
    if (!(flags & WICK_WITHOUT_PAYLOADS))
        TRY(each_section(&job, paste_payloads, error));
    if (!(flags & WICK_WITHOUT_ENTITIES))
        TRY(paste_entities(&job, error));
    return flags & WICK_WITHOUT_BIOMES ? WICK_OK : each_section(&job, paste_biomes, error);
}
