// Where a chunk's blocks first come from: a saved world, which is only read, or the generator.

#ifndef HOST_SERVE_SOURCE_H
#define HOST_SERVE_SOURCE_H

#include "anvil/reader.h"
#include "anvil/world.h"
#include "generator/generator.h"
#include "world/live.h"

// Players appear at this x and z within the middle chunk.
enum { SPAWN_COLUMN = 8 };

// It must not move while it is open.
typedef struct chunk_source {
    wick_world_options options; // of the world that it fills
    wick_chunk_pos middle;      // a chunk that has blocks

    anvil_world saved;
    anvil_reader *reader; // NULL for a generated world

    generator terrain;
    wick_gen_api gen;
    wick_handle pipeline;
} chunk_source;

// Generates if `path` is NULL. It starts zeroed, and is closed whether or not this fails.
bool source_open(chunk_source *source, const char *path, uint64_t seed, mc_blocks *blocks,
                 mc_error *why);
bool source_attach(chunk_source *source, live_world *live, mc_error *why);
void source_close(chunk_source *source);

// Loads a chunk, and reads or requests its blocks.
bool source_load(chunk_source *source, live_world *live, int32_t x, int32_t z, mc_error *why);
// Whether a loaded chunk has all its blocks.
bool source_is_done(chunk_source *source, live_world *live, int32_t x, int32_t z, bool *done,
                    mc_error *why);

#endif
