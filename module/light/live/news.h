// What the host has still to be told of a chunk, and what it may conclude.

#ifndef WICK_LIGHT_LIVE_NEWS_H
#define WICK_LIGHT_LIVE_NEWS_H

#include "light/live/live.h"

// Queues a WICK_EVENT_CHUNK_LIT, and pins the chunk's cache until it is polled.
void news_of_chunk(world *w, chunk *at);
// Records a section's digest, and queues the light, which is in the cache, if the host lacks it.
void news_of_section(world *w, chunk *at, uint32_t kind, int index, uint64_t digest);
// Queues a WICK_EVENT_LIGHT_STALE for each unloaded chunk of the 3x3.
wick_status news_of_stale_around(world *w, chunk *at, wick_error *error);
// Drops the light and the events that carry it. The digests go back to what the host has.
void news_abandon(world *w, chunk *at);

event_emitter news_tell;

// WICK_CHUNK_* flags of a record or NULL. Notices must have been taken in.
uint32_t chunk_flags(const world *w, const chunk *at);

#endif
