// Pending light events: what the host has yet to poll for a chunk. They are flags in its light
// state until then, so repeated changes merge into one event.

#ifndef WICK_LIGHT_LIVE_PENDING_EVENTS_H
#define WICK_LIGHT_LIVE_PENDING_EVENTS_H

#include "light/live/live.h"

// Queues a WICK_EVENT_CHUNK_LIT. The chunk's cache entry is not evicted until it is polled.
void pending_add_chunk_lit(world *w, chunk *at);
// Records a section's new digest, and queues a WICK_EVENT_LIGHT unless the host has that light. The
// light must be cached.
void pending_add_section(world *w, chunk *at, uint32_t kind, int index, uint64_t digest);
// Queues a WICK_EVENT_LIGHT_STALE for each unloaded chunk of the 3x3.
wick_status pending_add_stale_around(world *w, chunk *at, wick_error *error);
// Drops the cached light and the events that carry it. The digests go back to what the host has.
void pending_drop_light(world *w, chunk *at);

event_emitter pending_emit;

// WICK_CHUNK_* flags of a record or NULL. Notices must have been drained.
uint32_t chunk_flags(const world *w, const chunk *at);

#endif
