// Applies an operation to each section that a box overlaps.

#include "edit/box_edits.h"

#include "world/heightmap.h"

typedef struct box_job box_job;
struct box_job {
    wick_status (*apply)(const box_job *job, section_patch *section, const box_part *part,
                         wick_error *error);
    bool only_existing; // skip sections in which nothing is set
    world *w;           // the world to read from, or NULL
    uint32_t from, to, flags;
    const patch_context *ctx;
    chunk_lease host; // the world's chunk
};

wick_box world_bounds(const world *w) {
    const dimension *extent = &w->extent;
    return (wick_box){w->min_x * 16,
                      extent->min_section * 16,
                      w->min_z * 16,
                      w->max_x * 16 + 15,
                      (extent->min_section + extent->section_count) * 16 - 1,
                      w->max_z * 16 + 15};
}

static wick_status apply_to_sections(const box_job *job, chunk_patch **sections,
                                     const wick_box *box, int32_t x, int32_t z, wick_error *error) {
    box_part part;
    for (int32_t y = box->min_y >> 4; y <= box->max_y >> 4; y++) {
        if (job->only_existing && !chunk_patch_find(*sections, y))
            continue;
        box_part_in(&part, box, x, y, z);
        section_patch *section;
        TRY(chunk_patch_open(sections, job->ctx->services, y, &section, error));
        TRY(job->apply(job, section, &part, error));
    }
    chunk_patch_prune(sections, job->ctx->services);
    return WICK_OK;
}

static wick_status apply_with_world(box_job *job, chunk_patch **sections, const wick_box *box,
                                    int32_t x, int32_t z, wick_error *error) {
    if (!chunk_loaded(world_chunk(job->w, x, z)))
        return fail(error, WICK_ABSENT, "chunk %d, %d is not loaded", x, z);
    TRY(world_lease_chunk(job->w, x, z, WICK_ACCESS_READ, &job->host, error));
    const wick_status status = apply_to_sections(job, sections, box, x, z, error);
    lease_end(&job->host);
    return status;
}

// The last input and result for one position in the box: a corner, an edge, or inside. The same
// input there gives the same result, so all chunks of a large box share a few chunk patches.
typedef struct box_memo {
    bool known;
    chunk_patch *before, *after; // the transaction keeps both alive
} box_memo;

static int side_of(int32_t at, int32_t low, int32_t high) {
    return at == low >> 4 ? 0 : at == high >> 4 ? 2 : 1;
}

static wick_status apply_to_chunk(transaction *txn, box_job *job, const wick_box *box, int32_t x,
                                  int32_t z, box_memo *last, wick_error *error) {
    if (job->only_existing && !patch_map_chunk(txn->contents, x, z))
        return WICK_OK;
    chunk_patch **sections;
    TRY(transaction_chunk(txn, x, z, &sections, error));
    if (job->w)
        return apply_with_world(job, sections, box, x, z, error);
    if (last->known && last->before == *sections) {
        chunk_patch_release(job->ctx->services, *sections);
        *sections = ref_retain(last->after);
        return WICK_OK;
    }
    chunk_patch *before = *sections;
    TRY(apply_to_sections(job, sections, box, x, z, error));
    *last = (box_memo){true, before, *sections};
    return WICK_OK;
}

static wick_status run_job(transaction *txn, box_job *job, const wick_box *box, wick_error *error) {
    TRY(box_check(box, &txn->contents->bounds, error));
    if (job->w) {
        const wick_box bounds = world_bounds(job->w);
        TRY(box_check(box, &bounds, error));
    }
    job->ctx = &txn->ctx;
    box_memo memos[3][3] = {0};
    for (int32_t z = box->min_z >> 4; z <= box->max_z >> 4; z++) {
        box_memo *row = memos[side_of(z, box->min_z, box->max_z)];
        for (int32_t x = box->min_x >> 4; x <= box->max_x >> 4; x++)
            TRY(apply_to_chunk(txn, job, box, x, z, &row[side_of(x, box->min_x, box->max_x)],
                               error));
    }
    return WICK_OK;
}

static wick_status fill_part(const box_job *job, section_patch *section, const box_part *part,
                             wick_error *error) {
    unpacked_fill(&job->ctx->space->front, job->to);
    return section_patch_merge(section, job->ctx, &part->cells, error);
}

wick_status box_fill(transaction *txn, const wick_box *box, uint32_t state, wick_error *error) {
    return run_job(txn, &(box_job){.apply = fill_part, .to = state}, box, error);
}

static wick_status fill_biome_part(const box_job *job, section_patch *section, const box_part *part,
                                   wick_error *error) {
    uint32_t biomes[WICK_SECTION_BIOMES];
    for (uint32_t i = 0; i < WICK_SECTION_BIOMES; i++)
        biomes[i] = job->to;
    return biome_patch_merge(&section->biomes, job->ctx->services, box_part_cubes(part, 0), biomes,
                             error);
}

wick_status box_fill_biome(transaction *txn, const wick_box *box, uint32_t biome,
                           wick_error *error) {
    return run_job(txn, &(box_job){.apply = fill_biome_part, .to = biome}, box, error);
}

static wick_status unset_part(const box_job *job, section_patch *section, const box_part *part,
                              wick_error *error) {
    const host_services *services = job->ctx->services;
    return block_patch_unset(&section->blocks, job->ctx, &part->cells) &&
                   payloads_remove(&section->payloads, services, &part->cells) &&
                   biome_patch_unset(&section->biomes, services, box_part_cubes(part, 3))
               ? WICK_OK
               : fail_memory(error);
}

wick_status box_unset(transaction *txn, const wick_box *box, wick_error *error) {
    txn->unset_entities = box;
    return run_job(txn, &(box_job){.apply = unset_part, .only_existing = true}, box, error);
}

static wick_status is_state(void *context, uint32_t state, bool *passes, wick_error *error) {
    (void)error;
    *passes = state == ((const box_job *)context)->from;
    return WICK_OK;
}

static wick_status replace_part(const box_job *job, section_patch *section, const box_part *part,
                                wick_error *error) {
    section_scratch *space = job->ctx->space;
    box_part matching = {.cells = no_cells};
    if (job->w) {
        TRY(lease_unpack(&job->host, section->y, space->buffer, &space->front, error));
        TRY(unpacked_select(&space->front, is_state, (void *)job, &matching.cells, error));
        bit_plane_and_not(&matching.cells, block_patch_cells(section->blocks));
    }
    if (section->blocks) {
        bit_plane own;
        block_patch_unpack(section->blocks, &space->front);
        TRY(unpacked_select(&space->front, is_state, (void *)job, &own, error));
        bit_plane_and(&own, block_patch_cells(section->blocks));
        bit_plane_or(&matching.cells, &own);
    }
    bit_plane_and(&matching.cells, &part->cells);
    return bit_plane_empty(&matching.cells) ? WICK_OK : fill_part(job, section, &matching, error);
}

wick_status box_replace(transaction *txn, world *w, const wick_box *box, uint32_t from, uint32_t to,
                        wick_error *error) {
    box_job job = {.apply = replace_part, .only_existing = !w, .w = w, .from = from, .to = to};
    return run_job(txn, &job, box, error);
}

static wick_status copy_part(const box_job *job, section_patch *section, const box_part *part,
                             wick_error *error) {
    section_scratch *space = job->ctx->space;
    const host_services *services = job->ctx->services;
    bit_plane cells = part->cells;
    TRY(lease_unpack(&job->host, section->y, space->buffer, &space->front, error));
    if (job->flags & WICK_WITHOUT_AIR) {
        bit_plane air;
        TRY(select_flagged(&space->front, job->w->engine->registry, WICK_BLOCK_AIR, &air, error));
        bit_plane_and_not(&cells, &air);
    }
    TRY(section_patch_merge(section, job->ctx, &cells, error));
    if (!(job->flags & WICK_WITHOUT_PAYLOADS))
        TRY(lease_read_payloads(&job->host, section->y, &cells, services, &section->payloads,
                                error));
    if (job->flags & WICK_WITHOUT_BIOMES)
        return WICK_OK;
    uint32_t biomes[WICK_SECTION_BIOMES];
    TRY(lease_read_biomes(&job->host, section->y, biomes, error));
    return biome_patch_merge(&section->biomes, services, box_part_cubes(part, 0), biomes, error);
}

wick_status box_copy(transaction *txn, world *w, const wick_box *box, uint32_t flags,
                     wick_error *error) {
    box_job job = {.apply = copy_part,
                   .w = w,
                   .flags = flags | (w->supplier.read_biomes ? 0 : WICK_WITHOUT_BIOMES)};
    return run_job(txn, &job, box, error);
}
