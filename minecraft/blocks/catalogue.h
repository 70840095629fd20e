// Which blocks exist and what their states do to light: the vanilla families, and rows from files.

#ifndef MC_BLOCKS_CATALOGUE_H
#define MC_BLOCKS_CATALOGUE_H

#include <wick/registry.h>

#include "minecraft/base/name_index.h"
#include "minecraft/blocks/parsed_state.h"

// The kinds of WICK_BLOCK_HEIGHTMAP that the table sets.
#define BLOCK_HEIGHTMAP_WORLD_SURFACE 0U // the game's WORLD_SURFACE: everything but air

// Threads: any number may resolve once no more rows are added.
typedef struct block_catalogue {
    block_arena *arena;
    name_index blocks;
    name_index rows;     // by the state that a row names; the values are the latest such rows
    name_index mentions; // "BLOCK[PROPERTY" and "BLOCK[PROPERTY=VALUE" for all that rows name
    uint32_t files;      // how many were begun
    uint32_t row_count;
} block_catalogue;

typedef struct state_description {
    bool unknown;
    wick_block_info info; // clear and dark if unknown
} state_description;

// Starts with the vanilla blocks. All its memory comes from `arena`.
bool catalogue_open(block_catalogue *catalogue, block_arena *arena, problem *why);

// Rows added from now on win over all earlier ones.
void catalogue_begin_file(block_catalogue *catalogue);

// Describes every state of a block that has the properties of `row`. Within a file, the row with
// more properties wins, and then the later one.
bool catalogue_add_row(block_catalogue *catalogue, const parsed_state *row,
                       const wick_block_info *info, problem *why);

// Adds the default properties to `state`, and describes it. If a person `typed` it, an unknown
// block, property or value is an error. In a saved state an unknown property is dropped, and an
// unknown block or value makes the state unknown.
bool catalogue_resolve(const block_catalogue *catalogue, parsed_state *state, bool typed,
                       state_description *description, problem *why);

bool catalogue_has_block(const block_catalogue *catalogue, block_text name);

#endif
