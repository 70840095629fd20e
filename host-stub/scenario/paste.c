#include "scenario/paste.h"

typedef struct paste_args {
    const mc_schematic *plan;
    live_world *live;
    wick_handle clipboard;
    wick_block_pos corner;
} paste_args;

static size_t index_at(const paste_args *job, int32_t x, int32_t y, int32_t z) {
    return mc_schematic_index(job->plan, x - job->corner.x, y - job->corner.y, z - job->corner.z);
}

static bool place_blocks(const paste_args *job, const block_box *part, mc_error *why) {
    wick_cell cells[WICK_SECTION_CELLS];
    uint32_t count = 0;
    for (int32_t y = part->min.y; y <= part->max.y; y++)
        for (int32_t z = part->min.z; z <= part->max.z; z++)
            for (int32_t x = part->min.x; x <= part->max.x; x++)
                cells[count++] =
                    (wick_cell){x, y, z, job->plan->states[index_at(job, x, y, z)] - 1};
    return EDIT_CALL(job->live, why, set_blocks, job->clipboard, cells, count, sizeof *cells);
}

// Each cube of the world takes the biome of the first cell that the schematic has in it.
static bool place_biomes(const paste_args *job, const block_box *part, mc_error *why) {
    const mc_schematic *plan = job->plan;
    for (int32_t y = part->min.y; y <= part->max.y; y = (y | 3) + 1)
        for (int32_t z = part->min.z; z <= part->max.z; z = (z | 3) + 1)
            for (int32_t x = part->min.x; x <= part->max.x; x = (x | 3) + 1) {
                const size_t index = index_at(job, x, plan->flat_biomes ? job->corner.y : y, z);
                const wick_box cell = {x, y, z, x, y, z};
                if (!EDIT_CALL(job->live, why, fill_biome, job->clipboard, &cell,
                               plan->biomes[index] - 1))
                    return false;
            }
    return true;
}

static bool place_part(void *context, const block_box *part, mc_error *why) {
    const paste_args *job = context;
    return (!job->plan->states || place_blocks(job, part, why)) &&
           (!job->plan->biomes || place_biomes(job, part, why));
}

static bool place_listed(const paste_args *job, mc_error *why) {
    const mc_schematic_block *all = (const mc_schematic_block *)job->plan->listed.bytes;
    for (size_t i = 0; i < job->plan->listed.size / sizeof *all; i++)
        if (!EDIT_CALL(job->live, why, set_block, job->clipboard, job->corner.x + all[i].x,
                       job->corner.y + all[i].y, job->corner.z + all[i].z, all[i].state))
            return false;
    return true;
}

static bool place_payloads(const paste_args *job, mc_error *why) {
    const mc_schematic *plan = job->plan;
    const mc_block_entity *all = (const mc_block_entity *)plan->payloads.bytes;
    for (size_t i = 0; i < plan->payloads.size / sizeof *all; i++)
        if (!EDIT_CALL(job->live, why, set_payload, job->clipboard, job->corner.x + all[i].x,
                       job->corner.y + all[i].y, job->corner.z + all[i].z,
                       plan->payload_bytes.bytes + all[i].offset, (uint32_t)all[i].length))
            return false;
    return true;
}

bool schematic_place(const mc_schematic *plan, live_world *live, wick_handle target,
                     wick_block_pos corner, uint32_t flags, mc_error *why) {
    const block_box box = {
        corner,
        {corner.x + plan->width - 1, corner.y + plan->height - 1, corner.z + plan->length - 1}};
    // It is built apart, so that a failure leaves the target as it was.
    paste_args job = {.plan = plan, .live = live, .corner = corner};
    const wick_buffer_options options = {.size = sizeof options, .world = live->handle};
    if (!EDIT_CALL(live, why, create_buffer, &options, &job.clipboard))
        return false;
    const bool has_cells = plan->states || plan->biomes;
    const bool placed = (!has_cells || block_box_split(&box, place_part, &job, why)) &&
                        place_listed(&job, why) && place_payloads(&job, why) &&
                        EDIT_CALL(live, why, paste, target, job.clipboard, 0, 0, 0, flags);
    live->edits.destroy_buffer(live->wick.loader.engine, job.clipboard, NULL);
    return placed;
}
