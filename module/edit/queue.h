// The order in which a world's chunk edits are written. The caller must have entered the world.
//
// Each chunk has a queue, oldest run first, and only its head may be written. A queued chunk edit
// is ready, or parked until its chunk is loaded, or neither while it is being written.

#ifndef WICK_EDIT_QUEUE_H
#define WICK_EDIT_QUEUE_H

#include "edit/edit.h"

static inline bool chunk_edit_queued(const chunk_edit *part) {
    return list_linked(&part->same_chunk);
}

static inline chunk_edit *chunk_queue_first(edit_queue *queue, int32_t x, int32_t z) {
    list *first = map_get(&queue->by_chunk, map_key(x, z));
    return first ? CONTAINER_OF(first, chunk_edit, same_chunk) : NULL;
}

// Takes its run's place in its chunk's queue, neither ready nor parked. False without memory.
bool chunk_edit_enqueue(chunk_edit *part);
void chunk_edit_dequeue(chunk_edit *part);

// These make a queued chunk edit neither ready nor parked; ready; and parked.
void chunk_edit_take(chunk_edit *part);
void chunk_edit_make_ready(chunk_edit *part, bool first);
void chunk_edit_park(chunk_edit *part);

// Makes the chunk queue's parked chunk edits ready.
void chunk_queue_wake(edit_queue *queue, int32_t x, int32_t z);

// Ends an edit's WRITING stage if nothing is queued, and puts it in the list for its stage.
void edit_reschedule(edit *e);
// Sets the stage, and moves the edit to the back of that stage's list.
void edit_set_stage(edit *e, edit_stage next);

// From schedule.c, which empties the queues in ticks or, for the ABI's `sync`, at once.
extern const world_hooks edit_world_hooks;
wick_status edit_sync(edit *e, wick_error *error);

#endif
