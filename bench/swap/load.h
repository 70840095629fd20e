// What a server is doing when the case `swap` replaces its engine. Only calls of ABI 1.0 are used,
// and only its flags with the baseline module.

#ifndef BENCH_SWAP_LOAD_H
#define BENCH_SWAP_LOAD_H

#include "harness/bench.h"
#include "terrain/terrain.h"

// Each function gets the same `bytes` of memory, which start as zeros.
typedef struct swap_load {
    const char *name;
    size_t bytes;
    // Sets `*wick`. With `run->check_only` it makes a small load. `close` follows even a failure.
    bool (*open)(void *self, const bench *run, const terrain *land, session **wick, mc_error *why);
    void (*close)(void *self);
    // Plays for a while, before each swap.
    bool (*play)(void *self, mc_error *why);
    // Optional. One tick with that budget and more work than fits it. Sets the time in `tick`
    // calls.
    bool (*tick)(void *self, double budget_seconds, double *seconds, mc_error *why);
    // Finishes all work, checks what it can by itself, and adds the rest to the digest.
    bool (*check)(void *self, uint64_t *digest, mc_error *why);
} swap_load;

extern const swap_load settled_world_load, unlent_world_load, published_world_load,
    pending_world_load, held_edit_load, small_arenas_load, large_arenas_load, plane_load;

#endif
