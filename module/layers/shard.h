// Serving viewers: making their events and spans. A task writes only to its own shard, so shards
// can run in parallel. Running out of memory shows as a failed writer in the shard.

#ifndef WICK_LAYERS_SHARD_H
#define WICK_LAYERS_SHARD_H

#include "layers/message_buffer.h"
#include "layers/outbox.h"
#include "layers/sort.h"

// Runs become spans in blocks of this many, as the end of an exact loop is hard to predict. Both
// arrays are padded by one block.
enum { RUN_BLOCK = 8 };
enum { RECENT_SEARCHES = 4 };

// Viewers in the same chunk are served consecutively, and share one search of a layer.
typedef struct recent_search {
    const layer *of;
    chunk_xz centre;
    const uint8_t *reach;
    grid_found found;
    grid_run runs[GRID_MAX_RUNS + RUN_BLOCK];
} recent_search;

typedef struct shard_task {
    const audience *a;
    const message_buffer *buffer;
    entity *const *movers;
    shard *shard;
    keyed only_hole;
    recent_search recent[RECENT_SEARCHES];
} shard_task;

// Fills the deliveries of `count` viewers, and the shard that they point into.
typedef void shard_kernel(shard_task *work, const viewer_ref *order, size_t count);
shard_kernel PER_CPU(serve_viewers);

typedef struct layers_kernels {
    grid_builder *grid_build;
    shard_kernel *serve_viewers;
} layers_kernels;

// Appends the viewer's events to the shard's, and the messages of what spawns to its holes.
void serve_changes(const shard_task *work, const viewer *who);

static inline void add_keyed(writer *items, keyed item) {
    write_bytes(items, &item, sizeof item);
}

static inline keyed hole_of(const shard_task *work, uint32_t number) {
    return (keyed){.key = work->buffer->offsets[number],
                   .index = work->a->outbox.messages[number].length};
}

static inline void add_holes_of_entity(const shard_task *work, const entity *what) {
    const outbox *box = &work->a->outbox;
    for (uint32_t i = chain_latest(box, what->messages); i != CHAIN_END;
         i = box->messages[i].earlier_of_entity)
        add_keyed(&work->shard->holes, hole_of(work, i));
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
