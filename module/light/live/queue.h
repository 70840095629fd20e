// The priority queue of chunks with light work to do: a change to apply, or a dirty chunk to
// relight. A chunk is there once however often it changes.

#ifndef WICK_LIGHT_LIVE_QUEUE_H
#define WICK_LIGHT_LIVE_QUEUE_H

#include "light/live/live.h"

// Puts the chunk in the queue or takes it out, as its light state now says. It keeps its place.
void queue_update(world *w, chunk *at);
// Behind every other chunk, whatever its priority.
void queue_send_to_back(world *w, chunk *at);
void queue_priority_changed(world *w, chunk *at);

// The chunk to work on next, which stays queued. The queue must not be empty.
chunk *queue_pick(world *w);

// These schedule full propagation. They take any record or NULL, and pass over chunks that are not
// loaded. `since` is the change_number of the cause.
void mark_dirty(world *w, chunk *at, uint64_t since);
// The same for a chunk whose block light is not affected.
void mark_sky_dirty(world *w, chunk *at, uint64_t since);
void mark_dirty_around(world *w, chunk *at, uint64_t since);

// Queues a loaded chunk that has a reported change to apply.
void mark_changed(world *w, chunk *at);
// Ends that. If `relight`, the 3x3 chunks around are marked dirty.
void clear_changed(world *w, chunk *at, bool relight);

#endif
