// A host of one live world over a model, with a copy of the light that only events write.

#ifndef TESTS_SUPPORT_LIVE_HOST_H
#define TESTS_SUPPORT_LIVE_HOST_H

#include <wick/world.h>

#include "support/model.h"
#include "support/rig.h"

typedef struct host_chunk {
    bool excluded, trusted;
    uint8_t (*light)[WICK_LIGHT_BYTES]; // by section, then kind
} host_chunk;

typedef struct live_host {
    model blocks; // first, as it is the supplier's context too; `present` means loaded
    bool lends_light;
    uint32_t area_chunks;

    rig *r;
    wick_world_api api;
    wick_handle world;
    host_chunk *chunks;
    uint64_t light_events, repeats, stale_events; // a repeat changes nothing in the copy
} live_host;

// Takes a host whose model is made. The world is bounded by the model, with nothing loaded.
void live_host_init(live_host *host, rig *r);
// Makes the world again in another engine, keeping the host's chunks.
void live_host_attach(live_host *host, rig *r);
// After rig_close, as the loader holds the host's table.
void live_host_free(live_host *host);

// A rig and its host, for the many tests that need one of each.
typedef struct live_rig {
    rig r;
    live_host host;
} live_rig;

// A world from chunk 0, 0 and y 0, with stone below y 8 and nothing loaded. Its host lends light.
live_rig *live_rig_open(int width, int depth, int height, rig_options options);
void live_rig_close(live_rig *both);
// The first two arguments of a call on its world.
#define ON_WORLD(both) (both)->r.wick.engine, (both)->host.world

void live_load(live_host *host, int32_t x, int32_t z, uint32_t priority);
void live_load_all(live_host *host);
void live_unload(live_host *host, int32_t x, int32_t z);
// Changes a block and reports it.
void live_set(live_host *host, int32_t x, int32_t y, int32_t z, uint32_t state);

// Polls once, and returns how many events came.
uint32_t live_poll(live_host *host, uint32_t capacity, wick_status *status);
void live_poll_all(live_host *host);
wick_tick_report live_tick(live_host *host, uint64_t units);
// Ticks until nothing is pending, and polls.
void live_settle(live_host *host);

uint32_t live_flags(live_host *host, int32_t x, int32_t z);
wick_light_stats live_stats(live_host *host);
// From the host's copy.
uint32_t live_level(const live_host *host, uint32_t kind, int32_t x, int32_t y, int32_t z);

// In a settled world: every surrounded chunk is complete, and the copy of every complete one is
// what the reference gives.
void live_check(live_host *host);

#endif
