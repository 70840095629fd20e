// A viewer's bytes: the runs of the bulletin that reach it, joined where they touch and cut around
// its holes. Both come in rising order, so one pass does it. For kernel sources alone.

#ifndef WICK_LAYERS_SPANS_H
#define WICK_LAYERS_SPANS_H

#include "base/vector.h"
#include "layers/serving.h"

// While it lasts, it stands in for the length of the lane's `spans`. What is not inlined takes it
// by value, which leaves it in registers.
typedef struct cutter {
    const uint8_t *bytes; // the bulletin's
    wick_span *next, *limit;
    // The viewer's.
    wick_span *first;
    const keyed *hole; // each is an offset and a length
    size_t hole_count;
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

static inline void settle_spans(writer *spans, const wick_span *end) {
    spans->length = end ? (size_t)((const uint8_t *)end - spans->bytes) : 0;
}

// Without memory the room stays as it was.
NEVER_INLINE cutter make_room(cutter cut, writer *spans, size_t count) {
    const size_t own = cut.next ? (size_t)(cut.next - cut.first) : 0;
    settle_spans(spans, cut.next);
    wick_span *room = (wick_span *)write_span(spans, count * sizeof *room);
    if (room) {
        cut.first = room - own;
        cut.next = room;
        cut.limit = (wick_span *)spans->bytes + spans->capacity / sizeof *room;
    }
    return cut;
}

ALWAYS_INLINE bool has_room(const cutter *cut, size_t count) {
    return cut->next && (size_t)(cut->limit - cut->next) >= count;
}

// No two of the runs touch, and they are padded.
ALWAYS_INLINE void add_runs(cutter *cut, writer *spans, const grid_run *runs, grid_found found) {
    if (found.count == 0)
        return;
    const size_t most = found.count + cut->hole_count + RUN_BLOCK;
    if (__builtin_expect(!has_room(cut, most), false)) {
        *cut = make_room(*cut, spans, most);
        if (!has_room(cut, most))
            return;
    }
    wick_span *next = cut->next;
    const grid_run *end = runs + found.count;
    const uint32_t end_byte = end[-1].first + end[-1].length;
    cut->byte_count += found.length;
    if (next > cut->first &&
        (const uint8_t *)next[-1].bytes + next[-1].length == cut->bytes + runs->first)
        next[-1].length += runs++->length;
    for (; cut->hole_count > 0 && cut->hole->key < end_byte; cut->hole++, cut->hole_count--) {
        const size_t count = widen_up_to(next, runs, (uint32_t)cut->hole->key, cut->bytes);
        next += count;
        runs += count;
        if (next > cut->first)
            next = cut_last(cut, next, *cut->hole);
    }
    cut->next = next + (end - runs);
    do {
        widen_block(next, runs, cut->bytes);
        next += RUN_BLOCK;
        runs += RUN_BLOCK;
    } while (runs < end);
}

NEVER_INLINE cutter add_run(cutter cut, writer *spans, grid_run run) {
    grid_run padded[1 + RUN_BLOCK] = {run};
    pad_runs(padded + 1);
    add_runs(&cut, spans, padded, (grid_found){1, run.length});
    return cut;
}

static inline bool within(const viewer *who, sphere around) {
    const double dx = who->x - around.x, dy = who->y - around.y, dz = who->z - around.z;
    return dx * dx + dy * dy + dz * dz <= around.radius * around.radius;
}

NEVER_INLINE cutter add_spheres(cutter cut, const serving *work, const viewer *who,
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
                cut = add_run(cut, &work->lane->spans,
                              (grid_run){work->news->offsets[posted->message],
                                         crowd->outbox.messages[posted->message].length});
    }
    return cut;
}

ALWAYS_INLINE void add_chunks(cutter *cut, serving *work, const chunk_view *view, const layer *of) {
    recent_search *last = &work->recent[of->number % RECENT_SEARCHES];
    // Views with the same `reach` have one shape and distance.
    if (!spot_equal(last->middle, view->middle) || last->of != of || last->reach != view->reach) {
        last->of = of;
        last->middle = view->middle;
        last->reach = view->reach;
        last->found = PER_CPU(grid_search)(&work->crowd->message_grid, layer_sheet(of, SHEET_CHUNK),
                                           view, last->runs);
        pad_runs(last->runs + last->found.count);
    }
    add_runs(cut, &work->lane->spans, last->runs, last->found);
}

// Adds those of the viewer's exceptions and of its own entity to the lane's, and takes them all.
NEVER_INLINE const keyed *take_holes(const serving *work, const viewer *who, size_t *count) {
    const outbox *box = &work->crowd->outbox;
    for (uint32_t i = chain_latest(box, who->excepted); i != CHAIN_END;
         i = box->messages[i].earlier_excepted)
        add_keyed(&work->lane->holes, hole_of(work, i));
    const uint64_t id = who->sights[NOW].own_entity;
    const entity *own = id ? map_get(&work->crowd->entities, id) : NULL;
    if (own)
        add_holes_of_entity(work, own);
    return take_sorted(&work->lane->holes, count);
}

// A viewer who has a hole at all mostly has just one, which goes into `only`.
ALWAYS_INLINE void find_holes(cutter *cut, const serving *work, const viewer *who, keyed *only) {
    const outbox *box = &work->crowd->outbox;
    const uint32_t latest = chain_latest(box, who->excepted);
    cut->hole = only;
    cut->hole_count = latest != CHAIN_END;
    if (work->lane->holes.length > 0 || who->sights[NOW].own_entity ||
        (latest != CHAIN_END && box->messages[latest].earlier_excepted != CHAIN_END)) {
        size_t count;
        cut->hole = take_holes(work, who, &count);
        cut->hole_count = count;
    } else if (latest != CHAIN_END) {
        *only = hole_of(work, latest);
    }
}

// Writes the viewer's spans after those of the last, and uses up the lane's holes.
ALWAYS_INLINE void serve_spans(cutter *cut, serving *work, const viewer *who) {
    const sight *seen = &who->sights[NOW];
    find_holes(cut, work, who, &work->only_hole);
    cut->first = cut->next;
    cut->byte_count = 0;
    for (size_t i = 0; i < seen->layer_count; i++) {
        const layer *of = seen->layers[i];
        if (of->has_messages[SHEET_ALL])
            *cut = add_run(*cut, &work->lane->spans, of->to_all);
        if (of->has_messages[SHEET_CHUNK])
            add_chunks(cut, work, &seen->view, of);
        if (of->has_messages[SHEET_RADIUS])
            *cut = add_spheres(*cut, work, who, of);
    }
}

#endif
