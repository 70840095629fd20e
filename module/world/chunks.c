// A world's chunks: their records, their comings and goings, and their changes.

#include "world/world.h"

// A neighbour that shares a side knows four of the others, which spares most look-ups.
static void link_neighbours(const world *w, chunk *at) {
    static const uint8_t sides_first[] = {3, 1, 5, 7, 0, 2, 6, 8};
    static const uint16_t known_to[NEIGHBOURHOOD] = {[1] = 1 << 0 | 1 << 2 | 1 << 3 | 1 << 5,
                                                     [3] = 1 << 0 | 1 << 1 | 1 << 6 | 1 << 7,
                                                     [5] = 1 << 1 | 1 << 2 | 1 << 7 | 1 << 8,
                                                     [7] = 1 << 3 | 1 << 5 | 1 << 6 | 1 << 8};
    at->neighbours[CENTRE] = at;
    unsigned known = 0;
    for (size_t turn = 0; turn < sizeof sides_first; turn++) {
        const int i = sides_first[turn];
        if (!(known >> i & 1))
            at->neighbours[i] = world_chunk(w, at->x + i % 3 - 1, at->z + i / 3 - 1);
        chunk *next = at->neighbours[i];
        if (!next)
            continue;
        next->neighbours[NEIGHBOURHOOD - 1 - i] = at;
        for (unsigned left = known_to[i] & ~known; left; left &= left - 1)
            at->neighbours[__builtin_ctz(left)] =
                next->neighbours[__builtin_ctz(left) - i + CENTRE];
        known |= known_to[i];
    }
}

chunk *world_pin_chunk(world *w, int32_t x, int32_t z) {
    chunk *at = world_chunk(w, x, z);
    if (at) {
        at->pins++;
        return at;
    }
    const host_services *services = &w->engine->services;
    at = mem_alloc_zeroed(services, w->chunk_bytes);
    if (!at || !map_put(&w->chunks, services, map_key(x, z), at)) {
        mem_free(services, at, w->chunk_bytes);
        return NULL;
    }
    at->x = x;
    at->z = z;
    at->pins = 1;
    at->presence = world_excludes(w, x, z) ? EXCLUDED : UNLOADED;
    list_append(&w->all_chunks, &at->link);
    link_neighbours(w, at);
    if (chunk_set_remove(&w->stale, services, x, z))
        w->light->mark_stale(w, at);
    return at;
}

void world_unpin_chunk(world *w, chunk *at) {
    if (--at->pins > 0 || at->presence == LOADED || list_linked(&at->pending_events.link))
        return;
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        if (at->neighbours[i])
            at->neighbours[i]->neighbours[NEIGHBOURHOOD - 1 - i] = NULL;
    list_remove(&at->link);
    map_remove(&w->chunks, map_key(at->x, at->z));
    map_shrink(&w->chunks, &w->engine->services);
    mem_free(&w->engine->services, at, w->chunk_bytes);
}

void world_set_presence(world *w, chunk *at, presence now, uint32_t flags) {
    const presence before = at->presence;
    if (now == before)
        return;
    at->presence = now;
    if (before == EXCLUDED)
        chunk_set_remove(&w->excluded, &w->engine->services, at->x, at->z);
    w->loaded_count += (now == LOADED) - (before == LOADED);
    w->change_number++;
    for (int id = 0; id < FEATURE_COUNT; id++) {
        const world_hooks *part = world_hooks_of(w, id);
        if (part && part->presence_changed)
            part->presence_changed(w, at, before, flags);
    }
}

// Changes that were reported before a chunk comes or goes must be seen before it does.
static wick_status hold_after_notices(world *w, int32_t x, int32_t z, chunk **out,
                                      wick_error *error) {
    TRY(world_check_chunk(w, x, z, error));
    TRY(world_drain_notices_near(w, x, z, error));
    *out = world_pin_chunk(w, x, z);
    return *out ? WICK_OK : fail_memory(error);
}

wick_status world_load(world *w, int32_t x, int32_t z, uint32_t flags, uint32_t priority,
                       wick_error *error) {
    chunk *at;
    TRY(hold_after_notices(w, x, z, &at, error));
    wick_status status = WICK_OK;
    if (at->presence == EXCLUDED)
        status = world_apply_change(w, at, &(change){.cells = UNKNOWN_CELLS}, error);
    if (w->store && at->presence == UNLOADED)
        status = w->store->loading(w, at, &flags, error);
    if (status == WICK_OK && at->presence != LOADED) {
        at->priority = priority;
        world_set_presence(w, at, LOADED, flags);
    }
    world_unpin_chunk(w, at);
    return status;
}

wick_status world_unload(world *w, int32_t x, int32_t z, bool *storable, wick_error *error) {
    chunk *at;
    TRY(hold_after_notices(w, x, z, &at, error));
    *storable = at->presence == LOADED && w->light && w->light->storable(w, at);
    const wick_status status =
        w->store && at->presence == LOADED ? w->store->unloading(w, at, *storable, error) : WICK_OK;
    // An exclusion stays, or loading the chunk later would not count as a change.
    if (status == WICK_OK && at->presence == LOADED)
        world_set_presence(w, at, UNLOADED, 0);
    world_unpin_chunk(w, at);
    return status;
}

wick_status world_exclude(world *w, int32_t x, int32_t z, wick_error *error) {
    if (chunk_loaded(world_chunk(w, x, z)))
        return fail(error, WICK_INVALID, "chunk %d, %d is loaded, so it cannot be excluded", x, z);
    if (!world_in_bounds(w, x, z))
        return WICK_OK;
    if (w->store)
        return fail(error, WICK_INVALID,
                    "chunk %d, %d cannot be excluded: all within a store's bounds exist", x, z);
    chunk *at;
    TRY(hold_after_notices(w, x, z, &at, error));
    const bool added = chunk_set_add(&w->excluded, &w->engine->services, x, z);
    if (added)
        world_set_presence(w, at, EXCLUDED, 0);
    world_unpin_chunk(w, at);
    return added ? WICK_OK : fail_memory(error);
}

wick_status world_lease_chunk(world *w, int32_t x, int32_t z, uint32_t access, chunk_lease *out,
                              wick_error *error) {
    *out = (chunk_lease){&w->supplier, .x = x, .z = z, .from_store = w->store};
    wick_status status = lease_begin(out, w->engine->services.tracker, access, error);
    if (status == WICK_ABSENT)
        return fail(error, WICK_HOST_FAILED, "chunk %d, %d is loaded, but the supplier lacks it", x,
                    z);
    return status;
}

wick_status world_notice(world *w, int32_t x, int32_t z, const change *what, wick_error *error) {
    if (!w->light)
        return WICK_OK;
    if (!inbox_add(&w->notices, x, z, what))
        return fail_memory(error);
    world_wake(w);
    return WICK_OK;
}

wick_status world_apply_change(world *w, chunk *at, const change *what, wick_error *error) {
    w->change_number++;
    return w->light ? w->light->changed(w, at, what, error) : WICK_OK;
}

// A change that no loaded chunk can see only makes stored light stale, which needs no records.
static wick_status mark_stale_around(world *w, chunk *const around[NEIGHBOURHOOD], int32_t centre_x,
                                     int32_t centre_z, wick_error *error) {
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        const int32_t x = centre_x + i % 3 - 1, z = centre_z + i / 3 - 1;
        if (world_excludes(w, x, z))
            continue;
        if (around[i])
            w->light->mark_stale(w, around[i]);
        else if (chunk_set_add(&w->stale, &w->engine->services, x, z))
            events_mark(&w->events, &w->stale_events);
        else
            return fail_memory(error);
    }
    return WICK_OK;
}

static wick_status take_change(world *w, int32_t x, int32_t z, const change *what,
                               wick_error *error) {
    chunk *at = world_chunk(w, x, z);
    if (chunk_loaded(at)) {
        if (what->listed_count > 0)
            world_prefetch_change(w, at, section_set_next(&what->sections, 0));
        return world_apply_change(w, at, what, error);
    }
    chunk *around[NEIGHBOURHOOD];
    bool seen = false;
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        around[i] = world_chunk(w, x + i % 3 - 1, z + i / 3 - 1);
        seen |= chunk_loaded(around[i]);
    }
    if (!seen)
        return mark_stale_around(w, around, x, z, error);
    at = world_pin_chunk(w, x, z);
    if (!at)
        return fail_memory(error);
    const wick_status status = world_apply_change(w, at, what, error);
    world_unpin_chunk(w, at);
    return status;
}

static wick_status take_notice(void *w, const notice *next, wick_error *error) {
    return take_change(w, next->x, next->z, &next->what, error);
}

wick_status world_drain_notices(world *w, wick_error *error) {
    return world_drain_some_notices(w, SIZE_MAX, error);
}

wick_status world_drain_some_notices(world *w, size_t most, wick_error *error) {
    return inbox_drain(&w->notices, most, take_notice, w, error);
}

wick_status world_drain_notices_near(world *w, int32_t x, int32_t z, wick_error *error) {
    return inbox_drain_near(&w->notices, x, z, take_notice, w, error);
}

// Its neighbours were lit without it, so they must hear of it as of a change.
wick_status world_include(world *w, int32_t x, int32_t z, wick_error *error) {
    if (!world_in_bounds(w, x, z) || !world_excludes(w, x, z))
        return WICK_OK;
    chunk *at;
    TRY(hold_after_notices(w, x, z, &at, error));
    const wick_status status =
        w->light ? take_change(w, x, z, &(change){.cells = UNKNOWN_CELLS}, error) : WICK_OK;
    if (status == WICK_OK)
        world_set_presence(w, at, UNLOADED, 0);
    // While it was excluded, no change nearby made its stored light stale.
    if (status == WICK_OK && w->light)
        w->light->mark_stale(w, at);
    world_unpin_chunk(w, at);
    return status;
}

bool world_is_lit(const world *w, int32_t x, int32_t z, uint64_t change_number) {
    const chunk *centre = world_chunk(w, x, z);
    for (int i = 0; i < NEIGHBOURHOOD && w->light; i++) {
        const chunk *at =
            centre ? centre->neighbours[i] : world_chunk(w, x + i % 3 - 1, z + i / 3 - 1);
        if (chunk_loaded(at) && w->light->oldest_unlit(at) <= change_number)
            return false;
    }
    return true;
}
