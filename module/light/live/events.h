// Takes new light into a chunk, and tells the host. What it has yet to poll is flags in the chunk's
// state until then, so repeated changes merge into one event.

#ifndef WICK_LIGHT_LIVE_EVENTS_H
#define WICK_LIGHT_LIVE_EVENTS_H

#include "light/live/live.h"

// Sets a slot's light, and queues a WICK_EVENT_LIGHT unless the host has that light. It takes the
// caller's share of `cached`, which is NULL if the digest is a level. The chunk must have a cache
// entry, and the caller the publication's lock.
void set_light(world *w, chunk *at, int slot, uint64_t digest, section_light *cached);

// These queue a WICK_EVENT_LIGHT for each section of a chunk whose light was withheld, a
// WICK_EVENT_CHUNK_LIT, and a WICK_EVENT_LIGHT_STALE.
void mark_all_light(world *w, chunk *at);
void mark_chunk_lit(world *w, chunk *at);
void mark_stale(world *w, chunk *at);
// Queues the last for each unloaded chunk of the 3x3.
wick_status mark_stale_around(world *w, chunk *at, wick_error *error);

event_emitter emit_light_events;
// The array of an event that was last polled, if one with that digest is found; or NULL.
const uint8_t *find_event_array(const world *w, uint64_t digest);
// Ends the life of the data of the events that were last polled.
void release_event_arrays(world *w);

#endif
