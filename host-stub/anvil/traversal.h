// Spreads the regions of a world, or a selection of them, over threads with a window each.
//
// Where there are too few regions to keep the threads busy, each is cut into strips of rows.

#ifndef HOST_ANVIL_TRAVERSAL_H
#define HOST_ANVIL_TRAVERSAL_H

#include "anvil/window.h"
#include "anvil/world.h"

typedef struct anvil_selection {
    chunk_area area;
    // A region belongs to one shard, by its position alone. A count of 0 is as 1.
    uint32_t shard, shard_count;
} anvil_selection;

// `worker` is below the traversal's threads, and no two visits with the same one run at once.
typedef bool anvil_part_visitor(void *context, unsigned worker, anvil_window *window,
                                const anvil_part *part, mc_error *why);

typedef struct anvil_traversal {
    const anvil_world *world; // its skies must be known
    anvil_selection selection;
    mc_blocks *blocks;
    unsigned keep; // MC_KEEP_*
    unsigned threads;
    anvil_part_visitor *visit;
    void *context;
} anvil_traversal;

// Parts start in order, so no more regions are under way than there are threads, and one.
bool anvil_traverse(const anvil_traversal *traversal, mc_error *why);

// What the headers of the selected regions list.
typedef struct anvil_chunk_count {
    uint64_t chunks;
    chunk_area bounds;
} anvil_chunk_count;

anvil_chunk_count anvil_count_chunks(const anvil_world *world, const anvil_selection *selection);

#endif
