// Connects a store to the live world that it supplies.
//
// The store itself ends the trust in light whenever blocks or light change. So a trusted chunk's
// light is always right, and the world has only to say when light has become right again.

#ifndef WICK_STORE_LIVE_H
#define WICK_STORE_LIVE_H

#include "store/store.h"
#include "world/stored_chunk.h"

extern const world_hooks store_world_hooks;

// Links the store and the world. The caller sets the world's supplier.
void live_bind(store *s, world *w);

// Trusts each loaded chunk whose light the world calls storable. It needs the store entered.
wick_status live_review_trust(store *s, wick_error *error);

extern const chunk_access store_chunk_access; // whole_chunk.c

#endif
