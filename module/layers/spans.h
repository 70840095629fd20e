// A viewer's bytes: the runs of the message buffer that reach it, joined where they touch and cut
// around its holes. Both come in rising order, so one pass does it. For kernel sources alone.

#ifndef WICK_LAYERS_SPANS_H
#define WICK_LAYERS_SPANS_H

#include "base/vector.h"
#include "layers/shard.h"

// A cursor into the shard's `spans`, whose length is stale until set_span_length. Functions that
// are not inlined take it by value, so that it stays in registers.
typedef struct span_builder {
    const uint8_t *bytes; // the message buffer's
    wick_span *next, *limit;
    // For the current viewer.
    wick_span *first;
    const keyed *hole; // each is an offset and a length
    size_t hole_count;
    uint64_t byte_count;
} span_builder;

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

// Appends a block of sentinel runs that start after every offset.
ALWAYS_INLINE void pad_runs(grid_run *end) {
    for (size_t i = 0; i < RUN_BLOCK; i += sizeof(vec) / sizeof *end)
        vec_store(end + i, vec_ones());
}

// Cuts the hole out of the span before `next`, if it lies there.
ALWAYS_INLINE wick_span *cut_last(span_builder *sb, wick_span *next, keyed hole) {
    const wick_span last = next[-1];
    const uint64_t before = (uint64_t)(sb->bytes + hole.key - (const uint8_t *)last.bytes);
    if (before >= last.length)
        return next;
    const uint64_t after = last.length - before - hole.index;
    sb->byte_count -= hole.index;
    next[-1].length = before;
    next -= before == 0;
    *next = (wick_span){sb->bytes + hole.key + hole.index, after};
    return next + (after != 0);
}

static inline void set_span_length(writer *spans, const wick_span *end) {
    spans->length = end ? (size_t)((const uint8_t *)end - spans->bytes) : 0;
}

// Grows `spans` by `count`. Without memory, the builder has no more room than before.
NEVER_INLINE span_builder make_room(span_builder sb, writer *spans, size_t count) {
    const size_t own = sb.next ? (size_t)(sb.next - sb.first) : 0;
    set_span_length(spans, sb.next);
    wick_span *room = (wick_span *)write_span(spans, count * sizeof *room);
    if (room) {
        sb.first = room - own;
        sb.next = room;
        sb.limit = (wick_span *)spans->bytes + spans->capacity / sizeof *room;
    }
    return sb;
}

ALWAYS_INLINE bool has_room(const span_builder *sb, size_t count) {
    return sb->next && (size_t)(sb->limit - sb->next) >= count;
}

// No two of the runs touch, and they are padded.
ALWAYS_INLINE void add_runs(span_builder *sb, writer *spans, const grid_run *runs,
                            grid_found found) {
    if (found.count == 0)
        return;
    const size_t most = found.count + sb->hole_count + RUN_BLOCK;
    if (__builtin_expect(!has_room(sb, most), false)) {
        *sb = make_room(*sb, spans, most);
        if (!has_room(sb, most))
            return;
    }
    wick_span *next = sb->next;
    const grid_run *end = runs + found.count;
    const uint32_t end_byte = end[-1].first + end[-1].length;
    sb->byte_count += found.length;
    if (next > sb->first &&
        (const uint8_t *)next[-1].bytes + next[-1].length == sb->bytes + runs->first)
        next[-1].length += runs++->length;
    for (; sb->hole_count > 0 && sb->hole->key < end_byte; sb->hole++, sb->hole_count--) {
        const size_t count = widen_up_to(next, runs, (uint32_t)sb->hole->key, sb->bytes);
        next += count;
        runs += count;
        if (next > sb->first)
            next = cut_last(sb, next, *sb->hole);
    }
    sb->next = next + (end - runs);
    do {
        widen_block(next, runs, sb->bytes);
        next += RUN_BLOCK;
        runs += RUN_BLOCK;
    } while (runs < end);
}

NEVER_INLINE span_builder add_run(span_builder sb, writer *spans, grid_run run) {
    grid_run padded[1 + RUN_BLOCK] = {run};
    pad_runs(padded + 1);
    add_runs(&sb, spans, padded, (grid_found){1, run.length});
    return sb;
}

static inline bool within(const viewer *who, sphere around) {
    const double dx = who->x - around.x, dy = who->y - around.y, dz = who->z - around.z;
    return dx * dx + dy * dy + dz * dz <= around.radius * around.radius;
}

// Gathers the messages of a class that reach the viewer. A few are tested sooner than searched for.
static inline void find_spheres(const shard_task *work, const viewer *who, const layer *of,
                                uint32_t size) {
    enum { FEW = 16 };
    const radius_class *these = &of->radii[size];
    grid_run runs[GRID_MAX_RUNS];
    runs[0] = these->all;
    grid_found found = {1, these->all.length};
    if (these->all.length > FEW) {
        const spatial_grid *index = &work->a->sphere_grid;
        const chunk_view near = view_around(work->a->shapes, who->sights[NOW].view.centre,
                                            WICK_SIGHT_SQUARE, these->reach);
        found = index->search(index, radius_bucket(of, size), &near, runs);
    }
    work->shard->spheres_tested += found.length;
    for (const grid_run *run = runs; run < runs + found.count; run++) {
        const radius_message *first = work->buffer->spheres + run->first;
        for (const radius_message *msg = first; msg < first + run->length; msg++)
            if (within(who, msg->around))
                add_keyed(&work->shard->sorting,
                          (keyed){.key = msg->bytes.first, .index = msg->bytes.length});
    }
}

// Each class is found in the buffer's order, so only several together need sorting.
NEVER_INLINE span_builder add_spheres(span_builder sb, const shard_task *work, const viewer *who,
                                      const layer *of) {
    writer *reaching = &work->shard->sorting;
    uint32_t classes = 0;
    for (uint32_t size = 0; size < RADIUS_CLASSES; size++) {
        const size_t before = reaching->length;
        if (of->radii[size].all.length > 0)
            find_spheres(work, who, of, size);
        classes += reaching->length > before;
    }
    size_t count = reaching->length / sizeof(keyed);
    const keyed *found = classes > 1 ? take_sorted(reaching, &count) : (keyed *)reaching->bytes;
    reaching->length = 0;
    for (size_t i = 0; i < count; i++)
        sb = add_run(sb, &work->shard->spans,
                     (grid_run){(uint32_t)found[i].key, (uint32_t)found[i].index});
    return sb;
}

ALWAYS_INLINE void add_chunks(span_builder *sb, shard_task *work, const chunk_view *view,
                              const layer *of) {
    recent_search *last = &work->recent[of->number % RECENT_SEARCHES];
    // Views with the same `reach` have one shape and distance.
    if (!chunk_xz_equal(last->centre, view->centre) || last->of != of ||
        last->reach != view->reach) {
        last->of = of;
        last->centre = view->centre;
        last->reach = view->reach;
        last->found = PER_CPU(grid_search)(&work->a->message_grid, layer_bucket(of, BUCKET_CHUNK),
                                           view, last->runs);
        pad_runs(last->runs + last->found.count);
    }
    add_runs(sb, &work->shard->spans, last->runs, last->found);
}

// Adds the holes for messages that except the viewer or concern its own entity, and sorts them all.
NEVER_INLINE const keyed *take_holes(const shard_task *work, const viewer *who, size_t *count) {
    const outbox *box = &work->a->outbox;
    for (uint32_t i = chain_latest(box, who->excepted); i != CHAIN_END;
         i = box->messages[i].earlier_excepted)
        add_keyed(&work->shard->holes, hole_of(work, i));
    const uint64_t id = who->sights[NOW].own_entity;
    const entity *own = id ? map_get(&work->a->entities, id) : NULL;
    if (own)
        add_holes_of_entity(work, own);
    return take_sorted(&work->shard->holes, count);
}

// A viewer who has a hole at all mostly has just one, which goes into `only`.
ALWAYS_INLINE void find_holes(span_builder *sb, const shard_task *work, const viewer *who,
                              keyed *only) {
    const outbox *box = &work->a->outbox;
    const uint32_t latest = chain_latest(box, who->excepted);
    sb->hole = only;
    sb->hole_count = latest != CHAIN_END;
    if (work->shard->holes.length > 0 || who->sights[NOW].own_entity ||
        (latest != CHAIN_END && box->messages[latest].earlier_excepted != CHAIN_END)) {
        size_t count;
        sb->hole = take_holes(work, who, &count);
        sb->hole_count = count;
    } else if (latest != CHAIN_END) {
        *only = hole_of(work, latest);
    }
}

// Writes the viewer's spans after those of the last, and uses up the shard's holes.
ALWAYS_INLINE void serve_spans(span_builder *sb, shard_task *work, const viewer *who) {
    const viewer_sight *seen = &who->sights[NOW];
    find_holes(sb, work, who, &work->only_hole);
    sb->first = sb->next;
    sb->byte_count = 0;
    for (size_t i = 0; i < seen->layer_count; i++) {
        const layer *of = seen->layers[i];
        if (of->has_messages[BUCKET_ALL])
            *sb = add_run(*sb, &work->shard->spans, of->to_all);
        if (of->has_messages[BUCKET_CHUNK])
            add_chunks(sb, work, &seen->view, of);
        if (of->has_messages[BUCKET_RADIUS])
            *sb = add_spheres(*sb, work, who, of);
    }
}

#endif
