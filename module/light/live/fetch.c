// Cache misses: builds masks from the host's blocks, and borrows light back through view_light.

#include "light/live/fetch.h"

#include "light/live/cache.h"
#include "light/live/publication.h"

// Only maps repeat, and they have bounds. Elsewhere, hashing a section would be a waste.
static bool shares_masks(const world *w) {
    return (w->store || w->flags & WICK_WORLD_BOUNDED) &&
           atomic_load_explicit(&live_engine_of(w->engine)->world_count, memory_order_relaxed) > 1;
}

// False if the section's masks are not to be shared. A store spares the hashing of its blocks.
static bool find_key(const world *w, const chunk_lease *lease, int32_t section_y,
                     const wick_view *view, masks_key *key) {
    if (!shares_masks(w) || view->bits == 0)
        return false;
    const shared_masks *table = &live_engine_of(w->engine)->masks;
    uint64_t id[2];
    if (!w->store)
        *key = shared_masks_key(table, view, w->extent.entered_face);
    else if (w->store->identify(lease, section_y, id))
        *key = shared_masks_key_of_id(id);
    else
        return false;
    return true;
}

static wick_status read_section(world *w, const chunk_lease *lease, int section,
                                mask_builder *builder, const block_masks **out, wick_error *error) {
    live_engine *engine_light = live_engine_of(w->engine);
    const int32_t section_y = w->extent.min_section - 1 + section;
    wick_view view;
    TRY(lease_view(lease, section_y, builder->states, &view, error));
    masks_key key = {0};
    const bool shared = find_key(w, lease, section_y, &view, &key);
    *out = shared ? shared_masks_find(&engine_light->masks, key) : NULL;
    if (*out)
        return WICK_OK;
    const block_masks *built;
    const wick_status status = build_masks(builder, &view, &built, error);
    if (status != WICK_OK) {
        lease_prefix_error(lease, section_y, error);
        return status;
    }
    *out = shared ? shared_masks_add(&engine_light->masks, key, built)
                  : masks_own_copy(&engine_light->memory, built);
    return *out ? WICK_OK : fail_memory(error);
}

// Faster than one by one, as each section is prefetched while the one before is built.
static wick_status read_whole_chunk(world *w, const chunk_lease *lease, cache_entry *cache,
                                    mask_builder *builder, uint32_t *bytes, wick_error *error) {
    const block_masks *built[MAX_SECTIONS];
    const int count = w->extent.section_count;
    TRY(build_section_masks(builder, lease, w->extent.min_section, count, built, error));
    for (int i = 0; i < count; i++) {
        cache->masks[i + 1] = masks_own_copy(&live_engine_of(w->engine)->memory, built[i]);
        if (!cache->masks[i + 1])
            return fail_memory(error);
        *bytes += masks_own_bytes(built[i]);
    }
    return WICK_OK;
}

static int count_missing_masks(const world *w, const cache_entry *cache) {
    int missing = 0;
    for (int i = 1; i <= w->extent.section_count; i++)
        missing += !cache->masks[i];
    return missing;
}

wick_status read_missing_masks(world *w, int32_t x, int32_t z, cache_entry *cache,
                               mask_builder *builder, uint32_t *bytes, wick_error *error) {
    chunk_lease lease;
    TRY(world_lease_chunk(w, x, z, WICK_ACCESS_READ, &lease, error));
    // What is built is copied out, so each chunk can use the same memory while it is still warm.
    const arena_mark start = arena_position(builder->scratch);
    wick_status status = WICK_OK;
    if (!shares_masks(w) && count_missing_masks(w, cache) == w->extent.section_count)
        status = read_whole_chunk(w, &lease, cache, builder, bytes, error);
    for (int i = 1; i <= w->extent.section_count && status == WICK_OK; i++) {
        if (cache->masks[i])
            continue;
        status = read_section(w, &lease, i, builder, &cache->masks[i], error);
        *bytes += masks_own_bytes(cache->masks[i]);
    }
    arena_rewind(builder->scratch, start);
    lease_end(&lease);
    return status;
}

wick_status fetch_all_masks(world *w, chunk *at, mask_builder *builder, bool *read,
                            wick_error *error) {
    *read = false;
    cache_entry *cache = cache_get(w, at);
    if (!cache)
        return fail_memory(error);
    live_counters *counters = &live_world_of(w)->counters;
    *read = !cache->has_all_masks && count_missing_masks(w, cache) > 0;
    cache->has_all_masks = !*read;
    ++*(*read ? &counters->misses : &counters->hits);
    if (!*read)
        return WICK_OK;
    uint32_t bytes = 0;
    const wick_status status = read_missing_masks(w, at->x, at->z, cache, builder, &bytes, error);
    cache_add_bytes(w, cache, bytes);
    cache->has_all_masks = status == WICK_OK;
    return status;
}

wick_status fetch_masks(world *w, chunk *at, int section, mask_builder *builder,
                        const block_masks **out, wick_error *error) {
    cache_entry *cache = cache_get(w, at);
    if (!cache)
        return fail_memory(error);
    if (!cache->masks[section]) {
        chunk_lease lease;
        TRY(world_lease_chunk(w, at->x, at->z, WICK_ACCESS_READ, &lease, error));
        const wick_status status =
            read_section(w, &lease, section, builder, &cache->masks[section], error);
        lease_end(&lease);
        TRY(status);
        cache_add_bytes(w, cache, masks_own_bytes(cache->masks[section]));
        section_set_add(&cache->unverified, section);
        if (live_of(at)->reading < READ_IN_PARTS)
            live_of(at)->reading = READ_IN_PARTS;
        live_world_of(w)->counters.misses++;
    }
    *out = cache->masks[section];
    return WICK_OK;
}

// Takes the host's light of one slot if it matches the digest, or that is DIGEST_TRUSTED.
static wick_status borrow_slot(world *w, chunk *at, const chunk_lease *lease, int slot,
                               wick_error *error) {
    live_engine *engine_light = live_engine_of(w->engine);
    live_chunk *live = live_of(at);
    const int32_t section_y = w->extent.min_section - 1 + slot / 2;
    const uint8_t *array = NULL;
    uint32_t level = 0;
    const wick_status status = w->supplier.view_light(
        w->supplier.context, lease->chunk, (uint32_t)slot % 2, section_y, &array, &level);
    if (status == WICK_ABSENT)
        return WICK_NOT_READY;
    if (status != WICK_OK || (!array && level > 15)) {
        error_set(error, WICK_HOST_FAILED, "the supplier's view_light gave status %d and level %u",
                  status, level);
        lease_prefix_error(lease, section_y, error);
        return WICK_HOST_FAILED;
    }
    if (array)
        prefetch_bytes(array, WICK_LIGHT_BYTES);
    section_light *cached =
        array && cache_get(w, at) ? section_light_create(&engine_light->memory) : NULL;
    if (array && !cached)
        return fail_memory(error);
    if (cached)
        engine_light->planes->unpack(array, planes_of(cached));
    const uint64_t found = cached ? engine_light->planes->digest(planes_of(cached)) : level;
    const bool matches = live->digests[slot] == found || live->digests[slot] == DIGEST_TRUSTED;
    // Readers cannot see a chunk that lacks any of its light, so this needs no lock.
    if (matches && !digest_is_level(found))
        cache_put_light(w, live->cache, slot, cached);
    else
        section_light_release(&engine_light->memory, cached);
    if (!matches)
        return WICK_NOT_READY;
    live->digests[slot] = found;
    return WICK_OK;
}

static bool needs_borrowing(const live_chunk *live, int slot) {
    return !digest_is_level(live->digests[slot]) && !(live->cache && live->cache->light[slot]);
}

static bool is_wanted(const live_chunk *live, int slot, bool only_changes) {
    return !only_changes || section_set_has(&live->packet_changes[slot % 2], slot / 2);
}

// Borrows what is missing of the slots from `first` up to `end`.
static wick_status borrow(world *w, chunk *at, int first, int end, bool only_changes,
                          wick_error *error) {
    live_chunk *live = live_of(at);
    live_counters *counters = &live_world_of(w)->counters;
    counters->misses++;
    if (!w->supplier.view_light)
        return WICK_NOT_READY;
    chunk_lease lease;
    TRY(world_lease_chunk(w, at->x, at->z, WICK_ACCESS_READ, &lease, error));
    wick_status status = WICK_OK;
    for (int slot = first; slot < end && status == WICK_OK; slot++)
        if (needs_borrowing(live, slot) && is_wanted(live, slot, only_changes))
            status = borrow_slot(w, at, &lease, slot, error);
    lease_end(&lease);
    live->unlendable |= status == WICK_NOT_READY;
    if (status == WICK_OK && live->cache && !live->cache->borrowed) {
        live->cache->borrowed = true;
        counters->borrowed++;
    }
    return status;
}

static wick_status expand(world *w, cache_entry *cache, int slot, wick_error *error) {
    section_light *cached = section_light_create(&live_engine_of(w->engine)->memory);
    if (!cached)
        return fail_memory(error);
    section_light_read(cache->light[slot], planes_of(cached));
    publication_lock(w);
    cache_put_light(w, cache, slot, cached);
    publication_unlock(w);
    return WICK_OK;
}

wick_status fetch_light(world *w, chunk *at, int slot, const light_planes **out,
                        wick_error *error) {
    const live_chunk *live = live_of(at);
    if (needs_borrowing(live, slot))
        TRY(borrow(w, at, slot, slot + 1, false, error));
    if (digest_is_level(live->digests[slot])) {
        *out = live_engine_of(w->engine)->uniform[live->digests[slot]];
        return WICK_OK;
    }
    cache_touch(w, live->cache);
    if (live->cache->has_compressed && is_compressed(live->cache->light[slot]))
        TRY(expand(w, live->cache, slot, error));
    *out = planes_of(live->cache->light[slot]);
    return WICK_OK;
}

wick_status fetch_all_light(world *w, chunk *at, bool only_changes, wick_error *error) {
    const live_chunk *live = live_of(at);
    if (live->cache)
        cache_touch(w, live->cache);
    if (live->cache && live->cache->holds_all) {
        live_world_of(w)->counters.hits++;
        return WICK_OK;
    }
    for (int slot = 0, end = slot_count(w); slot < end; slot++) {
        if (digest_is_level(live->digests[slot]) || !is_wanted(live, slot, only_changes))
            continue;
        if (needs_borrowing(live, slot))
            TRY(borrow(w, at, slot, end, only_changes, error));
        else if (live->cache->has_compressed && is_compressed(live->cache->light[slot]))
            TRY(expand(w, live->cache, slot, error));
    }
    if (live->cache && !only_changes) {
        live->cache->holds_all = true;
        live->cache->has_compressed = false;
    }
    return WICK_OK;
}
