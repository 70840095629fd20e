// Serving a stretch of the route. A kernel, for widening runs to spans.

#include "layers/spans.h"

enum { AHEAD = 6 };

NEVER_INLINE void serve_events(const serving *work, const viewer *who, wick_delivery *out) {
    const writer *events = &work->lane->events;
    const size_t before = events->length;
    serve_changes(work, who);
    out->event_count = (uint32_t)((events->length - before) / sizeof(wick_event));
    out->events = out->event_count ? (const wick_event *)(events->bytes + before) : NULL;
}

ALWAYS_INLINE void serve(cutter *cut, serving *work, const viewer *who, wick_delivery *out) {
    out->viewer = who->handle;
    out->tag = who->tag;
    out->events = NULL;
    out->event_count = 0;
    if (who->changed || work->crowd->mover_grid.cell_count > 0)
        serve_events(work, who, out);
    serve_spans(cut, work, who);
    out->spans = cut->first;
    out->span_count =
        (uint32_t)(((uintptr_t)cut->next - (uintptr_t)cut->first) / sizeof(wick_span));
    out->byte_count = cut->byte_count;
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
    cutter cut = {.bytes = work->news->bytes};
    for (const route_stop *stop = route, *end = route + count; stop < end; stop++) {
        if (end - stop > 2 * AHEAD)
            prefetch_ahead(crowd, stop);
        serve(&cut, work, stop->who, &crowd->deliveries[stop->number]);
        into->byte_count += cut.byte_count;
    }
    settle_spans(&into->spans, cut.next);
    if (into->events.capacity + into->spans.capacity != room)
        point_anew(into, crowd->deliveries, route, count);
}

const layers_kernels PER_CPU(layers_kernels) = {PER_CPU(grid_build), PER_CPU(serve_route)};
