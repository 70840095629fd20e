// Reads version 1 of light's part of a swap's state.

#include "light/live/cache.h"
#include "light/live/chunk_state.h"
#include "light/live/dynamic_lights.h"
#include "light/live/queue.h"
#include "light/live/state.h"

// A chunk's saved flags, and the byte that stands before a digest that is a hash.
enum {
    LIT = 1 << 0,
    COMPLETE = 1 << 1,
    BLOCKS_READ = 1 << 2,
    DIRTY = 1 << 3,
    CHANGED = 1 << 4,
    DYNAMIC_CHANGED = 1 << 5,
    STALE = 1 << 6,
    LIT_EVENT = 1 << 7,
    HASH = 0xFF,
};

// A chunk with events to be polled has all its light of the kind, as the game's arrays.
static wick_status restore_light(world *w, chunk *at, uint32_t kind, reader *in,
                                 wick_error *error) {
    live_engine *engine_light = live_engine_of(w->engine);
    live_chunk *live = live_of(at);
    cache_entry *cache = cache_get(w, at);
    if (!cache)
        return fail_memory(error);
    live->unpolled[kind] = section_set_restore(in, live_world_of(w)->section_count);
    SECTIONS_EACH (section, &live->unpolled[kind])
        cache->host_digests[slot_of(section, kind)] = read_u64(in);
    for (int slot = (int)kind; slot < slot_count(w); slot += 2) {
        const uint8_t *array =
            digest_is_level(live->digests[slot]) ? NULL : read_span(in, WICK_LIGHT_BYTES);
        section_light *cached = array ? section_light_create(&engine_light->memory) : NULL;
        if (array && !cached)
            return fail_memory(error);
        if (cached)
            engine_light->planes->unpack(array, planes_of(cached));
        cache_put_light(w, cache, slot, cached);
    }
    return WICK_OK;
}

// Version 1 does not say where a chunk's light came from, nor whether it has had a packet, so the
// worst is assumed.
wick_status restore_chunk_v1(world *w, chunk *at, reader *in, wick_error *error) {
    live_chunk *live = live_of(at);
    const uint8_t flags = read_u8(in);
    live->stale = flags & STALE;
    if (!chunk_loaded(at) ||
        !read_expect(in, live->state == STATE_UNLOADED && (flags & LIT || !(flags & LIT_EVENT))))
        return WICK_OK;
    live->state = !(flags & LIT)     ? STATE_ARRIVED
                  : flags & COMPLETE ? STATE_COMPLETE
                                     : STATE_PARTIAL;
    live->reading = flags & BLOCKS_READ ? READ_AHEAD : READ_NEVER;
    live->lit_event = flags & LIT_EVENT;
    live->may_have_viewers = flags & LIT;
    const uint16_t departed = read_u16(in);
    live->departed = flags & LIT ? departed | LIT_ELSEWHERE : 0;
    const uint64_t since = flags & (DIRTY | CHANGED) ? read_u64(in) : 0;
    if (flags & DIRTY || !(flags & LIT))
        work_add(w, at, WORK_RELIGHT, since);
    if (flags & CHANGED) {
        live->changed = change_restore(in, &w->extent);
        work_add(w, at, flags & DYNAMIC_CHANGED ? WORK_CHANGES : WORK_BLOCKS, since);
    }
    for (int slot = 0, end = slot_count(w); slot < end; slot++) {
        const uint8_t first = read_u8(in);
        live->digests[slot] = first == HASH ? read_u64(in) : first;
    }
    for (uint32_t kind = 0; kind < 2; kind++) {
        live->packet_changes[kind] = section_set_restore(in, live_world_of(w)->section_count);
        if (live->lit_event)
            TRY(restore_light(w, at, kind, in, error));
    }
    return WICK_OK;
}

// Where dynamic lights were before their last changes is not saved, so those call for a relight.
wick_status finish_world_v1(world *w, wick_error *error) {
    arena *scratch = arena_borrow(&w->engine->arenas);
    bool ok = scratch != NULL;
    for (list *link = w->all_chunks.next; link != &w->all_chunks && ok; link = link->next) {
        chunk *at = CONTAINER_OF(link, chunk, link);
        if (!chunk_loaded(at))
            continue;
        dynamic_source *sources;
        uint32_t count;
        ok = dynamic_sources_list(at, scratch, &sources, &count) &&
             dynamic_sources_replace(w, at, sources, count);
        if (live_of(at)->work & WORK_DYNAMIC)
            work_relight_around(w, at, live_of(at)->changed_since);
        if (live_of(at)->work & WORK_CHANGES && !has_light(at))
            state_missing_chunk_changed(w, at);
    }
    arena_return(&w->engine->arenas, scratch);
    return ok ? WICK_OK : fail_memory(error);
}
