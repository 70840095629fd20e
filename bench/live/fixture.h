// A live world for a benchmark: the host's world, made from a terrain, and an engine to light it.

#ifndef BENCH_LIVE_FIXTURE_H
#define BENCH_LIVE_FIXTURE_H

#include "harness/bench.h"
#include "terrain/terrain.h"
#include "world/live.h"

// It must not move while it is open.
typedef struct fixture {
    const terrain *land;
    host_world original; // the terrain's chunks, which repeat without end
    queue_area area;     // the bounds, or no width if there are none
    host_world world;
    live_world live;
} fixture;

// In place of a side: the terrain's own chunks, or a world without bounds.
#define FIXTURE_TERRAIN 0U
#define FIXTURE_ENDLESS UINT32_MAX

// Runs a case on the terrain that the options ask for.
bool with_terrain(bench *run, bool (*measure)(bench *run, const terrain *land, mc_error *why),
                  mc_error *why);

// Opens a world of `side` by `side` chunks, none of them loaded. It must be closed even after a
// failure.
bool fixture_open(fixture *f, const bench *run, const terrain *land, uint32_t side,
                  unsigned workers, mc_error *why);
void fixture_close(fixture *f);
// Those of its world, but for the supplier.
wick_world_options fixture_world_options(const fixture *f);

// Both give a chunk the terrain's blocks if it is new. The second also loads it.
host_chunk *fixture_ensure(fixture *f, int32_t x, int32_t z, mc_error *why);
bool fixture_load(fixture *f, int32_t x, int32_t z, uint8_t priority, mc_error *why);

// Both act on every chunk within the bounds. Unloading drops the light, trusted or not.
bool fixture_load_all(fixture *f, mc_error *why);
bool fixture_unload_all(fixture *f, mc_error *why);

// Ticks with no budget, and applies the events, until nothing is pending.
bool fixture_settle(fixture *f, mc_error *why);

// Loads every chunk within the bounds, and settles.
bool fixture_light_all(fixture *f, mc_error *why);

// Whether the chunk is loaded, and all its neighbours within the bounds.
bool fixture_has_neighbours(const fixture *f, const host_chunk *chunk);

// Compares the host's light with the module's stateless light, in every loaded chunk that has all
// its neighbours. The world must be settled.
bool fixture_verify(fixture *f, mc_error *why);

#endif
