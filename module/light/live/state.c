#include "light/live/state.h"

#include "light/live/cache.h"
#include "light/live/lamps.h"
#include "light/live/queue.h"

// A record's flags, and the byte that stands before a hash.
enum {
    LIT = 1 << 0,
    COMPLETE = 1 << 1,
    SURVEYED = 1 << 2,
    DIRTY = 1 << 3,
    CHANGED = 1 << 4,
    LAMPS_MOVED = 1 << 5,
    STALE = 1 << 6,
    UNTOLD = 1 << 7,
    HASH = 0xFF,
};

static void save_digests(const live_world *live, const record *r, writer *out) {
    const size_t most = 2 * (size_t)live->section_count * (1 + sizeof *r->digests);
    uint8_t *next = write_span(out, most);
    if (!next)
        return;
    for (int i = 0; i < 2 * live->section_count; i++) {
        const bool hashed = r->digests[i] > DIGEST_UNKNOWN;
        *next++ = hashed ? HASH : (uint8_t)r->digests[i];
        memcpy(next, &r->digests[i], sizeof *r->digests);
        next += hashed ? sizeof *r->digests : 0;
    }
    out->length = (size_t)(next - out->bytes);
}

// Work in flight is saved as work to do.
static void save_record(const world *w, const chunk *at, writer *out) {
    const live_world *live = live_of(w);
    const record *r = record_of(at);
    write_u8(out,
             (uint8_t)(r->lit * LIT | r->complete * COMPLETE | r->surveyed * SURVEYED |
                       (r->dirty || r->job) * DIRTY | r->has_change * CHANGED |
                       r->lamps_moved * LAMPS_MOVED | r->stale * STALE | r->chunk_untold * UNTOLD));
    if (!chunk_loaded(at))
        return;
    write_u16(out, r->departed);
    if (r->dirty || r->job || r->has_change)
        write_u64(out, w->light->oldest_unlit(at));
    if (r->has_change)
        change_save(&r->changed, &w->extent, out);
    save_digests(live, r, out);
    for (uint32_t kind = 0; kind < 2; kind++) {
        section_set_save(&r->unsent[kind], live->section_count, out);
        if (!r->chunk_untold)
            continue;
        section_set_save(&r->untold[kind], live->section_count, out);
        SECTIONS_EACH (index, &r->untold[kind])
            write_u64(out, r->cache->told[index * 2 + kind]);
        for (int i = 0; i < live->section_count; i++) {
            uint8_t *array =
                digest_is_level(*digest_of(at, i, kind)) ? NULL : write_span(out, WICK_LIGHT_BYTES);
            if (array)
                live_of_engine(w->engine)->glows->pack(r->cache->light[kind][i], array);
        }
    }
}

static void save_entry(const world *w, const chunk *at, writer *out) {
    write_i32(out, at->x);
    write_i32(out, at->z);
    save_record(w, at, out);
    uint32_t count = 0;
    for (const lamp *light = record_of(at)->lamps; light; light = light->next)
        count++;
    write_u32(out, count);
    for (const lamp *light = record_of(at)->lamps; light; light = light->next) {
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
    const uint64_t counters[] = {c->computed,  c->updates,  c->hits, c->misses,
                                 c->evictions, c->borrowed, c->told, live->picks};
    write_u64(out, w->handle);
    write_bytes(out, counters, sizeof counters);
    write_u32(out, (uint32_t)w->chunks.count);
    LIST_EACH (link, &w->all_chunks) {
        const chunk *at = CONTAINER_OF(link, chunk, link);
        if (!list_linked(&record_of(at)->by_age))
            save_entry(w, at, out);
    }
    LIST_EACH (link, &live->by_age)
        save_entry(w, chunk_of(CONTAINER_OF(link, record, by_age)), out);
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
    kept *cache = cache_use(w, at);
    if (!cache)
        return fail_memory(error);
    record_of(at)->untold[kind] = section_set_restore(in, live_of(w)->section_count);
    SECTIONS_EACH (index, &record_of(at)->untold[kind])
        cache->told[index * 2 + kind] = read_u64(in);
    for (int i = 0; i < live_of(w)->section_count; i++) {
        const uint64_t digest = *digest_of(at, i, kind);
        if (digest_is_level(digest)) {
            cache_put_light(w, cache, kind, i, &common->shared.of[digest]);
            continue;
        }
        const uint8_t *array = read_span(in, WICK_LIGHT_BYTES);
        if (!array)
            break;
        glow *light = mem_alloc(&w->engine->services, sizeof *light);
        if (!light)
            return fail_memory(error);
        common->glows->unpack(array, light);
        cache_put_light(w, cache, kind, i, light);
    }
    cache->has_light = true;
    cache_review(w, at);
    return WICK_OK;
}

static wick_status restore_record(world *w, chunk *at, reader *in, wick_error *error) {
    const live_world *live = live_of(w);
    record *r = record_of(at);
    const uint8_t flags = read_u8(in);
    r->stale = flags & STALE;
    if (!chunk_loaded(at) || !read_expect(in, !r->lit && !r->dirty && !r->has_change && !r->cache))
        return WICK_OK;
    r->lit = flags & LIT;
    r->complete = flags & COMPLETE;
    r->surveyed = flags & SURVEYED;
    r->dirty = r->block_dirty = flags & DIRTY;
    r->has_change = flags & CHANGED;
    r->lamps_moved = flags & LAMPS_MOVED;
    r->chunk_untold = flags & UNTOLD;
    r->departed = read_u16(in);
    if (r->dirty || r->has_change)
        r->dirty_since = r->changed_since = read_u64(in);
    if (r->has_change)
        r->changed = change_restore(in, &w->extent);
    for (int i = 0; i < 2 * live->section_count; i++) {
        const uint8_t first = read_u8(in);
        r->digests[i] = first == HASH ? read_u64(in) : first;
    }
    for (uint32_t kind = 0; kind < 2; kind++) {
        r->unsent[kind] = section_set_restore(in, live->section_count);
        if (r->chunk_untold)
            TRY(restore_light(w, at, kind, in, error));
    }
    queue_review(w, at);
    return WICK_OK;
}

static wick_status restore_lamps(world *w, reader *in, wick_error *error) {
    for (uint32_t left = read_count(in, sizeof(wick_handle)); left > 0 && !in->failed; left--) {
        const wick_handle handle = read_u64(in);
        wick_block_pos at;
        at.x = read_i32(in);
        at.y = read_i32(in);
        at.z = read_i32(in);
        lamp *light;
        TRY(lamp_create(w, at, read_u8(in), &light, error));
        if (read_expect(in, handle_claim(&w->engine->handles, handle, HANDLE_LIGHT, light)))
            light->handle = handle;
    }
    return WICK_OK;
}

static wick_status restore_world(world *w, reader *in, wick_error *error) {
    live_counters *c = &live_of(w)->counters;
    uint64_t *const counters[] = {&c->computed,  &c->updates,  &c->hits, &c->misses,
                                  &c->evictions, &c->borrowed, &c->told, &live_of(w)->picks};
    for (size_t i = 0; i < sizeof counters / sizeof *counters; i++)
        *counters[i] = read_u64(in);
    for (uint32_t left = read_count(in, 2 * sizeof(int32_t)); left > 0 && !in->failed; left--) {
        chunk *at;
        TRY(world_restore_chunk(w, in, &at, error));
        wick_status status = restore_record(w, at, in, error);
        if (status == WICK_OK)
            status = restore_lamps(w, in, error);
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
