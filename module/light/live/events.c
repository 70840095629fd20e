// Queues a chunk's light events, and turns them into wick_events when the host polls.

#include "light/live/events.h"

#include "light/live/cache.h"
#include "light/live/chunk_state.h"
#include "light/live/publication.h"

void mark_chunk_lit(world *w, chunk *at) {
    live_of(at)->lit_event = true;
    events_mark(&w->events, &at->pending_events);
}

void mark_stale(world *w, chunk *at) {
    live_of(at)->stale = true;
    events_mark(&w->events, &at->pending_events);
}

void set_light(world *w, chunk *at, int slot, uint64_t digest, section_light *cached) {
    live_chunk *live = live_of(at);
    const uint64_t before = live->digests[slot];
    cache_put_light(w, live->cache, slot, cached);
    live->digests[slot] = digest;
    if (digest == before || live->state < STATE_PARTIAL)
        return;
    if (live_world_of(w)->published)
        publication_changed(w, live->cache, slot);
    section_set_add(&live->packet_changes[slot % 2], slot / 2);
    mark_chunk_lit(w, at);
    if (w->flags & WICK_WORLD_NO_LIGHT_EVENTS)
        return;
    section_set *unpolled = &live->unpolled[slot % 2];
    if (!section_set_has(unpolled, slot / 2))
        live->cache->host_digests[slot] = before;
    if (digest == live->cache->host_digests[slot])
        section_set_remove(unpolled, slot / 2);
    else
        section_set_add(unpolled, slot / 2);
}

void mark_all_light(world *w, chunk *at) {
    live_chunk *live = live_of(at);
    const section_set all = section_set_below(live_world_of(w)->section_count);
    for (uint32_t kind = 0; kind < live_world_of(w)->kinds; kind++) {
        live->packet_changes[kind] = all;
        if (!(w->flags & WICK_WORLD_NO_LIGHT_EVENTS))
            live->unpolled[kind] = all;
    }
    for (int slot = 0, end = slot_count(w); slot < end; slot++)
        live->cache->host_digests[slot] = DIGEST_UNKNOWN;
}

wick_status mark_stale_around(world *w, chunk *at, wick_error *error) {
    for (unsigned left = neighbours_without_light(at); left; left &= left - 1) {
        const int i = __builtin_ctz(left);
        if (chunk_loaded(at->neighbours[i]) || chunk_side_excluded(w, at, i))
            continue;
        chunk *next = world_pin_chunk(w, at->x + i % 3 - 1, at->z + i / 3 - 1);
        if (!next)
            return fail_memory(error);
        mark_stale(w, next);
        world_unpin_chunk(w, next);
    }
    return WICK_OK;
}

// Lent to the host until the next poll. It is as large as a section_light, and shares its free
// list.
struct event_array {
    struct event_array *next;
    uint64_t digest;
    _Alignas(FREE_LIST_HEADER) uint8_t bytes[WICK_LIGHT_BYTES];
};

// Enough for a usual poll. A larger one leaves no more behind.
enum { MAX_REUSED_ARRAYS = 64 };

// NULL without memory.
static const uint8_t *pack_for_event(const world *w, const section_light *cached, uint64_t digest) {
    live_engine *engine_light = live_engine_of(w->engine);
    struct event_array *array = free_lists_take(&engine_light->memory, sizeof *array);
    if (!array)
        return NULL;
    array->next = live_world_of(w)->event_arrays;
    live_world_of(w)->event_arrays = array;
    array->digest = digest;
    live_world_of(w)->arrays_by_digest[digest % LISTED_EVENT_ARRAYS] = array;
    light_planes buffer;
    engine_light->planes->pack(section_light_read(cached, &buffer), array->bytes);
    return array->bytes;
}

const uint8_t *find_event_array(const world *w, uint64_t digest) {
    const struct event_array *array =
        live_world_of(w)->arrays_by_digest[digest % LISTED_EVENT_ARRAYS];
    return array && array->digest == digest ? array->bytes : NULL;
}

void release_event_arrays(world *w) {
    live_world *world_light = live_world_of(w);
    if (!world_light->event_arrays)
        return;
    free_lists *memory = &live_engine_of(w->engine)->memory;
    const bool held = free_lists_hold(memory);
    for (int count = 0; world_light->event_arrays; count++) {
        struct event_array *array = world_light->event_arrays;
        world_light->event_arrays = array->next;
        world_light->arrays_by_digest[array->digest % LISTED_EVENT_ARRAYS] = NULL;
        if (count < MAX_REUSED_ARRAYS)
            free_lists_give(memory, array, sizeof *array);
        else
            mem_free(memory->services, array, free_list_size(sizeof *array));
    }
    free_lists_release(memory, held);
}

// Emits sections of one kind until the batch is full. Those that follow each other with the same
// light, as in tall shade, share an array. False without memory.
static bool emit_sections(world *w, chunk *at, uint32_t kind, const packed_arrays *packed,
                          event_batch *batch) {
    live_chunk *live = live_of(at);
    const uint32_t first = batch->count;
    uint64_t packed_digest = 0;
    const uint8_t *array = NULL;
    bool ok = true;
    for (int word = 0, count = live_world_of(w)->section_count; word * 64 < count && ok; word++) {
        uint64_t left = live->unpolled[kind].words[word];
        for (; left && !batch_full(batch); left &= left - 1) {
            const int section = word * 64 + __builtin_ctzll(left), slot = slot_of(section, kind);
            const uint64_t digest = live->digests[slot];
            const bool mixed = !digest_is_level(digest);
            if (mixed && digest != packed_digest) {
                array = packed_arrays_find(packed, digest);
                // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): unpolled light is cached.
                array = array ? array : pack_for_event(w, live->cache->light[slot], digest);
                ok = array != NULL;
                if (!ok)
                    break;
                packed_digest = digest;
            }
            batch_add(batch, &(wick_event){.kind = WICK_EVENT_LIGHT,
                                           .detail = kind,
                                           .x = at->x,
                                           .y = w->extent.min_section - 1 + section,
                                           .z = at->z,
                                           .data_bytes = mixed ? WICK_LIGHT_BYTES : 0,
                                           .data = mixed ? array : NULL,
                                           .value = mixed ? WICK_LEVEL_MIXED : digest});
        }
        live->unpolled[kind].words[word] = left;
    }
    live_world_of(w)->counters.emitted += batch->count - first;
    return ok;
}

bool emit_light_events(void *context, event_node *marker, event_batch *batch) {
    world *w = context;
    chunk *at = CONTAINER_OF(marker, chunk, pending_events);
    live_chunk *live = live_of(at);
    if (live->stale)
        batch_add(batch, &(wick_event){.kind = WICK_EVENT_LIGHT_STALE, .x = at->x, .z = at->z});
    live->stale = false;
    packed_arrays *packed =
        live->cache && live->cache->packed ? cache_swap_packed(w, live->cache, NULL) : NULL;
    if (packed)
        batch_keep(batch, packed);
    free_lists *memory = &live_engine_of(w->engine)->memory;
    const bool held = free_lists_hold(memory);
    bool ok = true;
    for (uint32_t kind = 0; kind < 2 && ok; kind++)
        ok = emit_sections(w, at, kind, packed, batch);
    free_lists_release(memory, held);
    if (!ok)
        return false;
    if (live->lit_event && batch_full(batch))
        return true;
    at->pins++;
    list_remove(&marker->link);
    if (live->lit_event)
        batch_add(batch, &(wick_event){.kind = WICK_EVENT_CHUNK_LIT,
                                       .x = at->x,
                                       .z = at->z,
                                       .value = chunk_flags(w, at)});
    live->lit_event = false;
    // What was held only for this poll can go now.
    if (live->cache && live->cache->evicted)
        cache_evict_entry(w, at);
    if (w->store)
        cache_leave_to_store(w, at);
    world_unpin_chunk(w, at);
    return true;
}
