// Serving one viewer. It writes only to its lane, so that lanes can run at once. A refusal of
// memory shows as a failed writer of the lane.

#ifndef WICK_LAYERS_SERVING_H
#define WICK_LAYERS_SERVING_H

#include "layers/bulletin.h"
#include "layers/outbox.h"
#include "layers/sort.h"

// Runs become spans this many at a time, whatever their number, as a loop's end is hard to predict.
// Both arrays have that much to spare.
enum { RUN_BLOCK = 8 };
enum { RECENT_SEARCHES = 4 };

// A crowd has many viewers to a chunk. They are served in turn, and share one search of a layer.
typedef struct recent_search {
    const layer *of;
    chunk_spot middle;
    const uint8_t *reach;
    grid_found found;
    grid_run runs[GRID_MAX_RUNS + RUN_BLOCK];
} recent_search;

typedef struct serving {
    const audience *crowd;
    const bulletin *news;
    entity *const *movers;
    lane *lane;
    keyed only_hole;
    recent_search recent[RECENT_SEARCHES];
} serving;

// Fills the deliveries of `count` viewers of the route, and the lane that they point into.
typedef void lane_server(serving *work, const route_stop *route, size_t count);
lane_server PER_CPU(serve_route);

typedef struct layers_kernels {
    grid_builder *grid_build;
    lane_server *serve_route;
} layers_kernels;

// Appends the viewer's events to the lane's, and the messages of what spawns to its holes.
void serve_changes(const serving *work, const viewer *who);

static inline void add_keyed(writer *items, keyed item) {
    write_bytes(items, &item, sizeof item);
}

static inline keyed hole_of(const serving *work, uint32_t number) {
    return (keyed){.key = work->news->offsets[number],
                   .index = work->crowd->outbox.messages[number].length};
}

static inline void add_holes_of_entity(const serving *work, const entity *what) {
    const outbox *box = &work->crowd->outbox;
    for (uint32_t i = chain_latest(box, what->messages); i != CHAIN_END;
         i = box->messages[i].earlier_of_entity)
        add_keyed(&work->lane->holes, hole_of(work, i));
}

// Sorts what add_keyed has gathered, and empties the writer. The result lasts until its next use.
static inline const keyed *take_sorted(writer *items, size_t *count) {
    *count = items->length / sizeof(keyed);
    if (*count > 1 && !write_span(items, items->length))
        *count = 0;
    items->length = 0;
    keyed *gathered = (keyed *)items->bytes;
    return *count > 1 ? sort_keyed(gathered, gathered + *count, *count) : gathered;
}

#endif
