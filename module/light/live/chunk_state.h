// A chunk's light_state and its transitions: what follows from each load, unload, exclusion and
// change, and from each piece of work that ends.

#ifndef WICK_LIGHT_LIVE_CHUNK_STATE_H
#define WICK_LIGHT_LIVE_CHUNK_STATE_H

#include "light/live/live.h"

// A bit for each of the 3x3 chunks that has no light.
static inline unsigned neighbours_without_light(const chunk *at) {
    unsigned found = 0;
#pragma GCC unroll 9
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        if (__builtin_expect(!has_light(at->neighbours[i]), 0))
            found |= 1U << i;
    return found;
}

// Those of them that may exist.
unsigned missing_neighbours(const world *w, const chunk *at);

// The neighbours that a chunk holds stand-ins for, if it has any.
static inline unsigned stand_in_sides(const world *w, const chunk *at) {
    return live_of(at)->departed ? missing_neighbours(w, at) : 0;
}

// Whether the host may be given a chunk's light. Takes any record or NULL.
static inline bool chunk_shown(const chunk *at) {
    return at && live_of(at)->state >= STATE_PARTIAL;
}

// One of the 3x3 chunks whose work or job can reach a loaded chunk, or NULL if that is settled.
chunk *unsettled_by(const world *w, const chunk *at);

// WICK_CHUNK_* flags of a record or NULL. Notices near it must have been drained.
uint32_t chunk_flags(const world *w, const chunk *at);

// The hooks of the same names.
void state_presence_changed(world *w, chunk *at, presence before, uint32_t flags);
wick_status state_changed(world *w, chunk *at, const change *what, wick_error *error);

// Something has changed in a chunk that has no light, so its neighbours' is no longer complete.
void state_missing_chunk_changed(world *w, chunk *at);
// A change in a chunk with light can reach these of the 3x3, a bit for each. If one of them is
// missing, the others are complete only if they have all their own neighbours.
void state_change_reaches(world *w, chunk *at, unsigned reach);

// A job has lit these chunks from darkness. It has released its claims.
void state_relit(world *w, chunk *const *members, uint32_t count);
// Makes a chunk complete if it no longer waits for anything; or each of the 3x3.
void state_review(world *w, chunk *at);
void state_review_around(world *w, chunk *at);

#endif
