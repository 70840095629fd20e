// Writes one chunk edit to the host. Several threads may write different chunks at once, within a
// call that has entered the world.

#ifndef WICK_EDIT_CHUNK_WRITE_H
#define WICK_EDIT_CHUNK_WRITE_H

#include "edit/edit.h"

typedef struct chunk_write {
    chunk_edit *part;
    const chunk_patch *next_patch; // what this thread is likely to write next, or NULL
    bool attempted;
    // The results. The events and the count are of what was done, even if the rest failed.
    wick_status status;
    list events; // of posted_events; a success ends with the progress event, counts unset
    uint64_t skipped;
    bool reversed; // the chunk was complete in the opposite direction, and no longer is
    wick_error error;
} chunk_write;

// Changes only the chunk edit and the world's inbox, so it needs no lock. After a failure, the
// chunk edit's cursor says where to resume.
void write_chunk(chunk_write *result, section_scratch *space);

// Posts the result's events. Only the thread that has entered the world may.
void post_write_events(chunk_write *result);

// Prepares an event about a chunk, with the edit as its subject and its run as the detail.
posted_event *edit_event(const edit *e, uint32_t kind, int32_t x, int32_t z, uint32_t data_bytes);

#endif
