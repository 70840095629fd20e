// Which blocks exist and what their states do to light: the vanilla families, and rows from files.

#ifndef MC_BLOCKS_CATALOGUE_H
#define MC_BLOCKS_CATALOGUE_H

#include <wick/minecraft.h>

#include "minecraft/base/name_index.h"
#include "minecraft/blocks/parsed_state.h"

// Threads: any number may resolve once no more rows are added.
typedef struct mc_catalogue {
    mc_arena *arena;
    mc_names blocks;
    mc_names rows;     // by the state that a row names; the values are the latest such rows
    mc_names mentions; // "BLOCK[PROPERTY" and "BLOCK[PROPERTY=VALUE" for all that rows name
    uint32_t files;    // how many were begun
    uint32_t row_count;
} mc_catalogue;

typedef struct mc_state_info {
    bool unknown;
    wick_block_info info; // clear and dark if unknown
} mc_state_info;

// Starts with the vanilla blocks. All its memory comes from `arena`.
bool mc_catalogue_open(mc_catalogue *catalogue, mc_arena *arena, mc_error *why);

// Rows added from now on win over all earlier ones.
void mc_catalogue_begin_file(mc_catalogue *catalogue);

// Describes every state of a block that has the properties of `row`. Within a file, the row with
// more properties wins, and then the later one.
bool mc_catalogue_add_row(mc_catalogue *catalogue, const mc_state *row, const wick_block_info *info,
                          mc_error *why);

// Adds the default properties to `state`, and describes it. If a person `typed` it, an unknown
// block, property or value is an error. In a saved state an unknown property is dropped, and an
// unknown block or value makes the state unknown.
bool mc_catalogue_resolve(const mc_catalogue *catalogue, mc_state *state, bool typed,
                          mc_state_info *description, mc_error *why);

bool mc_catalogue_has_block(const mc_catalogue *catalogue, mc_text name);

#endif
