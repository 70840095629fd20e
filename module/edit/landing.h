// Writing one piece to its chunk. Different pieces can land on several threads at once, within a
// call that has entered the world.

#ifndef WICK_EDIT_LANDING_H
#define WICK_EDIT_LANDING_H

#include "edit/edit.h"

typedef struct landing {
    piece *part;
    const column *following; // what this thread is likely to write next, or NULL
    bool attempted;
    // The results. The events and the count are of what was done, even if the rest failed.
    wick_status status;
    list events; // of posted_events; after a success the last is the progress, without its numbers
    uint64_t skipped;
    bool turned; // the piece was done for the other run, and no longer is
    wick_error error;
} landing;

// Changes nothing of the world's but its inbox, and nothing of the edit's but the piece. After a
// failure the piece remembers how far it got.
void land(landing *job, workspace *space);

// Prepares an event about a chunk, with the edit as its subject and its run as the detail.
posted_event *edit_event(const edit *job, uint32_t kind, int32_t x, int32_t z, uint32_t data_bytes);

#endif
