// Queries of a live world: levels, sections, sky height, chunk flags and statistics.

#include "light/live/queries.h"

#include "light/live/cache.h"
#include "light/live/chunk_state.h"
#include "light/live/eviction.h"
#include "light/live/fetch.h"
#include "light/live/queue.h"
#include "light/live/scheduler.h"

// Queries come in runs, so most are for the last chunk or one beside it.
ALWAYS_INLINE chunk *find_chunk(world *w, int32_t x, int32_t z) {
    const chunk *recent = live_world_of(w)->recent;
    if (!recent)
        return world_chunk(w, x, z);
    const uint32_t across = (uint32_t)x - (uint32_t)recent->x + 1;
    const uint32_t down = (uint32_t)z - (uint32_t)recent->z + 1;
    return across < 3 && down < 3 ? recent->neighbours[down * 3 + across] : world_chunk(w, x, z);
}

ALWAYS_INLINE wick_status find_lit(world *w, int32_t x, int32_t z, chunk **out, wick_error *error) {
    *out = find_chunk(w, x, z);
    if (!chunk_shown(*out))
        return fail(error, WICK_NOT_READY, "chunk %d, %d %s", x, z,
                    chunk_loaded(*out) ? "has not been lit yet" : "is not loaded");
    live_world_of(w)->recent = *out;
    return WICK_OK;
}

// For light that is neither held nor lent. If a neighbour is missing, the chunk ends up partial.
static wick_status compute_light(world *w, chunk *at, wick_error *error) {
    work_add(w, at, WORK_RELIGHT, w->change_number);
    return settle_chunk(w, at, error);
}

wick_status query_chunk(world *w, int32_t x, int32_t z, bool only_changes, chunk **out,
                        wick_error *error) {
    TRY(find_lit(w, x, z, out, error));
    const wick_status status = fetch_all_light(w, *out, only_changes, error);
    if (status != WICK_NOT_READY)
        return status;
    TRY(compute_light(w, *out, error));
    return fetch_all_light(w, *out, only_changes, error);
}

static wick_status fetch_or_compute(world *w, chunk *at, int slot, const light_planes **out,
                                    wick_error *error) {
    const wick_status status = fetch_light(w, at, slot, out, error);
    if (status != WICK_NOT_READY)
        return status;
    TRY(compute_light(w, at, error));
    return fetch_light(w, at, slot, out, error);
}

// A section's light, which lasts until the cache is next trimmed.
ALWAYS_INLINE wick_status find_light(world *w, uint32_t kind, int32_t x, int32_t section_y,
                                     int32_t z, const light_planes **out, wick_error *error) {
    chunk *at;
    TRY(find_lit(w, x, z, &at, error));
    uint32_t outside = 0;
    const int slot = slot_at(w, kind, section_y, &outside);
    *out = slot < 0 ? live_engine_of(w->engine)->uniform[outside]
                    : planes_at_hand(w, live_of(at), slot);
    if (!*out) {
        const wick_status status = fetch_or_compute(w, at, slot, out, error);
        live_world_of(w)->cache_changed = true;
        return status;
    }
    if (slot >= 0 && !digest_is_level(live_of(at)->digests[slot])) {
        cache_touch(w, live_of(at)->cache);
        live_world_of(w)->counters.hits++;
    }
    return WICK_OK;
}

ALWAYS_INLINE wick_status enter_for(wick_engine *engine, wick_handle handle, uint32_t kind,
                                    bool can_answer, world **out, wick_error *error) {
    TRY(query_check(kind, can_answer, error));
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
    if (live_world_of(w)->cache_changed || status != WICK_OK)
        return world_leave(w, status);
    world_leave_unchanged(w);
    return WICK_OK;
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
    *level = status == WICK_OK ? level_or_array(live_engine_of(engine)->planes, light, array)
                               : WICK_LEVEL_NOT_READY;
    return world_leave(w, status);
}

// Only direct sky light has level 15.
static int32_t sky_height(const world *w, const live_chunk *live, int32_t x, int32_t z) {
    int32_t cells = live_world_of(w)->section_count * 16;
    while (cells > 0) {
        const int slot = slot_of((cells - 1) / 16, WICK_SKY_LIGHT);
        const uint64_t digest = live->digests[slot];
        if (digest_is_level(digest) ? digest < 15
                                    : light_level_at(planes_of(live->cache->light[slot]),
                                                     wick_cell_index(x, cells - 1, z)) < 15)
            break;
        cells -= digest == 15 ? 16 : 1;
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
    const wick_status status = query_chunk(w, x >> 4, z >> 4, false, &at, error);
    if (status == WICK_OK)
        *y = sky_height(w, live_of(at), x, z);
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
    wick_status status = settle_chunk(w, at, error);
    // Reading light that nobody has would make the chunk partial, and the flags must say so now.
    if (status == WICK_OK && chunk_shown(at) && !w->supplier.view_light &&
        missing_neighbours(w, at))
        status = query_chunk(w, x, z, false, &at, error);
    if (flags)
        *flags = chunk_flags(w, at);
    return world_leave(w, status);
}

wick_status query_stats(wick_engine *engine, wick_handle handle, wick_light_stats *theirs,
                        wick_error *error) {
    world *w;
    TRY(live_enter(engine, handle, &w, error));
    const live_world *world_light = live_world_of(w);
    const wick_light_stats stats = {.kept_chunks = world_light->cached_chunks,
                                    .kept_bytes = world_light->cache_bytes,
                                    .engine_kept_bytes = live_engine_of(engine)->cache_bytes,
                                    .pending_chunks = world_light->queued + world_light->in_flight +
                                                      w->notices.count,
                                    .computed_chunks = world_light->counters.computed,
                                    .updates = world_light->counters.updates,
                                    .cache_hits = world_light->counters.hits,
                                    .cache_misses = world_light->counters.misses,
                                    .evictions = world_light->counters.evictions,
                                    .borrowed_chunks = world_light->counters.borrowed,
                                    .sections_told = world_light->counters.emitted,
                                    .retained_bytes = world_light->retained_bytes};
    return world_leave(w, sized_write(theirs, &stats, sizeof stats, "wick_light_stats", error));
}
