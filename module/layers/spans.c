// A viewer's bytes: the runs of the bulletin that reach it, joined where they touch and cut around
// its holes. Both come in rising order, so one pass does it.

#include "layers/outbox.h"
#include "layers/serving.h"

// Where the next span goes. Passed by value, it stays in registers.
typedef struct pen {
    wick_span *next;
    uint64_t last_end; // of the last span, or UINT64_MAX before the first
    uint64_t byte_count;
} pen;

typedef struct cutter {
    const bulletin *news;
    writer *spans;
    const keyed *holes;
    size_t holes_left;
    pen at;
} cutter;

static uint32_t next_hole(const cutter *cut) {
    return cut->holes_left ? cut->news->offsets[cut->holes->key] : UINT32_MAX;
}

// Writes a range that is not empty, or adds it to the span before.
ALWAYS_INLINE pen join(pen at, const uint8_t *bytes, uint64_t first, uint64_t end) {
    if (first == at.last_end)
        at.next[-1].length += end - first;
    else
        *at.next++ = (wick_span){bytes + first, end - first};
    return (pen){at.next, end, at.byte_count + end - first};
}

// Uses up the holes that lie before `end`.
ALWAYS_INLINE pen join_around_holes(cutter *cut, pen at, uint32_t first, uint32_t end) {
    for (uint32_t hole; (hole = next_hole(cut)) < end; cut->holes++, cut->holes_left--) {
        if (hole > first)
            at = join(at, cut->news->bytes, first, hole);
        if (hole >= first)
            first = cut->news->offsets[cut->holes->key + 1];
    }
    return first < end ? join(at, cut->news->bytes, first, end) : at;
}

// Takes the runs, whose ends index `offsets`.
static void add_runs(cutter *cut, const grid_run *runs, size_t count, const uint32_t *offsets) {
    pen at = cut->at;
    at.next = (wick_span *)write_room(cut->spans, (count + cut->holes_left) * sizeof *at.next);
    if (!at.next)
        return;
    const uint8_t *bytes = cut->news->bytes;
    uint32_t hole = next_hole(cut);
    for (const grid_run *run = runs; run < runs + count; run++) {
        const uint32_t first = offsets[run->first], end = offsets[run->end];
        if (__builtin_expect(end <= hole, true)) {
            at = join(at, bytes, first, end);
        } else {
            at = join_around_holes(cut, at, first, end);
            hole = next_hole(cut);
        }
    }
    cut->spans->length = (size_t)((uint8_t *)at.next - cut->spans->bytes);
    cut->at = at;
}

static bool within(const viewer *who, sphere around) {
    const double dx = who->x - around.x, dy = who->y - around.y, dz = who->z - around.z;
    return dx * dx + dy * dy + dz * dz <= around.radius * around.radius;
}

static void add_spheres(cutter *cut, const audience *crowd, const viewer *who, const layer *of) {
    const grid *index = &crowd->message_grid;
    const chunk_view near = view_around(&crowd->shapes, who->sights[NOW].view.middle,
                                        WICK_SIGHT_SQUARE, (uint32_t)of->widest_radius / 16 + 1);
    grid_run runs[GRID_MAX_RUNS];
    const size_t count = index->search(index, of->number * SHEETS + SHEET_RADIUS, &near, runs);
    for (const grid_run *run = runs; run < runs + count; run++) {
        for (uint32_t i = index->first_item[run->first]; i < index->first_item[run->end]; i++) {
            const message *sent = &crowd->outbox.messages[index->items[i].source];
            if (within(who, message_sphere(&crowd->outbox, sent)))
                add_runs(cut, &(grid_run){i, i + 1}, 1, cut->news->offsets);
        }
    }
}

static void add_layer(cutter *cut, const audience *crowd, const viewer *who, const layer *of) {
    if (of->messages[SHEET_ALL].end)
        add_runs(cut, &of->messages[SHEET_ALL], 1, cut->news->offsets);
    if (of->messages[SHEET_CHUNK].end) {
        const grid *index = &crowd->message_grid;
        grid_run runs[GRID_MAX_RUNS];
        const size_t count =
            index->search(index, of->number * SHEETS + SHEET_CHUNK, &who->sights[NOW].view, runs);
        add_runs(cut, runs, count, cut->news->cell_offsets);
    }
    if (of->messages[SHEET_RADIUS].end)
        add_spheres(cut, crowd, who, of);
}

uint64_t serve_spans(const serving *work, const viewer *who) {
    const sight *seen = &who->sights[NOW];
    add_holes(work, who->excepted, work->news->next_excepted);
    const entity *own = seen->own_entity ? map_get(&work->crowd->entities, seen->own_entity) : NULL;
    if (own)
        add_holes(work, own->messages, work->news->next_of_entity);
    cutter cut = {.news = work->news, .spans = &work->lane->spans, .at.last_end = UINT64_MAX};
    cut.holes = take_sorted(&work->lane->holes, &cut.holes_left);
    for (size_t i = 0; i < seen->layer_count; i++)
        add_layer(&cut, work->crowd, who, seen->layers[i]);
    return cut.at.byte_count;
}
