// Serving one viewer. It writes only to its lane, so that lanes can run at once. A refusal of
// memory shows as a failed writer of the lane.

#ifndef WICK_LAYERS_SERVING_H
#define WICK_LAYERS_SERVING_H

#include "layers/bulletin.h"
#include "layers/sort.h"

typedef struct serving {
    const audience *crowd;
    const bulletin *news;
    entity *const *movers;
    lane *lane;
} serving;

// Appends the viewer's events to the lane's, and the messages of what spawns to its holes.
void serve_changes(const serving *work, const viewer *who);
// Appends the viewer's spans to the lane's, uses up its holes, and returns the number of bytes.
uint64_t serve_spans(const serving *work, const viewer *who);

static inline void add_keyed(writer *items, keyed item) {
    write_bytes(items, &item, sizeof item);
}

static inline void add_holes(const serving *work, chain messages, const uint32_t *next) {
    for (uint32_t i = chain_first(work->crowd, messages); i != CHAIN_END; i = next[i])
        add_keyed(&work->lane->holes, (keyed){.key = i});
}

// Sorts what add_keyed has gathered, and empties the writer. The result lasts until its next use.
static inline const keyed *take_sorted(writer *items, size_t *count) {
    *count = items->length / sizeof(keyed);
    if (*count > 1 && !write_room(items, items->length))
        *count = 0;
    items->length = 0;
    keyed *gathered = (keyed *)items->bytes;
    return *count > 1 ? sort_keyed(gathered, gathered + *count, *count) : gathered;
}

#endif
