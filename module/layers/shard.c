// Serves one shard's viewers. It is compiled for each CPU level, to make spans with SIMD.

#include "layers/spans.h"

enum { AHEAD = 6 };

NEVER_INLINE void serve_events(const shard_task *work, const viewer *who, wick_delivery *out) {
    const writer *events = &work->shard->events;
    const size_t before = events->length;
    serve_changes(work, who);
    out->event_count = (uint32_t)((events->length - before) / sizeof(wick_event));
    out->events = out->event_count ? (const wick_event *)(events->bytes + before) : NULL;
}

ALWAYS_INLINE void serve(span_builder *sb, shard_task *work, const viewer *who,
                         wick_delivery *out) {
    out->viewer = who->handle;
    out->tag = who->tag;
    out->events = NULL;
    out->event_count = 0;
    if (who->changed || work->a->mover_grid.cell_count > 0)
        serve_events(work, who, out);
    serve_spans(sb, work, who);
    out->spans = sb->first;
    out->span_count = (uint32_t)(((uintptr_t)sb->next - (uintptr_t)sb->first) / sizeof(wick_span));
    out->byte_count = sb->byte_count;
}

// Points the deliveries at the shard's arrays again, after those were reallocated.
static void repoint(const shard *filled, wick_delivery *deliveries, const viewer_ref *order,
                    size_t count) {
    for (size_t i = 0, events = 0, spans = 0; i < count; i++) {
        wick_delivery *next = &deliveries[order[i].number];
        next->events = next->event_count ? (const wick_event *)filled->events.bytes + events : NULL;
        next->spans = next->span_count ? (const wick_span *)filled->spans.bytes + spans : NULL;
        events += next->event_count;
        spans += next->span_count;
    }
}

// Viewers in spatial order are scattered in memory. Prefetches one, and later what it points to.
ALWAYS_INLINE void prefetch_ahead(const audience *a, const viewer_ref *order) {
    const viewer *far = order[2 * AHEAD].who, *near = order[AHEAD].who;
    __builtin_prefetch(&far->sights[NOW].layers);
    __builtin_prefetch(&far->sights[NOW].own_entity);
    __builtin_prefetch(&far->changed);
    __builtin_prefetch(&a->deliveries[order[AHEAD].number], 1);
    const uint32_t excepted = chain_latest(&a->outbox, near->excepted);
    if (excepted != CHAIN_END)
        __builtin_prefetch(&a->outbox.messages[excepted].length);
}

void PER_CPU(serve_viewers)(shard_task *work, const viewer_ref *order, size_t count) {
    const audience *a = work->a;
    shard *into = work->shard;
    const size_t room = into->events.capacity + into->spans.capacity;
    span_builder sb = {.bytes = work->buffer->bytes};
    for (const viewer_ref *ref = order, *end = order + count; ref < end; ref++) {
        if (end - ref > 2 * AHEAD)
            prefetch_ahead(a, ref);
        serve(&sb, work, ref->who, &a->deliveries[ref->number]);
        into->byte_count += sb.byte_count;
    }
    set_span_length(&into->spans, sb.next);
    if (into->events.capacity + into->spans.capacity != room)
        repoint(into, a->deliveries, order, count);
}

const layers_kernels PER_CPU(layers_kernels) = {PER_CPU(grid_build), PER_CPU(serve_viewers)};
