// Batch lighting: computes sections and chunks from their blocks alone, and keeps nothing.
//
// A set of chunks is cut into square tiles. Each is lit with a ring of neighbours around it, which
// is enough because no level survives sixteen steps. So tiles share nothing, and leave no seam.

#include "light/batch.h"

#include <stdlib.h>

#include "base/sized.h"
#include "light/build_masks.h"
#include "light/kernel/kernels.h"
#include "world/dimension.h"

typedef struct batch_chunk {
    uint64_t tile;
    wick_chunk_pos at;
} batch_chunk;

typedef struct batch_run {
    wick_engine *engine;
    wick_light_job job;
    wick_supplier supplier;
    dimension extent;
    batch_chunk *chunks; // sorted, and without repeats
    size_t *tiles;       // where each tile starts in `chunks`, and where the last ends
} batch_run;

typedef struct tile {
    const batch_run *batch;
    arena *scratch;
    const batch_chunk *first, *end; // those still to be delivered
    wick_chunk_pos corner;          // of the ring
    area_input area;
    area_light lit;
    // For one chunk's light at a time.
    uint8_t *levels, *buffer;
    const uint8_t **arrays;
    wick_status status; // of the last delivery
    wick_error *error;
} tile;

static wick_status light_one_section(wick_engine *engine, arena *scratch, const wick_view *view,
                                     const dimension *rules, uint32_t kind, uint8_t *array,
                                     uint32_t *level, wick_error *error) {
    mask_builder *builder = mask_builder_create(engine, rules->entered_face, scratch);
    if (!builder)
        return fail_memory(error);
    const block_masks *sections[2] = {NULL, &air_masks};
    TRY(build_masks(builder, view, &sections[0], error));
    if (kind == WICK_BLOCK_LIGHT && !sections[0]->shaped_count && !sections[0]->partial_opacities) {
        light_planes light;
        engine->kernels.light->propagate_single_section(sections[0], &light);
        *level = level_or_array(engine->kernels.light->planes, &light, array);
        return WICK_OK;
    }
    const block_masks *const *column = sections;
    area_input area = {.width = 1,
                       .depth = 1,
                       .section_count = kind == WICK_SKY_LIGHT ? 2 : 1,
                       .columns = &column,
                       .shapes = &engine->registry->shapes,
                       .entered_face = rules->entered_face};
    area.kinds[kind] = kind == WICK_BLOCK_LIGHT || rules->sky;
    area_light lit;
    if (!engine->kernels.light->propagate_full(&area, scratch, &lit))
        return fail_memory(error);
    const light_planes *light = area_section_light(&lit, area_column(&lit, 0), 0, kind, level);
    if (light)
        *level = level_or_array(engine->kernels.light->planes, light, array);
    return WICK_OK;
}

wick_status batch_light_section(wick_engine *engine, const wick_view *blocks, uint32_t kind,
                                uint32_t flags, uint8_t *array, uint32_t *level,
                                wick_error *error) {
    TRY(registry_check(engine, error));
    TRY(light_kind_check(kind, error));
    if (!array || !level)
        return fail(error, WICK_INVALID, "light_section needs an array and a level to write to");
    dimension rules;
    TRY(dimension_init(&rules, 0, 16, flags, error));
    wick_view view;
    TRY(sized_read(&view, sizeof view, blocks, "wick_view", error));
    TRY(view_check(&view, error));
    arena *scratch = arena_borrow(&engine->arenas);
    if (!scratch)
        return fail_memory(error);
    const wick_status status =
        light_one_section(engine, scratch, &view, &rules, kind, array, level, error);
    arena_return(&engine->arenas, scratch);
    return status;
}

static int column_of(const tile *t, wick_chunk_pos at) {
    return (at.z - t->corner.z) * t->area.width + (at.x - t->corner.x);
}

static void measure_tile(tile *t) {
    wick_chunk_pos low = t->first->at, high = t->end[-1].at;
    high.x = low.x;
    for (const batch_chunk *c = t->first; c < t->end; c++) {
        low.x = c->at.x < low.x ? c->at.x : low.x;
        high.x = c->at.x > high.x ? c->at.x : high.x;
    }
    const dimension *extent = &t->batch->extent;
    t->corner = (wick_chunk_pos){low.x - 1, low.z - 1};
    t->area = (area_input){.width = high.x - low.x + 3,
                           .depth = high.z - low.z + 3,
                           .section_count = extent->section_count + 2,
                           .shapes = &t->batch->engine->registry->shapes,
                           .entered_face = extent->entered_face,
                           .kinds = {true, extent->sky}};
}

// Sets `*out` to the masks of the chunk's sections, and leaves it alone if the chunk is absent.
static wick_status build_chunk_masks(const batch_run *batch, mask_builder *builder, int32_t x,
                                     int32_t z, const block_masks *const **out, wick_error *error) {
    const int count = batch->extent.section_count;
    chunk_lease lease = {&batch->supplier, .x = x, .z = z};
    wick_status status =
        lease_begin(&lease, batch->engine->services.tracker, WICK_ACCESS_READ, error);
    if (status != WICK_OK)
        return status == WICK_ABSENT ? WICK_OK : status;
    const block_masks **column = arena_alloc(builder->scratch, (count + 2) * sizeof *column);
    if (column) {
        column[0] = column[count + 1] = &air_masks;
        status = build_section_masks(builder, &lease, batch->extent.min_section, count, column + 1,
                                     error);
    } else {
        status = fail_memory(error);
    }
    lease_end(&lease);
    *out = column;
    return status;
}

static wick_status build_tile_masks(tile *t, wick_error *error) {
    const int width = t->area.width, count = width * t->area.depth;
    mask_builder *builder = mask_builder_create(t->batch->engine, t->area.entered_face, t->scratch);
    const block_masks *const **columns = arena_alloc(t->scratch, count * sizeof *columns);
    bool *needed = arena_alloc(t->scratch, count * sizeof *needed);
    if (!builder || !columns || !needed)
        return fail_memory(error);
    memset(needed, 0, count * sizeof *needed);
    for (const batch_chunk *c = t->first; c < t->end; c++)
        for (int row = -1; row <= 1; row++)
            memset(&needed[column_of(t, c->at) + row * width - 1], true, 3 * sizeof *needed);
    for (int i = 0; i < count; i++) {
        columns[i] = NULL;
        if (needed[i])
            TRY(build_chunk_masks(t->batch, builder, t->corner.x + i % width,
                                  t->corner.z + i / width, &columns[i], error));
    }
    t->area.columns = columns;
    for (const batch_chunk *c = t->first; c < t->end; c++)
        if (!columns[column_of(t, c->at)])
            return fail(error, WICK_ABSENT, "the supplier has no chunk %d, %d", c->at.x, c->at.z);
    return WICK_OK;
}

// Fills in a chunk's levels and arrays, by kind and section.
static void pack_chunk(const tile *t, const area_section *column) {
    uint8_t *levels = t->levels, *buffer = t->buffer;
    const uint8_t **arrays = t->arrays;
    const int count = t->area.section_count;
    struct {
        const light_planes *light;
        int place;
    } lit[2 * (MAX_SECTIONS + 2) + 1];
    int lit_count = 0;
    memset(arrays, 0, 2 * count * sizeof *arrays);
    memset(levels, 0, count);
    memset(levels + count, t->lit.sky ? 15 : 0, count);
    for (int kind = 0; kind < 2; kind++) {
        for (int section = 0, top = t->lit.top; section < top; section++) {
            const light_planes *light = lit[lit_count].light =
                column[t->lit.tier_of[section]].light[kind];
            lit[lit_count].place = kind * count + section;
            lit_count += (light != &all_dark) & (light != &all_bright);
            levels[kind * count + section] = (light == &all_bright) * 15;
        }
    }
    const light_planes_kernels *kernels = t->batch->engine->kernels.light->planes;
    for (int i = 0; i < lit_count; i++) {
        if (i > 0 && lit[i].light == lit[i - 1].light) {
            levels[lit[i].place] = levels[lit[i - 1].place];
            arrays[lit[i].place] = arrays[lit[i - 1].place];
            continue;
        }
        if (i + 1 < lit_count)
            prefetch_bytes(lit[i + 1].light, sizeof(light_planes));
        levels[lit[i].place] = (uint8_t)level_or_array(kernels, lit[i].light, buffer);
        if (levels[lit[i].place] == WICK_LEVEL_MIXED) {
            arrays[lit[i].place] = buffer;
            buffer += WICK_LIGHT_BYTES;
        }
    }
}

static bool deliver_row(void *context, int row) {
    tile *t = context;
    const batch_run *batch = t->batch;
    const int count = t->area.section_count;
    for (; t->first < t->end && t->first->at.z == t->corner.z + row; t->first++) {
        const wick_chunk_pos at = t->first->at;
        pack_chunk(t, area_column(&t->lit, column_of(t, at)));
        const wick_chunk_light light = {.size = sizeof light,
                                        .x = at.x,
                                        .z = at.z,
                                        .first_section = batch->extent.min_section - 1,
                                        .section_count = (uint32_t)count,
                                        .levels = {t->levels, t->levels + count},
                                        .arrays = {t->arrays, t->arrays + count}};
        wick_status status;
        CALL_HOST(batch->engine->services.tracker, CALLBACK_DELIVER,
                  status = batch->job.deliver(batch->job.context, &light));
        if (status != WICK_OK) {
            t->status =
                fail(t->error, WICK_HOST_FAILED,
                     "chunk %d, %d: the job's deliver failed (status %d)", at.x, at.z, status);
            return false;
        }
    }
    return true;
}

static wick_status propagate_tile(tile *t, wick_error *error) {
    const size_t count = 2 * (size_t)t->area.section_count;
    t->levels = arena_alloc(t->scratch, count * sizeof *t->levels);
    t->arrays = arena_alloc(t->scratch, count * sizeof *t->arrays);
    t->buffer = arena_alloc(t->scratch, count * WICK_LIGHT_BYTES);
    t->error = error;
    t->area.take_row = deliver_row;
    t->area.context = t;
    if (t->levels && t->arrays && t->buffer &&
        t->batch->engine->kernels.light->propagate_full(&t->area, t->scratch, &t->lit))
        return WICK_OK;
    return t->status != WICK_OK ? t->status : fail_memory(error);
}

static wick_status light_tile(void *context, size_t index, wick_error *error) {
    const batch_run *batch = context;
    tile t = {.batch = batch,
              .scratch = arena_borrow(&batch->engine->arenas),
              .first = batch->chunks + batch->tiles[index],
              .end = batch->chunks + batch->tiles[index + 1]};
    if (!t.scratch)
        return fail_memory(error);
    measure_tile(&t);
    wick_status status = build_tile_masks(&t, error);
    if (status == WICK_OK)
        status = propagate_tile(&t, error);
    arena_return(&batch->engine->arenas, t.scratch);
    return status;
}

static int compare_chunks(const void *left, const void *right) {
    const batch_chunk *a = left, *b = right;
    if (a->tile != b->tile)
        return a->tile < b->tile ? -1 : 1;
    return a->at.z != b->at.z ? a->at.z - b->at.z : a->at.x - b->at.x;
}

// Sorts the chunks into tiles, and returns how many tiles there are. A larger tile wastes less on
// its ring; a tall world takes smaller ones to bound its memory.
static size_t cut_tiles(batch_run *batch, size_t count) {
    const int sections = batch->extent.section_count;
    const uint32_t side = sections <= 32 ? 16 : sections <= 128 ? 8 : 4;
    batch_chunk *chunks = batch->chunks;
    wick_chunk_pos low = chunks[0].at;
    for (size_t i = 1; i < count; i++) {
        low.x = chunks[i].at.x < low.x ? chunks[i].at.x : low.x;
        low.z = chunks[i].at.z < low.z ? chunks[i].at.z : low.z;
    }
    for (batch_chunk *c = chunks; c < chunks + count; c++)
        c->tile = (uint64_t)((c->at.z - low.z) / side) << 32 | (c->at.x - low.x) / side;
    qsort(chunks, count, sizeof *chunks, compare_chunks);
    size_t unique = 0, tiles = 0;
    for (size_t i = 0; i < count; i++) {
        if (unique > 0 && compare_chunks(&chunks[unique - 1], &chunks[i]) == 0)
            continue;
        if (unique == 0 || chunks[unique - 1].tile != chunks[i].tile)
            batch->tiles[tiles++] = unique;
        chunks[unique++] = chunks[i];
    }
    batch->tiles[tiles] = unique;
    return tiles;
}

static wick_status light_positions(batch_run *batch, const wick_chunk_pos *positions,
                                   uint32_t count, uint32_t stride, wick_error *error) {
    for (size_t i = 0; i < count; i++) {
        wick_chunk_pos *at = &batch->chunks[i].at;
        strided_read(at, sizeof *at, positions, i, stride);
        TRY(chunk_position_check(at->x, at->z, error));
    }
    const size_t tiles = cut_tiles(batch, count);
    if (batch->supplier.flags & WICK_SUPPLIER_CONCURRENT)
        return tasks_parallel_for(&batch->engine->tasks, tiles, light_tile, batch, error);
    for (size_t i = 0; i < tiles; i++)
        TRY(light_tile(batch, i, error));
    return WICK_OK;
}

wick_status batch_light_chunks(wick_engine *engine, const wick_light_job *job,
                               const wick_chunk_pos *positions, uint32_t count, uint32_t stride,
                               wick_error *error) {
    batch_run batch = {.engine = engine};
    TRY(registry_check(engine, error));
    TRY(sized_read(&batch.job, sizeof batch.job, job, "wick_light_job", error));
    TRY(dimension_init(&batch.extent, batch.job.min_y, batch.job.height, batch.job.flags, error));
    TRY(supplier_read(&batch.supplier, batch.job.supplier, error));
    if (!batch.job.deliver)
        return fail(error, WICK_INVALID, "wick_light_job has no deliver callback");
    TRY(STRIDED_CHECK_INPUT(positions, count, stride, z, "the list of chunks", error));
    if (count == 0)
        return WICK_OK;
    const size_t bytes = count * sizeof(batch_chunk) + ((size_t)count + 1) * sizeof(size_t);
    batch.chunks = mem_alloc(&engine->services, bytes);
    if (!batch.chunks)
        return fail_memory(error);
    batch.tiles = (size_t *)(batch.chunks + count);
    wick_status status = light_positions(&batch, positions, count, stride, error);
    mem_free(&engine->services, batch.chunks, bytes);
    return status;
}

wick_status batch_light_chunk(wick_engine *engine, const wick_light_job *job, int32_t x, int32_t z,
                              wick_error *error) {
    const wick_chunk_pos only = {x, z};
    return batch_light_chunks(engine, job, &only, 1, sizeof only, error);
}
