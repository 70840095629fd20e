// A host of one pipeline, over a small lit world that can be written.

#ifndef TESTS_GEN_GEN_HOST_H
#define TESTS_GEN_GEN_HOST_H

#include <wick/gen.h>

#include "support/check.h"
#include "support/live_host.h"

enum { HOST_CHUNKS = 3, HOST_HEIGHT = 64, MOST_NEWS = 1024 };

typedef struct gen_news {
    wick_event event; // without its data
    uint64_t hash;    // of that
    char message[128];
} gen_news;

typedef struct gen_host {
    model blocks; // first, as it is the supplier's context too
    uint32_t biomes[HOST_CHUNKS][HOST_HEIGHT / 16][HOST_CHUNKS][WICK_SECTION_BIOMES]; // x, y, z
    int writes, failing_write; // the second is counted from 1, or 0 for none
    rig r;
    wick_world_api worlds;
    wick_gen_api gen;
    wick_handle world, pipeline;
    gen_news news[MOST_NEWS]; // the pipeline's events
    int news_count;
} gen_host;

// The first two arguments of a call.
#define ON_PIPELINE(host) (host)->r.wick.engine, (host)->pipeline
#define IN_WORLD(host) (host)->r.wick.engine, (host)->world

// Its world is all air, with nothing loaded. Without `by_section` it takes only single cells.
gen_host *gen_open(rig_options options, bool by_section);
void gen_close(gen_host *host);
void gen_load_all(gen_host *host);

wick_pipeline_options options_of(const wick_stage *stages, uint32_t count, uint32_t side,
                                 uint32_t flags);
void gen_declare(gen_host *host, wick_pipeline_options options);
void gen_request(gen_host *host, int32_t x, int32_t y, int32_t z, uint32_t priority);

// Ticks and polls, and returns the tick's status. No `units` means until it is settled.
wick_status gen_tick(gen_host *host, uint64_t units, wick_tick_report *report);
void gen_settle(gen_host *host);
void gen_swap(gen_host *host);

// The latest event of a kind for a cube, or NULL.
const gen_news *gen_find(const gen_host *host, uint32_t kind, int32_t x, int32_t y, int32_t z);
wick_pipeline_stats gen_stats(gen_host *host);
wick_stage_stats gen_stage_stats(gen_host *host, uint32_t stage);
wick_cube_info gen_cube_info(gen_host *host, int32_t x, int32_t y, int32_t z);

// Requests a box of cubes from 0, 0, 0 in an order that the dice choose.
void gen_request_shuffled(gen_host *host, int width, int height, int depth, dice *d);
// Of all the cubes that have come, in any order.
uint64_t gen_hash(const gen_host *host);

#endif
