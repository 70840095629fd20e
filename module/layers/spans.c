// A viewer's bytes: the runs of the bulletin that reach it, joined where they touch and cut around
// its holes. Both come in rising order, so one pass does it.

#include "layers/outbox.h"
#include "layers/serving.h"

typedef struct cutter {
    const bulletin *news;
    writer *spans;
    const keyed *holes;
    size_t holes_left;
    uint32_t last_end; // of the last span, or CHAIN_END before the first
    uint64_t byte_count;
} cutter;

static uint32_t next_hole(const cutter *cut) {
    return cut->holes_left ? cut->news->offsets[cut->holes->key] : UINT32_MAX;
}

// Writes a range that is not empty at `next`, or adds it to the span before.
static inline wick_span *join(cutter *cut, wick_span *next, uint32_t first, uint32_t end) {
    if (first == cut->last_end)
        next[-1].length += end - first;
    else
        *next++ = (wick_span){cut->news->bytes + first, end - first};
    cut->last_end = end;
    cut->byte_count += end - first;
    return next;
}

// Takes the runs, whose ends index `offsets`.
static void add_runs(cutter *shared, const grid_run *runs, size_t count, const uint32_t *offsets) {
    cutter cut = *shared; // a copy stays in registers
    const size_t most = count + cut.holes_left;
    wick_span *next = (wick_span *)write_room(cut.spans, most * sizeof *next);
    if (!next)
        return;
    uint32_t hole = next_hole(&cut);
    for (size_t i = 0; i < count; i++) {
        uint32_t first = offsets[runs[i].first];
        const uint32_t end = offsets[runs[i].end];
        for (; hole < end; cut.holes++, cut.holes_left--, hole = next_hole(&cut)) {
            if (hole > first)
                next = join(&cut, next, first, hole);
            if (hole >= first)
                first = cut.news->offsets[cut.holes->key + 1];
        }
        if (first < end)
            next = join(&cut, next, first, end);
    }
    cut.spans->length = (size_t)((uint8_t *)next - cut.spans->bytes);
    *shared = cut;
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
    cutter cut = {.news = work->news, .spans = &work->lane->spans, .last_end = CHAIN_END};
    cut.holes = take_sorted(&work->lane->holes, &cut.holes_left);
    for (size_t i = 0; i < seen->layer_count; i++)
        add_layer(&cut, work->crowd, who, seen->layers[i]);
    return cut.byte_count;
}
