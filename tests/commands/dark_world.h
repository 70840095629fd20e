// Worlds that lack their light, and what tests of relight ask about them.

#ifndef TESTS_COMMANDS_DARK_WORLD_H
#define TESTS_COMMANDS_DARK_WORLD_H

#include "anvil/loaded.h"
#include "commands/lit_world.h"
#include "commands/run_host.h"
#include "minecraft/chunk/saved_light.h"

// For store_lit_world: takes the light and the flag away.
unsigned darken(lit_chunk *chunk);

// A chunk without light, flag, Starlight's tags and the sections that held nothing else. The caller
// frees the result.
mc_buffer without_light(mc_span nbt);

void assert_same_but_for_light(mc_span a, mc_span b);

// A finished chunk with its light and NBT, which the caller frees. Its states mean nothing.
mc_chunk *load_chunk(const char *folder, int32_t x, int32_t z);

// A chunk of a loaded world, amid its neighbours.
mc_neighbourhood chunks_around(const anvil_loaded *world, int32_t x, int32_t z);

// The level that the world in `folder` has saved for a cell. `kind` is WICK_*_LIGHT.
uint32_t saved_level(const char *folder, uint32_t kind, int32_t x, int32_t y, int32_t z);

// Of a run with --json.
void assert_relit(const host_run *run, int status, int rewritten, int already_right);

// verify checks this many chunks of the world, and finds nothing wrong.
void assert_exact(const char *world, int checked);

// How many calls that change the disk the last run of the faulty host made. See faults.c.
int count_calls(void);

#endif
