// Generates a square of chunks into a store, and lights it.

#ifndef HOST_COMMANDS_GENERATE_PIPELINE_H
#define HOST_COMMANDS_GENERATE_PIPELINE_H

#include "generator/generator.h"
#include "pack/file.h"
#include "session/session.h"

typedef enum request_order { ORDER_FORWARD, ORDER_REVERSE, ORDER_SHUFFLED } request_order;

// It must not move while its session is open.
typedef struct pipeline_job {
    // Set by the caller.
    generator generator;
    int32_t radius; // in chunks, around chunk 0, 0
    request_order order;
    wick_pipeline_options pipeline_options;
    bool swap; // replace the engine when half of the cubes are done

    session wick;
    wick_world_api worlds;
    wick_gen_api gen;
    wick_handle store, world, pipeline;

    uint64_t cubes, cubes_done;
} pipeline_job;

// The session must be open.
bool pipeline_generate(pipeline_job *work, mc_error *why);

// Of every chunk's blocks and light.
bool pipeline_hash(pipeline_job *work, uint64_t *hash, mc_error *why);

// Calls a function in one of the job's tables, as SESSION_CALL does.
#define PIPELINE_CALL(work, why, function, ...)                                                    \
    SESSION_CALL(&(work)->wick, why, (work)->function, __VA_ARGS__)

#endif
