// An edit, the desk that holds a world's edits, and the requests that any thread may leave there.
//
// An edit has a piece for each chunk. A call such as undo only leaves a request under the desk's
// lock; all else belongs to whoever has entered the world, who takes the requests in order.

#ifndef WICK_EDIT_EDIT_H
#define WICK_EDIT_EDIT_H

#include "edit/buffer.h"
#include "world/world.h"

enum { RUNS = 2 };

typedef struct piece {
    struct edit *owner;
    int32_t x, z;
    column *wanted; // NULL once it can never be written again
    // What was there, for each slot of `wanted` that has ever been written. It is kept from the
    // first time, so it is both what undo writes and what redo expects.
    column *found;

    uint8_t run;     // the WICK_RUN_* that last came here; an untouched piece counts as undone
    bool complete;   // or else a failure stopped that run
    uint16_t cursor; // at this slot

    list lane;   // while it is queued: a ring of those for the same chunk
    list turn;   // among its edit's that are ready
    bool parked; // queued, and waiting for its chunk
} piece;

static inline bool piece_done(const piece *part, uint32_t run) {
    return part->complete && part->run == run;
}

// The numbers are part of a swap's state.
typedef enum stage {
    AT_REST,
    SWEEPING, // going over its pieces, to queue those that the run needs and no others
    WRITING,
    ENDING,   // the event that ends the run is still to be posted
    LIGHTING, // going over its pieces, as their light is done
} stage;

typedef struct request {
    list link;
    bool starts, stops; // a new run, and then a cancel
    uint32_t run, flags;
} request;

// The supplier's callbacks that an edit needs.
enum { NEEDS_BLOCKS = 1, NEEDS_BIOMES = 2, NEEDS_PAYLOADS = 4 };

typedef struct edit {
    // These do not change.
    edit_object kind;
    world *w;
    wick_handle handle; // that its events name, even once it is released
    bool keeps_undo;
    uint32_t needs;
    uint32_t count, capacity;

    // Under the desk's lock.
    list link; // among the desk's, in the order of their latest requests
    request asked;
    bool released;
    bool active; // the world has taken a request, and not yet come to rest
    wick_edit_info shown;
    uint32_t shown_done[RUNS];

    // The world's.
    stage stage;
    list turn; // in the desk's list for its stage
    uint32_t run, flags;
    uint32_t outcome; // WICK_PHASE_WRITING until the run is bound to end
    uint32_t cursor;  // the next piece to sweep, or to see lit
    uint32_t done[RUNS], queued, parked;
    list ready;
    uint64_t skipped;
    uint64_t change_number; // that its light must reach
    int32_t fault_x, fault_z;
    wick_error fault;

    piece pieces[];
} edit;

// What the edit's run is to write to the piece's chunk.
static inline const column *piece_targets(const piece *part) {
    return part->owner->run == WICK_RUN_FORWARD ? part->wanted : part->found;
}

// A map grows in one step, so lanes are spread over several, lest that step overrun a tick.
enum { LANE_MAP_BITS = 5, LANE_MAPS = 1 << LANE_MAP_BITS };

// The entry of `world->parts`.
typedef struct desk {
    mutex lock;
    list all, requests;
    atomic_bool has_requests;

    list sweeping;        // in the order of their requests
    list writing;         // those with a ready piece, which take turns
    list ending;          // and lighting
    map lanes[LANE_MAPS]; // by chunk, its first queued piece
    uint64_t ready, parked;
    uint32_t chores; // small steps, many of which make a unit of work
} desk;

static inline desk *world_desk(const world *w) {
    return w->state[FEATURE_EDIT];
}

wick_status desk_attach(world *w, wick_error *error);
void desk_detach(world *w);

// Any thread may call the rest.

// An edit at rest with room for so many pieces, that is on no desk and has no handle; or NULL.
edit *edit_make(world *w, uint32_t capacity, bool keeps_undo);
// Adds a copy of the fields above `lane`, with shares of its columns, if it lies within the world.
wick_status edit_add_piece(edit *job, const piece *model, wick_error *error);
// It must be on no desk. NULL is ignored.
void edit_free(edit *job);

wick_status edit_find(wick_engine *engine, wick_handle handle, edit **out, wick_error *error);

// Puts a new edit on its desk, with a handle unless `handle` is NULL, and with a `first` request
// unless that is NULL. It does so only if `status` is WICK_OK, and frees it after any failure.
wick_status edit_publish(edit *job, wick_status status, const request *first, wick_handle *handle,
                         wick_error *error);

void edit_request(edit *job, const request *next);
void edit_release(edit *job);
wick_edit_info edit_describe(edit *job);

// For the world's thread: lets the others see how the edit stands.
void edit_show(edit *job);
// Likewise when it has come to rest, which frees it if it is released.
void edit_retire(edit *job);
// Whether nobody can start another run.
bool edit_is_abandoned(edit *job);

#endif
