// One pipeline, over a small lit world that can be written.

#ifndef TESTS_GEN_FIXTURE_H
#define TESTS_GEN_FIXTURE_H

#include "support/world.h"

enum { WORLD_CHUNKS = 3, WORLD_HEIGHT = 64, MAX_EVENTS = 1024 };

typedef struct cube_event {
    wick_event event; // without its data
    uint64_t hash;    // of its data
    char message[128];
} cube_event;

typedef struct test_pipeline {
    test_host *host;
    test_world *world;
    wick_handle handle;
    cube_event events[MAX_EVENTS]; // the pipeline's events
    int event_count;
} test_pipeline;

// As CALL, for a call whose first argument is the pipeline.
#define PIPELINE_CALL(p, name, ...) CALL((p)->host, gen.name, (p)->handle, ##__VA_ARGS__)

// Its world is all air, with nothing loaded. Without `by_section` it takes only single cells.
test_pipeline *gen_open(host_options options, bool by_section);
void gen_close(test_pipeline *p);

wick_pipeline_options options_of(const wick_stage *stages, uint32_t count, uint32_t side,
                                 uint32_t flags);
void gen_declare(test_pipeline *p, wick_pipeline_options options);
void gen_request(test_pipeline *p, int32_t x, int32_t y, int32_t z, uint32_t priority);

// Ticks and polls, and returns the tick's status. No `units` means until it is settled.
wick_status gen_tick(test_pipeline *p, uint64_t units, wick_tick_report *report);
void gen_settle(test_pipeline *p);

// The latest event of a kind for a cube, or NULL.
const cube_event *gen_find(const test_pipeline *p, uint32_t kind, int32_t x, int32_t y, int32_t z);
wick_pipeline_stats gen_stats(test_pipeline *p);
wick_stage_stats gen_stage_stats(test_pipeline *p, uint32_t stage);
wick_cube_info gen_cube_info(test_pipeline *p, int32_t x, int32_t y, int32_t z);

// Requests a box of cubes from 0, 0, 0 in a random order.
void gen_request_shuffled(test_pipeline *p, int width, int height, int depth, prng *rng);
// Of all the cubes that have come, in any order.
uint64_t gen_hash(const test_pipeline *p);

#endif
