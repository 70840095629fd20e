// Saves and restores live light across a swap.

#include "light/live/state.h"

#include "light/live/cache.h"
#include "light/live/dynamic_lights.h"
#include "light/live/queue.h"

// A chunk's saved flags, and the byte that stands before a digest that is a hash.
enum {
    LIT = 1 << 0,
    COMPLETE = 1 << 1,
    BLOCKS_READ = 1 << 2,
    DIRTY = 1 << 3,
    CHANGED = 1 << 4,
    DYNAMIC_CHANGED = 1 << 5,
    STALE = 1 << 6,
    LIT_PENDING = 1 << 7,
    HASH = 0xFF,
};

static void save_digests(const live_world *live, const chunk_light *state, writer *out) {
    const size_t max_bytes = 2 * (size_t)live->section_count * (1 + sizeof *state->digests);
    uint8_t *next = write_span(out, max_bytes);
    if (!next)
        return;
    for (int i = 0; i < 2 * live->section_count; i++) {
        const bool hashed = state->digests[i] > DIGEST_UNKNOWN;
        *next++ = hashed ? HASH : (uint8_t)state->digests[i];
        memcpy(next, &state->digests[i], sizeof *state->digests);
        next += hashed ? sizeof *state->digests : 0;
    }
    out->length = (size_t)(next - out->bytes);
}

// Work in flight is saved as work to do.
static void save_chunk_light(const world *w, const chunk *at, writer *out) {
    const live_world *live = live_of(w);
    const chunk_light *state = light_of(at);
    write_u8(out,
             (uint8_t)(state->lit * LIT | state->complete * COMPLETE |
                       state->blocks_read * BLOCKS_READ | (state->dirty || state->job) * DIRTY |
                       state->has_change * CHANGED | state->dynamic_changed * DYNAMIC_CHANGED |
                       state->stale * STALE | state->lit_pending * LIT_PENDING));
    if (!chunk_loaded(at))
        return;
    write_u16(out, state->unloaded_neighbours);
    if (state->dirty || state->job || state->has_change)
        write_u64(out, w->light->oldest_unlit(at));
    if (state->has_change)
        change_save(&state->changed, &w->extent, out);
    save_digests(live, state, out);
    for (uint32_t kind = 0; kind < 2; kind++) {
        section_set_save(&state->packet_changes[kind], live->section_count, out);
        if (!state->lit_pending)
            continue;
        section_set_save(&state->unpolled[kind], live->section_count, out);
        SECTIONS_EACH (index, &state->unpolled[kind])
            write_u64(out, state->cache->host_digests[index * 2 + kind]);
        for (int i = 0; i < live->section_count; i++) {
            uint8_t *array =
                digest_is_level(*digest_of(at, i, kind)) ? NULL : write_span(out, WICK_LIGHT_BYTES);
            if (array)
                live_of_engine(w->engine)->planes->pack(state->cache->light[kind][i], array);
        }
    }
}

static void save_chunk(const world *w, const chunk *at, writer *out) {
    write_i32(out, at->x);
    write_i32(out, at->z);
    save_chunk_light(w, at, out);
    uint32_t count = 0;
    for (const dynamic_light *light = light_of(at)->dynamic_lights; light; light = light->next)
        count++;
    write_u32(out, count);
    for (const dynamic_light *light = light_of(at)->dynamic_lights; light; light = light->next) {
        write_u64(out, light->handle);
        write_i32(out, light->at.x);
        write_i32(out, light->at.y);
        write_i32(out, light->at.z);
        write_u8(out, (uint8_t)light->level);
    }
}

// Queued chunks come last and in order, so that they are queued in the same order again.
static void save_world(const world *w, writer *out) {
    const live_world *live = live_of(w);
    const live_counters *c = &live->counters;
    const uint64_t counters[] = {c->computed,  c->updates,  c->hits,    c->misses,
                                 c->evictions, c->borrowed, c->emitted, live->picks};
    write_u64(out, w->handle);
    write_bytes(out, counters, sizeof counters);
    write_u32(out, (uint32_t)w->chunks.count);
    LIST_EACH (link, &w->all_chunks) {
        const chunk *at = CONTAINER_OF(link, chunk, link);
        if (!list_linked(&light_of(at)->by_age))
            save_chunk(w, at, out);
    }
    LIST_EACH (link, &live->by_age)
        save_chunk(w, chunk_of(CONTAINER_OF(link, chunk_light, by_age)), out);
}

wick_status live_save(wick_engine *engine, writer *out, wick_error *error) {
    (void)error;
    LIST_EACH (link, &engine_worlds(engine)->all)
        if (live_of(CONTAINER_OF(link, world, link)))
            save_world(CONTAINER_OF(link, world, link), out);
    return WICK_OK;
}

static wick_status restore_light(world *w, chunk *at, uint32_t kind, reader *in,
                                 wick_error *error) {
    live_engine *common = live_of_engine(w->engine);
    cache_entry *cache = cache_get(w, at);
    if (!cache)
        return fail_memory(error);
    light_of(at)->unpolled[kind] = section_set_restore(in, live_of(w)->section_count);
    SECTIONS_EACH (index, &light_of(at)->unpolled[kind])
        cache->host_digests[index * 2 + kind] = read_u64(in);
    for (int i = 0; i < live_of(w)->section_count; i++) {
        const uint64_t digest = *digest_of(at, i, kind);
        if (digest_is_level(digest)) {
            cache_put_light(w, cache, kind, i, &common->shared.of[digest]);
            continue;
        }
        const uint8_t *array = read_span(in, WICK_LIGHT_BYTES);
        if (!array)
            break;
        light_planes *light = mem_alloc(&w->engine->services, sizeof *light);
        if (!light)
            return fail_memory(error);
        common->planes->unpack(array, light);
        cache_put_light(w, cache, kind, i, light);
    }
    cache->has_light = true;
    cache_update_lru(w, at);
    return WICK_OK;
}

static wick_status restore_chunk_light(world *w, chunk *at, reader *in, wick_error *error) {
    const live_world *live = live_of(w);
    chunk_light *state = light_of(at);
    const uint8_t flags = read_u8(in);
    state->stale = flags & STALE;
    if (!chunk_loaded(at) ||
        !read_expect(in, !state->lit && !state->dirty && !state->has_change && !state->cache))
        return WICK_OK;
    state->lit = flags & LIT;
    state->complete = flags & COMPLETE;
    state->blocks_read = flags & BLOCKS_READ;
    state->dirty = state->block_dirty = flags & DIRTY;
    state->has_change = flags & CHANGED;
    state->dynamic_changed = flags & DYNAMIC_CHANGED;
    state->lit_pending = flags & LIT_PENDING;
    state->unloaded_neighbours = read_u16(in);
    if (state->dirty || state->has_change)
        state->dirty_since = state->changed_since = read_u64(in);
    if (state->has_change)
        state->changed = change_restore(in, &w->extent);
    for (int i = 0; i < 2 * live->section_count; i++) {
        const uint8_t first = read_u8(in);
        state->digests[i] = first == HASH ? read_u64(in) : first;
    }
    for (uint32_t kind = 0; kind < 2; kind++) {
        state->packet_changes[kind] = section_set_restore(in, live->section_count);
        if (state->lit_pending)
            TRY(restore_light(w, at, kind, in, error));
    }
    queue_update(w, at);
    return WICK_OK;
}

static wick_status restore_dynamic_lights(world *w, reader *in, wick_error *error) {
    for (uint32_t left = read_count(in, sizeof(wick_handle)); left > 0 && !in->failed; left--) {
        const wick_handle handle = read_u64(in);
        wick_block_pos at;
        at.x = read_i32(in);
        at.y = read_i32(in);
        at.z = read_i32(in);
        dynamic_light *light;
        TRY(dynamic_light_create(w, at, read_u8(in), &light, error));
        if (read_expect(in, handle_claim(&w->engine->handles, handle, HANDLE_LIGHT, light)))
            light->handle = handle;
    }
    return WICK_OK;
}

static wick_status restore_world(world *w, reader *in, wick_error *error) {
    live_counters *c = &live_of(w)->counters;
    uint64_t *const counters[] = {&c->computed,  &c->updates,  &c->hits,    &c->misses,
                                  &c->evictions, &c->borrowed, &c->emitted, &live_of(w)->picks};
    for (size_t i = 0; i < sizeof counters / sizeof *counters; i++)
        *counters[i] = read_u64(in);
    for (uint32_t left = read_count(in, 2 * sizeof(int32_t)); left > 0 && !in->failed; left--) {
        chunk *at;
        TRY(world_restore_chunk(w, in, &at, error));
        wick_status status = restore_chunk_light(w, at, in, error);
        if (status == WICK_OK)
            status = restore_dynamic_lights(w, in, error);
        world_unpin_chunk(w, at);
        TRY(status);
    }
    return WICK_OK;
}

wick_status live_restore(wick_engine *engine, reader *in, uint32_t version, wick_error *error) {
    (void)version;
    LIST_EACH (link, &engine_worlds(engine)->all) {
        world *w = CONTAINER_OF(link, world, link);
        if (live_of(w) && read_expect(in, read_u64(in) == w->handle))
            TRY(restore_world(w, in, error));
    }
    return reader_status(in, "a world's light", error);
}
