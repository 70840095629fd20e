// An edit, and the edit queue that holds a world's edits.
//
// An edit has a chunk edit for each chunk that it changes. A run is one pass over them: forward for
// flush and redo, backward for undo. Any thread may queue a request to start or cancel a run, under
// the queue's lock. All else belongs to the thread that has entered the world.

#ifndef WICK_EDIT_EDIT_H
#define WICK_EDIT_EDIT_H

#include "edit/buffer.h"
#include "world/world.h"

enum { RUNS = 2 };

typedef struct chunk_edit {
    struct edit *owner;
    int32_t x, z;
    chunk_patch *after; // what to write; NULL once it can never be written again
    // What the world held in each section of `after` when that was first written. Undo writes it,
    // and redo expects to find it.
    chunk_patch *before;

    uint8_t run;     // the last WICK_RUN_* to write it; backward if none has
    bool complete;   // false if a failure interrupted that run
    uint16_t cursor; // the section at which that run resumes

    list same_chunk; // while queued: the ring of chunk edits for the same chunk
    list work_link;  // in its edit's `ready` list
    bool parked;     // queued, and waiting for its chunk
} chunk_edit;

static inline bool chunk_edit_done(const chunk_edit *part, uint32_t run) {
    return part->complete && part->run == run;
}

// The numbers are part of a swap's state.
typedef enum edit_stage {
    IDLE,
    SCANNING, // queueing the chunks that the run needs, and dequeueing the rest
    WRITING,
    ENDING,   // the event that ends the run is still to be posted
    LIGHTING, // waiting for each chunk's light in turn
} edit_stage;

typedef struct edit_request {
    list link;
    bool starts, stops; // start a run; cancel, after the start if both are set
    uint32_t run, flags;
    uint64_t number; // counts up in each world
} edit_request;

// A rectangle of chunks, both corners included.
typedef struct chunk_area {
    int32_t min_x, min_z, max_x, max_z;
} chunk_area;

static inline bool areas_overlap(const chunk_area *a, const chunk_area *b) {
    return a->min_x <= b->max_x && b->min_x <= a->max_x && a->min_z <= b->max_z &&
           b->min_z <= a->max_z;
}

// What makes an edit a queued copy or replace; see queued_read.h.
typedef struct queued_read {
    edit_buffer *target; // NULL if it was destroyed before a swap
    wick_box box;
    bool replaces;
    uint32_t without, old_state, new_state;
} queued_read;

// The supplier's callbacks that an edit needs.
enum { NEEDS_BLOCKS = 1, NEEDS_BIOMES = 2, NEEDS_PAYLOADS = 4 };

typedef struct edit {
    // These do not change.
    edit_object kind;
    world *w;
    wick_handle handle; // the subject of its events, even once it is released
    bool keeps_undo;
    uint32_t needs;
    uint32_t count, capacity;
    chunk_area area;   // holds all of its chunks
    queued_read *read; // NULL if it writes to the world

    // Under the edit queue's lock.
    list link; // in the queue's `all`, ordered by latest request
    edit_request request;
    atomic_bool has_request; // may be read without the lock
    list same_square;        // see requests.h
    bool released;
    bool active; // the world has taken a request, and the run has not finished
    wick_edit_info status;
    uint32_t status_done[RUNS];

    // Owned by the thread that has entered the world.
    edit_stage stage;
    list work_link; // in the queue's list for its stage
    uint32_t run, flags;
    uint64_t number;  // of the request that started the run, which orders the chunk queues
    uint32_t outcome; // WICK_PHASE_WRITING until it is known how the run ends
    uint32_t cursor;  // the next chunk to scan, or whose light is awaited
    uint32_t done[RUNS], queued, parked;
    list ready;
    uint64_t skipped;
    bool undrained;         // notices of its writes may still be in the world's inbox
    uint64_t change_number; // light must catch up with this change of the world
    int32_t failure_x, failure_z;
    wick_error failure;

    chunk_edit chunks[];
} edit;

// What the edit's run is to write to the chunk edit's chunk.
static inline const chunk_patch *chunk_edit_targets(const chunk_edit *part) {
    return part->owner->run == WICK_RUN_FORWARD ? part->after : part->before;
}

// A world's state for FEATURE_EDIT.
typedef struct edit_queue {
    // Counting the work reads only these, which share a cache line.
    uint64_t ready, parked;
    list scanning; // in the order in which their requests were taken
    list ending;   // edits in ENDING or LIGHTING
    atomic_bool has_requests;

    mutex lock; // of the next five, and for setting `has_requests`
    list all, requests;
    uint64_t request_count;
    map by_square;   // see requests.h
    uint32_t levels; // a bit for each that `by_square` may have

    list writing;              // edits with a ready chunk, served round-robin
    map by_chunk;              // the head of each chunk's queue
    uint32_t steps;            // of scanning and waiting, which are charged to the budget in bulk
    uint64_t tick, tick_cells; // the world's tick in which edits last wrote, and how many cells
} edit_queue;

static inline edit_queue *queue_of(const world *w) {
    return w->state[FEATURE_EDIT];
}

wick_status edit_queue_attach(world *w, wick_error *error);
void edit_queue_detach(world *w);

// Any thread may call the rest.

// An idle edit with room for `capacity` chunks, in no queue and with no handle; or NULL.
edit *edit_create(world *w, uint32_t capacity, bool keeps_undo);
// Checks that `model` lies within the world, and adds a copy that shares its patches.
wick_status edit_add_chunk(edit *e, const chunk_edit *model, wick_error *error);
// It must be in no queue. NULL is ignored.
void edit_free(edit *e);

wick_status edit_find(wick_engine *engine, wick_handle handle, edit **out, wick_error *error);

// Adds a new edit to its world's queue, with a handle unless `handle` is NULL, and with a `first`
// request unless that is NULL. After any failure, or if `status` is one, it frees the edit.
wick_status edit_publish(edit *e, wick_status status, const edit_request *first,
                         wick_handle *handle, wick_error *error);

wick_status edit_submit(edit *e, const edit_request *next, wick_error *error);
void edit_release(edit *e);
wick_edit_info edit_describe(edit *e);

// For the world's thread: updates the status that edit_describe gives to other threads.
void edit_update_status(edit *e);
// Does the same for a finished run, and frees the edit if the host has released it.
void edit_retire(edit *e);
// Whether nobody can start another run.
bool edit_is_abandoned(edit *e);

#endif
