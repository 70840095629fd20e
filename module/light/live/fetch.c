// Cache misses: builds masks from the host's blocks, and borrows light back through view_light.

#include "light/live/fetch.h"

#include "light/live/cache.h"
#include "light/live/dynamic_lights.h"
#include "light/live/queue.h"

static wick_status read_masks(world *w, chunk *at, cache_entry *cache, mask_builder *builder,
                              wick_error *error) {
    chunk_lease lease;
    TRY(world_lease_chunk(w, at->x, at->z, WICK_ACCESS_READ, &lease, error));
    const block_masks *sections[MAX_SECTIONS];
    const int count = w->extent.section_count;
    const wick_status status =
        build_section_masks(builder, &lease, w->extent.min_section, count, sections, error);
    lease_end(&lease);
    TRY(status);
    for (int i = 0; i < count; i++)
        if (!cache_put_masks(w, cache, i + 1, sections[i]))
            return fail_memory(error);
    return dynamic_lights_snapshot(w, at, cache) ? WICK_OK : fail_memory(error);
}

wick_status fetch_masks(world *w, chunk *at, mask_builder *builder, wick_error *error) {
    cache_entry *cache = cache_get(w, at);
    if (!cache)
        return fail_memory(error);
    live_counters *counters = &live_of(w)->counters;
    ++*(cache->has_masks ? &counters->hits : &counters->misses);
    if (cache->has_masks)
        return WICK_OK;
    TRY(read_masks(w, at, cache, builder, error));
    cache->has_masks = light_of(at)->blocks_read = true;
    if (light_of(at)->has_change)
        clear_changed(w, at, true);
    return WICK_OK;
}

// Caches the host's light of one section if it matches the digest, or that is DIGEST_TRUSTED.
static wick_status borrow_section(world *w, chunk *at, const chunk_lease *lease, uint32_t kind,
                                  int index, wick_error *error) {
    live_engine *common = live_of_engine(w->engine);
    const int32_t section_y = w->extent.min_section - 1 + index;
    const uint8_t *array = NULL;
    uint32_t level = 0;
    const wick_status status =
        w->supplier.view_light(w->supplier.context, lease->chunk, kind, section_y, &array, &level);
    if (status == WICK_ABSENT)
        return WICK_NOT_READY;
    if (status != WICK_OK || (!array && level > 15)) {
        error_set(error, WICK_HOST_FAILED, "the supplier's view_light gave status %d and level %u",
                  status, level);
        lease_prefix_error(lease, section_y, error);
        return WICK_HOST_FAILED;
    }
    light_planes unpacked;
    if (array)
        common->planes->unpack(array, &unpacked);
    const uint64_t found = array ? common->planes->digest(&unpacked) : level;
    uint64_t *digest = digest_of(at, index, kind);
    if (*digest != found && *digest != DIGEST_TRUSTED)
        return WICK_NOT_READY;
    light_planes *light = digest_is_level(found) ? &common->shared.of[found]
                                                 : mem_alloc(&w->engine->services, sizeof *light);
    if (!light)
        return fail_memory(error);
    if (!digest_is_level(found))
        *light = unpacked;
    cache_put_light(w, light_of(at)->cache, kind, index, light);
    *digest = found;
    return WICK_OK;
}

static wick_status borrow_light(world *w, chunk *at, wick_error *error) {
    if (!w->supplier.view_light)
        return WICK_NOT_READY;
    chunk_lease lease;
    TRY(world_lease_chunk(w, at->x, at->z, WICK_ACCESS_READ, &lease, error));
    wick_status status = WICK_OK;
    for (int i = 0; i < 2 * live_of(w)->section_count && status == WICK_OK; i++)
        if (!digest_is_level(*digest_of(at, i / 2, i % 2)))
            status = borrow_section(w, at, &lease, i % 2, i / 2, error);
    lease_end(&lease);
    live_of(w)->counters.borrowed += status == WICK_OK;
    return status;
}

wick_status fetch_light(world *w, chunk *at, wick_error *error) {
    if (!light_of(at)->lit)
        return WICK_NOT_READY;
    cache_entry *cache = cache_get(w, at);
    if (!cache)
        return fail_memory(error);
    live_counters *counters = &live_of(w)->counters;
    ++*(cache->has_light ? &counters->hits : &counters->misses);
    if (cache->has_light)
        return WICK_OK;
    bool all_uniform = true;
    for (int i = 0; i < 2 * live_of(w)->section_count; i++) {
        const uint64_t digest = *digest_of(at, i / 2, i % 2);
        if (digest_is_level(digest))
            cache_put_light(w, cache, i % 2, i / 2, &live_of_engine(w->engine)->shared.of[digest]);
        all_uniform &= digest_is_level(digest);
    }
    const wick_status status = all_uniform ? WICK_OK : borrow_light(w, at, error);
    cache->has_light = status == WICK_OK;
    if (!cache->has_light)
        cache_drop_light(w, at);
    return status;
}
