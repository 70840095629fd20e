// Many small worlds in one engine, whose clock moves only as they read chunks.

#ifndef TESTS_SCALE_FLEET_H
#define TESTS_SCALE_FLEET_H

#include "support/faults.h"
#include "support/world.h"

enum { READ_NANOSECONDS = 50000 };

typedef struct fleet {
    test_host *host;
    test_world **worlds;
    int count;
} fleet;

uint64_t fleet_clock(void *context);

fleet fleet_open(host_options options);
void fleet_close(fleet *all);

// Adds settled worlds of `side` by `side` chunks, with a floor of stone.
void fleet_add(fleet *all, int count, int side, uint32_t supplier_flags);

// Places a torch in a world's first chunk, or takes it away.
void toggle_torch(test_world *w);
// Does so in every chunk.
void toggle_torches(test_world *w);

wick_world_stats stats_of(test_world *w);

#endif
