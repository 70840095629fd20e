// Serving a stretch of the route. A kernel, for widening runs to spans.

#include "layers/spans.h"

enum { AHEAD = 6 };

// Where the writer's next bytes will go, unless it grows.
static const void *writer_tip(const writer *of) {
    return of->bytes ? of->bytes + of->length : NULL;
}

ALWAYS_INLINE void serve(serving *work, const viewer *who, wick_delivery *out) {
    const lane *into = work->lane;
    const size_t events = into->events.length, spans = into->spans.length;
    out->viewer = who->handle;
    out->tag = who->tag;
    out->events = writer_tip(&into->events);
    out->spans = writer_tip(&into->spans);
    if (who->changed || work->crowd->mover_grid.cell_count > 0)
        serve_changes(work, who);
    out->event_count = (uint32_t)((into->events.length - events) / sizeof(wick_event));
    out->byte_count = serve_spans(work, who);
    out->span_count = (uint32_t)((into->spans.length - spans) / sizeof(wick_span));
}

// For when the lane's arrays have grown, and so moved.
static void point_anew(const lane *filled, wick_delivery *deliveries, const route_stop *route,
                       size_t count) {
    for (size_t i = 0, events = 0, spans = 0; i < count; i++) {
        wick_delivery *next = &deliveries[route[i].number];
        next->events = next->event_count ? (const wick_event *)filled->events.bytes + events : NULL;
        next->spans = next->span_count ? (const wick_span *)filled->spans.bytes + spans : NULL;
        events += next->event_count;
        spans += next->span_count;
    }
}

// The route jumps about in memory. A viewer is fetched first, and later what it points to.
ALWAYS_INLINE void prefetch_ahead(const audience *crowd, const route_stop *route) {
    const viewer *far = route[2 * AHEAD].who, *near = route[AHEAD].who;
    __builtin_prefetch(&far->sights[NOW]);
    __builtin_prefetch(&far->sights[NOW].own_entity);
    __builtin_prefetch(&far->changed);
    __builtin_prefetch(near->sights[NOW].layers);
    __builtin_prefetch(&crowd->deliveries[route[AHEAD].number], 1);
    const uint32_t excepted = chain_latest(&crowd->outbox, near->excepted);
    if (excepted != CHAIN_END)
        __builtin_prefetch(&crowd->outbox.messages[excepted].length);
}

void PER_CPU(serve_route)(serving *work, const route_stop *route, size_t count) {
    const audience *crowd = work->crowd;
    lane *into = work->lane;
    const size_t room = into->events.capacity + into->spans.capacity;
    for (size_t i = 0; i < count; i++) {
        if (i + 2 * AHEAD < count)
            prefetch_ahead(crowd, route + i);
        wick_delivery *out = &crowd->deliveries[route[i].number];
        serve(work, route[i].who, out);
        into->byte_count += out->byte_count;
    }
    if (into->events.capacity + into->spans.capacity != room)
        point_anew(into, crowd->deliveries, route, count);
}
