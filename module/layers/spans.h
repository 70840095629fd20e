// A viewer's bytes: the runs of the bulletin that reach it, joined where they touch and cut around
// its holes. Both come in rising order, so one pass does it.
// For kernel sources alone.

#ifndef WICK_LAYERS_SPANS_H
#define WICK_LAYERS_SPANS_H

#include "base/vector.h"
#include "layers/serving.h"

typedef struct cutter {
    const uint8_t *bytes; // the bulletin's
    writer *spans;
    size_t own_spans; // where this viewer's begin in it
    const keyed *hole, *holes_end;
    uint64_t byte_count;
} cutter;

typedef uint32_t run_pair __attribute__((vector_size(2 * sizeof(grid_run))));
typedef uint64_t span_pair __attribute__((vector_size(2 * sizeof(wick_span))));

ALWAYS_INLINE void widen_block(wick_span *to, const grid_run *runs, const uint8_t *bytes) {
    const span_pair base = {(uintptr_t)bytes, 0, (uintptr_t)bytes, 0};
#pragma GCC unroll 8
    for (size_t i = 0; i < RUN_BLOCK; i += 2) {
        run_pair narrow;
        memcpy(&narrow, runs + i, sizeof narrow);
#ifdef KERNEL_AVX2 // where gcc would widen each half apart
        const span_pair wide = base + (span_pair)_mm256_cvtepu32_epi64((__m128i)narrow);
#else
        const span_pair wide = base + __builtin_convertvector(narrow, span_pair);
#endif
        memcpy(to + i, &wide, sizeof wide);
    }
}

// Makes spans of the runs that start at `offset` or before it, and returns their number.
ALWAYS_INLINE size_t widen_up_to(wick_span *to, const grid_run *runs, uint32_t offset,
                                 const uint8_t *bytes) {
    const grid_run *block = runs;
    for (;; block += RUN_BLOCK, to += RUN_BLOCK) {
        widen_block(to, block, bytes);
        if (block[RUN_BLOCK - 1].first > offset)
            break;
    }
    size_t count = (size_t)(block - runs);
#pragma GCC unroll 8
    for (size_t i = 0; i < RUN_BLOCK - 1; i++)
        count += block[i].first <= offset;
    return count;
}

// The padding starts after every offset.
ALWAYS_INLINE void pad_runs(grid_run *end) {
    for (size_t i = 0; i < RUN_BLOCK; i += sizeof(vec) / sizeof *end)
        vec_store(end + i, vec_ones());
}

// Cuts the hole out of the span before `next`, if it lies there.
ALWAYS_INLINE wick_span *cut_last(cutter *cut, wick_span *next, keyed hole) {
    const wick_span last = next[-1];
    const uint64_t before = (uint64_t)(cut->bytes + hole.key - (const uint8_t *)last.bytes);
    if (before >= last.length)
        return next;
    const uint64_t after = last.length - before - hole.index;
    cut->byte_count -= hole.index;
    next[-1].length = before;
    next -= before == 0;
    *next = (wick_span){cut->bytes + hole.key + hole.index, after};
    return next + (after != 0);
}

// No two of the runs touch, and they are padded.
ALWAYS_INLINE void add_runs(cutter *cut, const grid_run *runs, grid_found found) {
    const size_t most = found.count + (size_t)(cut->holes_end - cut->hole) + RUN_BLOCK;
    wick_span *next = found.count ? (wick_span *)write_room(cut->spans, most * sizeof *next) : NULL;
    if (!next)
        return;
    const wick_span *own = (const wick_span *)(cut->spans->bytes + cut->own_spans);
    const grid_run *end = runs + found.count;
    const uint32_t last_byte = end[-1].first + end[-1].length - 1;
    cut->byte_count += found.length;
    if (next > own && (const uint8_t *)next[-1].bytes + next[-1].length == cut->bytes + runs->first)
        next[-1].length += runs++->length;
    for (; cut->hole != cut->holes_end && cut->hole->key <= last_byte; cut->hole++) {
        const size_t count = widen_up_to(next, runs, (uint32_t)cut->hole->key, cut->bytes);
        next += count;
        runs += count;
        if (next > own)
            next = cut_last(cut, next, *cut->hole);
    }
    const size_t left = (size_t)(end - runs);
    widen_block(next, runs, cut->bytes);
    for (size_t done = RUN_BLOCK; done < left; done += RUN_BLOCK)
        widen_block(next + done, runs + done, cut->bytes);
    next += left;
    cut->spans->length = (size_t)((uint8_t *)next - cut->spans->bytes);
}

static inline cutter add_run(cutter cut, grid_run run) {
    grid_run padded[1 + RUN_BLOCK] = {run};
    pad_runs(padded + 1);
    add_runs(&cut, padded, (grid_found){1, run.length});
    return cut;
}

static inline bool within(const viewer *who, sphere around) {
    const double dx = who->x - around.x, dy = who->y - around.y, dz = who->z - around.z;
    return dx * dx + dy * dy + dz * dz <= around.radius * around.radius;
}

static inline cutter add_spheres(cutter cut, const serving *work, const viewer *who,
                                 const layer *of) {
    const audience *crowd = work->crowd;
    const chunk_view near = view_around(&crowd->shapes, who->sights[NOW].view.middle,
                                        WICK_SIGHT_SQUARE, (uint32_t)of->widest_radius / 16 + 1);
    const grid *index = &crowd->sphere_grid;
    grid_run runs[GRID_MAX_RUNS];
    const grid_found found = index->search(index, layer_sheet(of, SHEET_RADIUS), &near, runs);
    for (const grid_run *run = runs; run < runs + found.count; run++) {
        const posted_sphere *first = work->news->spheres + run->first;
        for (const posted_sphere *posted = first; posted < first + run->length; posted++)
            if (within(who, posted->around))
                cut = add_run(cut, (grid_run){work->news->offsets[posted->message],
                                              crowd->outbox.messages[posted->message].length});
    }
    return cut;
}

ALWAYS_INLINE void add_chunks(cutter *cut, serving *work, const chunk_view *view, const layer *of) {
    recent_search *last = &work->recent[of->number % RECENT_SEARCHES];
    // Views with the same `reach` have one shape and distance.
    if (last->of != of || !spot_equal(last->view.middle, view->middle) ||
        last->view.reach != view->reach) {
        const grid *index = &work->crowd->message_grid;
        last->of = of;
        last->view = *view;
        last->found = index->search(index, layer_sheet(of, SHEET_CHUNK), view, last->runs);
        pad_runs(last->runs + last->found.count);
    }
    add_runs(cut, last->runs, last->found);
}

ALWAYS_INLINE void add_own_holes(const serving *work, const viewer *who) {
    const outbox *box = &work->crowd->outbox;
    for (uint32_t i = chain_latest(box, who->excepted); i != CHAIN_END;
         i = box->messages[i].earlier_excepted)
        add_hole(work, i);
    const uint64_t id = who->sights[NOW].own_entity;
    const entity *own = id ? map_get(&work->crowd->entities, id) : NULL;
    if (own)
        add_holes_of_entity(work, own);
}

// Appends the viewer's spans to the lane's, uses up its holes, and returns the number of bytes.
ALWAYS_INLINE uint64_t serve_spans(serving *work, const viewer *who) {
    const sight *seen = &who->sights[NOW];
    add_own_holes(work, who);
    size_t hole_count;
    const keyed *holes = take_sorted(&work->lane->holes, &hole_count);
    cutter cut = {.bytes = work->news->bytes,
                  .spans = &work->lane->spans,
                  .own_spans = work->lane->spans.length,
                  .hole = holes,
                  .holes_end = hole_count ? holes + hole_count : holes};
    for (size_t i = 0; i < seen->layer_count; i++) {
        const layer *of = seen->layers[i];
        if (of->has_messages[SHEET_ALL])
            cut = add_run(cut, of->to_all);
        if (of->has_messages[SHEET_CHUNK])
            add_chunks(&cut, work, &seen->view, of);
        if (of->has_messages[SHEET_RADIUS])
            cut = add_spheres(cut, work, who, of);
    }
    return cut.byte_count;
}

#endif
