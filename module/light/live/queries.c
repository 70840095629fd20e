// Queries of a live world: levels, sections, sky height, chunk flags and statistics.

#include "light/live/queries.h"

#include "light/live/cache.h"
#include "light/live/fetch.h"
#include "light/live/pending_events.h"
#include "light/live/scheduler.h"

static wick_status find_lit(const world *w, int32_t x, int32_t z, chunk **out, wick_error *error) {
    *out = world_chunk(w, x, z);
    if (!chunk_loaded(*out))
        return fail(error, WICK_NOT_READY, "chunk %d, %d is not loaded", x, z);
    if (!light_of(*out)->lit)
        return fail(error, WICK_NOT_READY, "chunk %d, %d has not been lit yet", x, z);
    return WICK_OK;
}

static wick_status ensure_cached(world *w, chunk *at, wick_error *error) {
    const wick_status status = fetch_light(w, at, error);
    if (status != WICK_NOT_READY)
        return status;
    // Recomputing without all neighbours would turn complete light into partial.
    const chunk_light *state = light_of(at);
    if (state->complete && !state->dirty && !state->job && !chunk_surrounded(w, at))
        return fail(
            error, WICK_NOT_READY,
            "the light of chunk %d, %d is neither kept nor lent, and a neighbour is not loaded",
            at->x, at->z);
    return settle_chunk(w, at, true, error);
}

wick_status query_chunk(world *w, int32_t x, int32_t z, chunk **out, wick_error *error) {
    TRY(find_lit(w, x, z, out, error));
    return ensure_cached(w, *out, error);
}

// A section's light, which lasts until the cache is next trimmed.
static wick_status find_light(world *w, uint32_t kind, int32_t x, int32_t section_y, int32_t z,
                              const light_planes **out, wick_error *error) {
    chunk *at;
    TRY(find_lit(w, x, z, &at, error));
    const uniform_planes *shared = &live_of_engine(w->engine)->shared;
    const int64_t index = (int64_t)section_y - w->extent.min_section + 1;
    if (index < 0 || index >= live_of(w)->section_count) {
        *out = &shared->of[index > 0 && kind == WICK_SKY_LIGHT && w->extent.sky ? 15 : 0];
    } else if (digest_is_level(*digest_of(at, (int)index, kind))) {
        *out = &shared->of[*digest_of(at, (int)index, kind)];
    } else {
        TRY(ensure_cached(w, at, error));
        *out = light_of(at)->cache->light[kind][index];
    }
    return WICK_OK;
}

static wick_status enter_for(wick_engine *engine, wick_handle handle, uint32_t kind,
                             bool can_answer, world **out, wick_error *error) {
    TRY(light_kind_check(kind, error));
    if (!can_answer)
        return fail(error, WICK_INVALID, "the query needs somewhere to put its answer");
    return live_enter(engine, handle, out, error);
}

wick_status query_level(wick_engine *engine, wick_handle handle, uint32_t kind, int32_t x,
                        int32_t y, int32_t z, uint32_t *level, wick_error *error) {
    world *w;
    TRY(enter_for(engine, handle, kind, level, &w, error));
    const light_planes *light;
    const wick_status status = find_light(w, kind, x >> 4, y >> 4, z >> 4, &light, error);
    *level =
        status == WICK_OK ? light_level_at(light, wick_cell_index(x, y, z)) : WICK_LEVEL_NOT_READY;
    return world_leave(w, status);
}

wick_status query_levels(wick_engine *engine, wick_handle handle, uint32_t kind,
                         const wick_block_pos *positions, uint32_t count, uint32_t stride,
                         uint8_t *levels, wick_error *error) {
    TRY(STRIDED_CHECK_INPUT(positions, count, stride, z, "the positions", error));
    world *w;
    TRY(enter_for(engine, handle, kind, levels || count == 0, &w, error));
    const light_planes *light = NULL;
    wick_block_pos section = {INT32_MAX, 0, 0};
    for (uint32_t i = 0; i < count; i++) {
        wick_block_pos at;
        strided_read(&at, sizeof at, positions, i, stride);
        const bool same_chunk = at.x >> 4 == section.x && at.z >> 4 == section.z;
        if (!same_chunk)
            cache_trim(w);
        if (!same_chunk || at.y >> 4 != section.y) {
            section = (wick_block_pos){at.x >> 4, at.y >> 4, at.z >> 4};
            light = NULL;
            wick_error cause;
            const wick_status status =
                find_light(w, kind, section.x, section.y, section.z, &light, &cause);
            if (status != WICK_OK && status != WICK_NOT_READY)
                return world_leave(w, fail(error, status, "%s", cause.message));
        }
        levels[i] = (uint8_t)(light ? light_level_at(light, wick_cell_index(at.x, at.y, at.z))
                                    : WICK_LEVEL_NOT_READY);
    }
    return world_leave(w, WICK_OK);
}

wick_status query_section(wick_engine *engine, wick_handle handle, uint32_t kind, int32_t x,
                          int32_t section_y, int32_t z, uint8_t *array, uint32_t *level,
                          wick_error *error) {
    world *w;
    TRY(enter_for(engine, handle, kind, array && level, &w, error));
    const light_planes *light;
    const wick_status status = find_light(w, kind, x, section_y, z, &light, error);
    *level = status == WICK_OK ? level_or_array(live_of_engine(engine)->planes, light, array)
                               : WICK_LEVEL_NOT_READY;
    return world_leave(w, status);
}

// Only direct sky light has level 15.
static int32_t sky_height(const world *w, const cache_entry *cache, int32_t x, int32_t z) {
    const light_planes *open_sky = &live_of_engine(w->engine)->shared.of[15];
    int32_t cells = live_of(w)->section_count * 16;
    while (cells > 0) {
        const light_planes *light = cache->light[WICK_SKY_LIGHT][(cells - 1) / 16];
        if (light_level_at(light, wick_cell_index(x, cells - 1, z)) < 15)
            break;
        cells -= light == open_sky ? 16 : 1;
    }
    return (w->extent.min_section - 1) * 16 + cells;
}

wick_status query_sky_height(wick_engine *engine, wick_handle handle, int32_t x, int32_t z,
                             int32_t *y, wick_error *error) {
    world *w;
    TRY(enter_for(engine, handle, WICK_SKY_LIGHT, y, &w, error));
    if (!w->extent.sky)
        return world_leave(w, fail(error, WICK_INVALID, "the world has no sky"));
    chunk *at;
    const wick_status status = query_chunk(w, x >> 4, z >> 4, &at, error);
    if (status == WICK_OK)
        *y = sky_height(w, light_of(at)->cache, x, z);
    return world_leave(w, status);
}

wick_status query_flags(wick_engine *engine, wick_handle handle, int32_t x, int32_t z,
                        uint32_t *flags, wick_error *error) {
    world *w;
    TRY(enter_for(engine, handle, WICK_BLOCK_LIGHT, flags, &w, error));
    const wick_status status = world_drain_notices_near(w, x, z, error);
    *flags = status == WICK_OK ? chunk_flags(w, world_chunk(w, x, z)) : 0;
    return world_leave(w, status);
}

wick_status query_wait(wick_engine *engine, wick_handle handle, int32_t x, int32_t z,
                       uint32_t *flags, wick_error *error) {
    world *w;
    TRY(live_enter(engine, handle, &w, error));
    chunk *at = world_chunk(w, x, z);
    if (!chunk_loaded(at))
        return world_leave(w, fail(error, WICK_ABSENT, "chunk %d, %d is not loaded", x, z));
    const wick_status status = settle_chunk(w, at, false, error);
    if (flags)
        *flags = chunk_flags(w, at);
    return world_leave(w, status);
}

wick_status query_stats(wick_engine *engine, wick_handle handle, wick_light_stats *theirs,
                        wick_error *error) {
    world *w;
    TRY(live_enter(engine, handle, &w, error));
    const live_world *live = live_of(w);
    const wick_light_stats stats = {.kept_chunks = live->cached_chunks,
                                    .kept_bytes = live->cache_bytes,
                                    .engine_kept_bytes = live_of_engine(engine)->cache_bytes,
                                    .pending_chunks =
                                        live->queued + live->in_flight + w->notices.count,
                                    .computed_chunks = live->counters.computed,
                                    .updates = live->counters.updates,
                                    .cache_hits = live->counters.hits,
                                    .cache_misses = live->counters.misses,
                                    .evictions = live->counters.evictions,
                                    .borrowed_chunks = live->counters.borrowed,
                                    .sections_told = live->counters.emitted};
    return world_leave(w, sized_write(theirs, &stats, sizeof stats, "wick_light_stats", error));
}
