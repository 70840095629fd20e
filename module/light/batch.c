// A set of chunks is cut into square tiles. Each is lit with a ring of neighbours around it, which
// is enough because no level survives sixteen steps. So tiles share nothing, and leave no seam.

#include "light/batch.h"

#include <stdlib.h>

#include "base/sized.h"
#include "light/kernel/kernels.h"
#include "light/kernel/spread.h"
#include "light/survey.h"
#include "world/dimension.h"

typedef struct member {
    uint64_t tile;
    wick_chunk_pos at;
} member;

typedef struct batch {
    wick_engine *engine;
    wick_light_job job;
    wick_supplier supplier;
    dimension extent;
    member *members; // sorted, and without repeats
    size_t *tiles;   // where each tile starts in `members`, and where the last ends
} batch;

typedef struct tile {
    const batch *whole;
    arena *scratch;
    const member *first, *end; // those still to be delivered
    wick_chunk_pos corner;     // of the ring
    area blocks;
    lit_area lit;
    // For one chunk's light at a time.
    uint8_t *levels, *room;
    const uint8_t **arrays;
    wick_status status; // of the last delivery
    wick_error *error;
} tile;

static wick_status light_alone(wick_engine *engine, arena *scratch, const wick_view *view,
                               const dimension *rules, uint32_t kind, uint8_t *array,
                               uint32_t *level, wick_error *error) {
    surveyor *work = surveyor_take(engine, scratch);
    if (!work)
        return fail_memory(error);
    const terrain *sections[2] = {NULL, &air_terrain};
    TRY(survey_view(work, view, &sections[0], error));
    if (kind == WICK_BLOCK_LIGHT && lone_can_light(sections[0])) {
        glow light;
        engine->kernels.light->light_lone(sections[0], &light);
        *level = glow_finish(engine->kernels.light->glows, &light, array);
        return WICK_OK;
    }
    const terrain *const *column = sections;
    area blocks = {.width = 1,
                   .depth = 1,
                   .section_count = kind == WICK_SKY_LIGHT ? 2 : 1,
                   .columns = &column,
                   .shapes = &engine->registry->shapes,
                   .entered_face = rules->entered_face};
    blocks.kinds[kind] = kind == WICK_BLOCK_LIGHT || rules->sky;
    lit_area lit;
    if (!engine->kernels.light->spread(&blocks, scratch, &lit))
        return fail_memory(error);
    const glow *light = lit_section(&lit, lit_column(&lit, 0), 0, kind, level);
    if (light)
        *level = glow_finish(engine->kernels.light->glows, light, array);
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
        light_alone(engine, scratch, &view, &rules, kind, array, level, error);
    arena_return(&engine->arenas, scratch);
    return status;
}

static int column_of(const tile *t, wick_chunk_pos at) {
    return (at.z - t->corner.z) * t->blocks.width + (at.x - t->corner.x);
}

static void measure_tile(tile *t) {
    wick_chunk_pos low = t->first->at, high = t->end[-1].at;
    high.x = low.x;
    for (const member *m = t->first; m < t->end; m++) {
        low.x = m->at.x < low.x ? m->at.x : low.x;
        high.x = m->at.x > high.x ? m->at.x : high.x;
    }
    const dimension *extent = &t->whole->extent;
    t->corner = (wick_chunk_pos){low.x - 1, low.z - 1};
    t->blocks = (area){.width = high.x - low.x + 3,
                       .depth = high.z - low.z + 3,
                       .section_count = extent->section_count + 2,
                       .shapes = &t->whole->engine->registry->shapes,
                       .entered_face = extent->entered_face,
                       .kinds = {true, extent->sky}};
}

// Sets `*out` to the chunk's column, and leaves it alone if the chunk is absent.
static wick_status survey_chunk(const batch *whole, surveyor *work, int32_t x, int32_t z,
                                const terrain *const **out, wick_error *error) {
    const int count = whole->extent.section_count;
    chunk_lease chunk = {&whole->supplier, .x = x, .z = z};
    wick_status status =
        lease_begin(&chunk, whole->engine->services.tracker, WICK_ACCESS_READ, error);
    if (status != WICK_OK)
        return status == WICK_ABSENT ? WICK_OK : status;
    const terrain **column = arena_alloc(work->scratch, (count + 2) * sizeof *column);
    if (column) {
        column[0] = column[count + 1] = &air_terrain;
        status = survey_sections(work, &chunk, whole->extent.min_section, count, column + 1, error);
    } else {
        status = fail_memory(error);
    }
    lease_end(&chunk);
    *out = column;
    return status;
}

static wick_status survey_tile(tile *t, wick_error *error) {
    const int width = t->blocks.width, count = width * t->blocks.depth;
    surveyor *work = surveyor_take(t->whole->engine, t->scratch);
    const terrain *const **columns = arena_alloc(t->scratch, count * sizeof *columns);
    bool *needed = arena_alloc(t->scratch, count * sizeof *needed);
    if (!work || !columns || !needed)
        return fail_memory(error);
    memset(needed, 0, count * sizeof *needed);
    for (const member *m = t->first; m < t->end; m++)
        for (int row = -1; row <= 1; row++)
            memset(&needed[column_of(t, m->at) + row * width - 1], true, 3 * sizeof *needed);
    for (int i = 0; i < count; i++) {
        columns[i] = NULL;
        if (needed[i])
            TRY(survey_chunk(t->whole, work, t->corner.x + i % width, t->corner.z + i / width,
                             &columns[i], error));
    }
    t->blocks.columns = columns;
    for (const member *m = t->first; m < t->end; m++)
        if (!columns[column_of(t, m->at)])
            return fail(error, WICK_ABSENT, "the supplier has no chunk %d, %d", m->at.x, m->at.z);
    return WICK_OK;
}

// Fills in a chunk's levels and arrays, by kind and section.
static void finish_chunk(const tile *t, const site *column) {
    uint8_t *levels = t->levels, *room = t->room;
    const uint8_t **arrays = t->arrays;
    const int count = t->blocks.section_count;
    struct {
        const glow *light;
        int place;
    } lit[2 * (MAX_SECTIONS + 2) + 1];
    int lit_count = 0;
    memset(arrays, 0, 2 * count * sizeof *arrays);
    memset(levels, 0, count);
    memset(levels + count, t->lit.sky ? 15 : 0, count);
    for (int kind = 0; kind < 2; kind++) {
        for (int section = 0, top = t->lit.top; section < top; section++) {
            const glow *light = lit[lit_count].light = column[t->lit.site_of[section]].light[kind];
            lit[lit_count].place = kind * count + section;
            lit_count += (light != &dark_glow) & (light != &bright_glow);
            levels[kind * count + section] = (light == &bright_glow) * 15;
        }
    }
    const glow_kernels *kernels = t->whole->engine->kernels.light->glows;
    for (int i = 0; i < lit_count; i++) {
        if (i > 0 && lit[i].light == lit[i - 1].light) {
            levels[lit[i].place] = levels[lit[i - 1].place];
            arrays[lit[i].place] = arrays[lit[i - 1].place];
            continue;
        }
        if (i + 1 < lit_count)
            prefetch_bytes(lit[i + 1].light, sizeof(glow));
        levels[lit[i].place] = (uint8_t)glow_finish(kernels, lit[i].light, room);
        if (levels[lit[i].place] == WICK_LEVEL_MIXED) {
            arrays[lit[i].place] = room;
            room += WICK_LIGHT_BYTES;
        }
    }
}

static bool deliver_row(void *context, int row) {
    tile *t = context;
    const batch *whole = t->whole;
    const int count = t->blocks.section_count;
    for (; t->first < t->end && t->first->at.z == t->corner.z + row; t->first++) {
        const wick_chunk_pos at = t->first->at;
        finish_chunk(t, lit_column(&t->lit, column_of(t, at)));
        const wick_chunk_light light = {.size = sizeof light,
                                        .x = at.x,
                                        .z = at.z,
                                        .first_section = whole->extent.min_section - 1,
                                        .section_count = (uint32_t)count,
                                        .levels = {t->levels, t->levels + count},
                                        .arrays = {t->arrays, t->arrays + count}};
        wick_status status;
        CALL_HOST(whole->engine->services.tracker, CALLBACK_DELIVER,
                  status = whole->job.deliver(whole->job.context, &light));
        if (status != WICK_OK) {
            t->status =
                fail(t->error, WICK_HOST_FAILED,
                     "chunk %d, %d: the job's deliver failed (status %d)", at.x, at.z, status);
            return false;
        }
    }
    return true;
}

static wick_status spread_tile(tile *t, wick_error *error) {
    const size_t count = 2 * (size_t)t->blocks.section_count;
    t->levels = arena_alloc(t->scratch, count * sizeof *t->levels);
    t->arrays = arena_alloc(t->scratch, count * sizeof *t->arrays);
    t->room = arena_alloc(t->scratch, count * WICK_LIGHT_BYTES);
    t->error = error;
    t->blocks.take_row = deliver_row;
    t->blocks.context = t;
    if (t->levels && t->arrays && t->room &&
        t->whole->engine->kernels.light->spread(&t->blocks, t->scratch, &t->lit))
        return WICK_OK;
    return t->status != WICK_OK ? t->status : fail_memory(error);
}

static wick_status light_tile(void *context, size_t index, wick_error *error) {
    const batch *whole = context;
    tile t = {.whole = whole,
              .scratch = arena_borrow(&whole->engine->arenas),
              .first = whole->members + whole->tiles[index],
              .end = whole->members + whole->tiles[index + 1]};
    if (!t.scratch)
        return fail_memory(error);
    measure_tile(&t);
    wick_status status = survey_tile(&t, error);
    if (status == WICK_OK)
        status = spread_tile(&t, error);
    arena_return(&whole->engine->arenas, t.scratch);
    return status;
}

static int compare_members(const void *left, const void *right) {
    const member *a = left, *b = right;
    if (a->tile != b->tile)
        return a->tile < b->tile ? -1 : 1;
    return a->at.z != b->at.z ? a->at.z - b->at.z : a->at.x - b->at.x;
}

// Sorts the members into tiles, and returns how many there are. A larger tile wastes less on its
// ring; a tall world takes smaller ones to bound its memory.
static size_t cut_tiles(batch *whole, size_t count) {
    const int sections = whole->extent.section_count;
    const uint32_t side = sections <= 32 ? 16 : sections <= 128 ? 8 : 4;
    member *members = whole->members;
    wick_chunk_pos low = members[0].at;
    for (size_t i = 1; i < count; i++) {
        low.x = members[i].at.x < low.x ? members[i].at.x : low.x;
        low.z = members[i].at.z < low.z ? members[i].at.z : low.z;
    }
    for (member *m = members; m < members + count; m++)
        m->tile = (uint64_t)((m->at.z - low.z) / side) << 32 | (m->at.x - low.x) / side;
    qsort(members, count, sizeof *members, compare_members);
    size_t kept = 0, tiles = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept > 0 && compare_members(&members[kept - 1], &members[i]) == 0)
            continue;
        if (kept == 0 || members[kept - 1].tile != members[i].tile)
            whole->tiles[tiles++] = kept;
        members[kept++] = members[i];
    }
    whole->tiles[tiles] = kept;
    return tiles;
}

static wick_status light_members(batch *whole, const wick_chunk_pos *chunks, uint32_t count,
                                 uint32_t stride, wick_error *error) {
    for (size_t i = 0; i < count; i++) {
        wick_chunk_pos *at = &whole->members[i].at;
        strided_read(at, sizeof *at, chunks, i, stride);
        TRY(chunk_position_check(at->x, at->z, error));
    }
    const size_t tiles = cut_tiles(whole, count);
    if (whole->supplier.flags & WICK_SUPPLIER_CONCURRENT)
        return tasks_parallel_for(&whole->engine->tasks, tiles, light_tile, whole, error);
    for (size_t i = 0; i < tiles; i++)
        TRY(light_tile(whole, i, error));
    return WICK_OK;
}

wick_status batch_light_chunks(wick_engine *engine, const wick_light_job *job,
                               const wick_chunk_pos *chunks, uint32_t count, uint32_t stride,
                               wick_error *error) {
    batch whole = {.engine = engine};
    TRY(registry_check(engine, error));
    TRY(sized_read(&whole.job, sizeof whole.job, job, "wick_light_job", error));
    TRY(dimension_init(&whole.extent, whole.job.min_y, whole.job.height, whole.job.flags, error));
    TRY(supplier_read(&whole.supplier, whole.job.supplier, error));
    if (!whole.job.deliver)
        return fail(error, WICK_INVALID, "wick_light_job has no deliver callback");
    TRY(STRIDED_CHECK_INPUT(chunks, count, stride, z, "the list of chunks", error));
    if (count == 0)
        return WICK_OK;
    const size_t bytes = count * sizeof(member) + ((size_t)count + 1) * sizeof(size_t);
    whole.members = mem_alloc(&engine->services, bytes);
    if (!whole.members)
        return fail_memory(error);
    whole.tiles = (size_t *)(whole.members + count);
    wick_status status = light_members(&whole, chunks, count, stride, error);
    mem_free(&engine->services, whole.members, bytes);
    return status;
}

wick_status batch_light_chunk(wick_engine *engine, const wick_light_job *job, int32_t x, int32_t z,
                              wick_error *error) {
    const wick_chunk_pos only = {x, z};
    return batch_light_chunks(engine, job, &only, 1, sizeof only, error);
}
