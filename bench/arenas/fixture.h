// A minigame server for a benchmark: one map in a store, and many clones of it, each with a live
// world whose chunks are all loaded.

#ifndef BENCH_ARENAS_FIXTURE_H
#define BENCH_ARENAS_FIXTURE_H

#include <wick/store.h>
#include <wick/world.h>

#include "harness/bench.h"
#include "terrain/terrain.h"

typedef struct game_arena {
    wick_handle store, world;
    uint32_t changes; // made so far
} game_arena;

// It must not move while it is open.
typedef struct arena_server {
    session wick;
    wick_world_api worlds;
    wick_store_api stores;
    wick_error error; // of the last call that failed

    const terrain *land;
    queue_area area; // the map: a corner of the terrain
    wick_handle map;
    uint32_t torch;
    wick_block_pos *places; // on the ground of each column that has any
    uint32_t place_count;

    game_arena *arenas;
    uint32_t count;
} arena_server;

// Makes a call such as `worlds.tick`. Gives false and the module's message if it fails.
#define SERVER_CALL(server, why, function, ...)                                                    \
    ((server)->function((server)->wick.loader.engine, __VA_ARGS__, &(server)->error) == WICK_OK || \
     mc_fail(why, "%s", (server)->error.message))

// Opens an engine with a lit map of up to `side` by `side` chunks, and no arena. It must be closed
// even after a failure.
bool arena_server_open(arena_server *server, const bench *run, const terrain *land, uint32_t side,
                       unsigned workers, mc_error *why);
void arena_server_close(arena_server *server);

bool arenas_add(arena_server *server, uint32_t count, mc_error *why);
// Destroys an arena, and puts a fresh one in its place.
bool arena_replace(arena_server *server, uint32_t index, mc_error *why);
bool arenas_destroy_all(arena_server *server, mc_error *why);

// Places a torch on the ground or, every other time, takes it away again. The place differs from
// arena to arena, and from torch to torch.
bool arena_change(arena_server *server, uint32_t index, mc_error *why);

// Polls a world until it has no event. The store keeps the light.
bool arena_poll(arena_server *server, wick_handle world, mc_error *why);

// Does so for each world that has events. Unlike the rest, this needs a module of 1.1.
bool arenas_poll_named(arena_server *server, mc_error *why);

// Ticks and polls each arena with no budget, until nothing is pending.
bool arenas_settle(arena_server *server, mc_error *why);

// Compares a settled arena's light with the module's stateless light.
bool arena_verify(arena_server *server, uint32_t index, mc_error *why);

#endif
