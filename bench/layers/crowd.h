// Viewers scattered over a square of chunks, each of whom sends a message to its chunk every tick.

#ifndef BENCH_LAYERS_CROWD_H
#define BENCH_LAYERS_CROWD_H

#include <wick/layers.h>

#include "harness/bench.h"

enum { CROWD_VIEWERS = 3000, CROWD_MESSAGE_BYTES = 24 };

typedef struct crowd_plan {
    int32_t side, distance; // in chunks
    bool except_sender;
} crowd_plan;

typedef struct crowd {
    crowd_plan plan;
    session wick;
    wick_layers_api layers;
    wick_handle audience;
    wick_message messages[CROWD_VIEWERS]; // one from each viewer, to the chunk that it stands in
    uint8_t payloads[CROWD_VIEWERS][CROWD_MESSAGE_BYTES];
    wick_deliveries delivered;
} crowd;

// After a failure there is nothing to close.
bool crowd_open(crowd *self, const bench *run, crowd_plan plan, mc_error *why);
void crowd_close(crowd *self);

// Sends every message, and ticks.
bool crowd_tick(crowd *self, mc_error *why);

#endif
