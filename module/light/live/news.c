#include "light/live/news.h"

#include "light/live/cache.h"
#include "light/live/lamps.h"

void news_of_chunk(world *w, chunk *at) {
    if (record_of(at)->chunk_untold)
        return;
    record_of(at)->chunk_untold = true;
    events_mark(&w->events, &at->pending_events);
    cache_review(w, at);
}

void news_of_section(world *w, chunk *at, uint32_t kind, int index, uint64_t digest) {
    if (*digest_of(at, index, kind) == digest)
        return;
    record *r = record_of(at);
    uint64_t *told = &r->cache->told[index * 2 + kind];
    if (!section_set_has(&r->untold[kind], index))
        *told = *digest_of(at, index, kind);
    *digest_of(at, index, kind) = digest;
    if (digest == *told)
        section_set_remove(&r->untold[kind], index);
    else
        section_set_add(&r->untold[kind], index);
    section_set_add(&r->unsent[kind], index);
    news_of_chunk(w, at);
}

wick_status news_of_stale_around(world *w, chunk *at, wick_error *error) {
#pragma GCC unroll 9
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        if (chunk_loaded(at->neighbours[i]) || chunk_side_excluded(w, at, i))
            continue;
        chunk *next = world_pin_chunk(w, at->x + i % 3 - 1, at->z + i / 3 - 1);
        if (!next)
            return fail_memory(error);
        record_of(next)->stale = true;
        events_mark(&w->events, &next->pending_events);
        world_unpin_chunk(w, next);
    }
    return WICK_OK;
}

void news_abandon(world *w, chunk *at) {
    record *r = record_of(at);
    for (uint32_t kind = 0; kind < 2; kind++) {
        SECTIONS_EACH (index, &r->untold[kind])
            *digest_of(at, index, kind) = r->cache->told[index * 2 + kind];
        r->untold[kind] = (section_set){0};
    }
    r->chunk_untold = false;
    if (!r->stale)
        list_remove(&at->pending_events.link);
    cache_drop_light(w, at);
    cache_review(w, at);
}

uint32_t chunk_flags(const world *w, const chunk *at) {
    if (!chunk_loaded(at))
        return 0;
    const record *r = record_of(at);
    const bool settled = chunk_settled(w, at);
    const bool storable =
        r->complete && settled && !list_linked(&at->pending_events.link) && !lamps_reach(w, at);
    return WICK_CHUNK_LOADED | (r->lit ? WICK_CHUNK_LIT : 0) |
           (r->complete ? WICK_CHUNK_COMPLETE : 0) | (settled ? WICK_CHUNK_SETTLED : 0) |
           (storable ? WICK_CHUNK_STORABLE : 0);
}

static bool tell_section(world *w, chunk *at, uint32_t kind, int index, event_batch *batch) {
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
        live_of_engine(w->engine)->glows->pack(record_of(at)->cache->light[kind][index], array);
        event.value = WICK_LEVEL_MIXED;
        event.data = array;
        event.data_bytes = WICK_LIGHT_BYTES;
    }
    batch_add(batch, &event);
    section_set_remove(&record_of(at)->untold[kind], index);
    live_of(w)->counters.told++;
    return true;
}

bool news_tell(void *context, event_node *marker, event_batch *batch) {
    world *w = context;
    chunk *at = CONTAINER_OF(marker, chunk, pending_events);
    record *r = record_of(at);
    if (r->stale)
        batch_add(batch, &(wick_event){.kind = WICK_EVENT_LIGHT_STALE, .x = at->x, .z = at->z});
    r->stale = false;
    for (uint32_t kind = 0; kind < 2; kind++) {
        while (!section_set_empty(&r->untold[kind])) {
            if (batch_full(batch))
                return true;
            if (!tell_section(w, at, kind, section_set_next(&r->untold[kind], 0), batch))
                return false;
        }
    }
    if (r->chunk_untold && batch_full(batch))
        return true;
    at->pins++;
    list_remove(&marker->link);
    if (r->chunk_untold)
        batch_add(batch, &(wick_event){.kind = WICK_EVENT_CHUNK_LIT,
                                       .x = at->x,
                                       .z = at->z,
                                       .value = chunk_flags(w, at)});
    r->chunk_untold = false;
    cache_review(w, at);
    world_unpin_chunk(w, at);
    return true;
}
