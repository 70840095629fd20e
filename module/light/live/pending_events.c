// Queues a chunk's light events, and turns them into wick_events when the host polls.

#include "light/live/pending_events.h"

#include "light/live/cache.h"
#include "light/live/dynamic_lights.h"

void pending_add_chunk_lit(world *w, chunk *at) {
    if (light_of(at)->lit_pending)
        return;
    light_of(at)->lit_pending = true;
    events_mark(&w->events, &at->pending_events);
    cache_update_lru(w, at);
}

void pending_add_section(world *w, chunk *at, uint32_t kind, int index, uint64_t digest) {
    if (*digest_of(at, index, kind) == digest)
        return;
    chunk_light *state = light_of(at);
    uint64_t *host_digest = &state->cache->host_digests[index * 2 + kind];
    if (!section_set_has(&state->unpolled[kind], index))
        *host_digest = *digest_of(at, index, kind);
    *digest_of(at, index, kind) = digest;
    if (digest == *host_digest)
        section_set_remove(&state->unpolled[kind], index);
    else
        section_set_add(&state->unpolled[kind], index);
    section_set_add(&state->packet_changes[kind], index);
    pending_add_chunk_lit(w, at);
}

wick_status pending_add_stale_around(world *w, chunk *at, wick_error *error) {
#pragma GCC unroll 9
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        if (chunk_loaded(at->neighbours[i]) || chunk_side_excluded(w, at, i))
            continue;
        chunk *next = world_pin_chunk(w, at->x + i % 3 - 1, at->z + i / 3 - 1);
        if (!next)
            return fail_memory(error);
        light_of(next)->stale = true;
        events_mark(&w->events, &next->pending_events);
        world_unpin_chunk(w, next);
    }
    return WICK_OK;
}

void pending_drop_light(world *w, chunk *at) {
    chunk_light *state = light_of(at);
    for (uint32_t kind = 0; kind < 2; kind++) {
        SECTIONS_EACH (index, &state->unpolled[kind])
            *digest_of(at, index, kind) = state->cache->host_digests[index * 2 + kind];
        state->unpolled[kind] = (section_set){0};
    }
    state->lit_pending = false;
    if (!state->stale)
        list_remove(&at->pending_events.link);
    cache_drop_light(w, at);
    cache_update_lru(w, at);
}

uint32_t chunk_flags(const world *w, const chunk *at) {
    if (!chunk_loaded(at))
        return 0;
    const chunk_light *state = light_of(at);
    const bool settled = chunk_settled(w, at);
    const bool storable = state->complete && settled && !list_linked(&at->pending_events.link) &&
                          !dynamic_lights_reach(w, at);
    return WICK_CHUNK_LOADED | (state->lit ? WICK_CHUNK_LIT : 0) |
           (state->complete ? WICK_CHUNK_COMPLETE : 0) | (settled ? WICK_CHUNK_SETTLED : 0) |
           (storable ? WICK_CHUNK_STORABLE : 0);
}

static bool emit_section(world *w, chunk *at, uint32_t kind, int index, event_batch *batch) {
    wick_event event = {.kind = WICK_EVENT_LIGHT,
                        .detail = kind,
                        .x = at->x,
                        .y = w->extent.min_section - 1 + index,
                        .z = at->z,
                        .value = *digest_of(at, index, kind)};
    if (!digest_is_level(event.value)) {
        uint8_t *array = batch_alloc(batch, WICK_LIGHT_BYTES);
        if (!array)
            return false;
        live_of_engine(w->engine)->planes->pack(light_of(at)->cache->light[kind][index], array);
        event.value = WICK_LEVEL_MIXED;
        event.data = array;
        event.data_bytes = WICK_LIGHT_BYTES;
    }
    batch_add(batch, &event);
    section_set_remove(&light_of(at)->unpolled[kind], index);
    live_of(w)->counters.emitted++;
    return true;
}

bool pending_emit(void *context, event_node *marker, event_batch *batch) {
    world *w = context;
    chunk *at = CONTAINER_OF(marker, chunk, pending_events);
    chunk_light *state = light_of(at);
    if (state->stale)
        batch_add(batch, &(wick_event){.kind = WICK_EVENT_LIGHT_STALE, .x = at->x, .z = at->z});
    state->stale = false;
    for (uint32_t kind = 0; kind < 2; kind++) {
        while (!section_set_empty(&state->unpolled[kind])) {
            if (batch_full(batch))
                return true;
            if (!emit_section(w, at, kind, section_set_next(&state->unpolled[kind], 0), batch))
                return false;
        }
    }
    if (state->lit_pending && batch_full(batch))
        return true;
    at->pins++;
    list_remove(&marker->link);
    if (state->lit_pending)
        batch_add(batch, &(wick_event){.kind = WICK_EVENT_CHUNK_LIT,
                                       .x = at->x,
                                       .z = at->z,
                                       .value = chunk_flags(w, at)});
    state->lit_pending = false;
    cache_update_lru(w, at);
    world_unpin_chunk(w, at);
    return true;
}
