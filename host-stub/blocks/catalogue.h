// Which blocks exist and what their states do to light: the vanilla families, and rows from files.

#ifndef HOST_BLOCKS_CATALOGUE_H
#define HOST_BLOCKS_CATALOGUE_H

#include "blocks/name_index.h"
#include "blocks/spelling.h"

// Threads: any number may resolve once no more rows are added.
typedef struct block_catalogue {
    block_arena *arena;
    name_index blocks;
    name_index rows;     // by the full spelling of a row; the values are the latest such rows
    name_index mentions; // "BLOCK[PROPERTY" and "BLOCK[PROPERTY=VALUE" for all that rows name
    uint32_t files;      // how many were begun
    uint32_t row_count;
} block_catalogue;

typedef struct state_facts {
    bool unknown;
    wick_block_info info; // clear and dark if unknown
} state_facts;

// Starts with the vanilla blocks. All its memory comes from `arena`.
bool catalogue_open(block_catalogue *catalogue, block_arena *arena, problem *why);

// Rows added from now on win over all earlier ones.
void catalogue_begin_file(block_catalogue *catalogue);

// Describes every state of a block that has the properties of `row`. Within a file, the row with
// more properties wins, and then the later one.
bool catalogue_add_row(block_catalogue *catalogue, const spelling *row, const wick_block_info *info,
                       problem *why);

// Completes `state` to its one full spelling and describes it. What is `typed` fails on a word that
// nobody described; in a saved state such a property is dropped, and such a block or value makes
// the state unknown.
bool catalogue_resolve(const block_catalogue *catalogue, spelling *state, bool typed,
                       state_facts *facts, problem *why);

bool catalogue_has_block(const block_catalogue *catalogue, block_text name);

#endif
