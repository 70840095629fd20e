// Chooses where in a terrain a benchmark changes a block, by a rule that knows nothing of timings.

#ifndef BENCH_LIVE_PLACES_H
#define BENCH_LIVE_PLACES_H

#include "terrain/terrain.h"

#define MAX_PLACES 32U

typedef struct places {
    wick_block_pos at[MAX_PLACES];
    size_t count;
} places;

bool is_opaque_state(const terrain *land, uint32_t state);

// Sets `at->y` for the column at `at`, or says that the column will not do.
typedef bool place_rule(const terrain *land, wick_block_pos *at);

// Tries columns that are spread evenly over the terrain, and over the cells of a chunk. They avoid
// the outermost chunks, where the world's end would cut the light short. It may find too few.
places find_places(const terrain *land, place_rule *rule, size_t wanted);

place_rule on_the_ground;   // air on the column's highest opaque block
place_rule on_a_cave_floor; // the lowest air that stands on opaque blocks and lies well below that
place_rule ten_above_the_surface; // above the highest block of any kind
place_rule at_the_top;            // air in the world's highest layer

#endif
