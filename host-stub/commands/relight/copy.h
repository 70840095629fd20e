// The copy that --out makes. Its folders come first, then the relit regions, and last every file
// that it still lacks, which falls to the shard that ends last.
//
// Each file is written once, whole, and the source is only read. A marker says that the copy is
// unfinished and what it is of; without that, nothing is written to a folder that holds anything.

#ifndef HOST_COMMANDS_RELIGHT_COPY_H
#define HOST_COMMANDS_RELIGHT_COPY_H

#include "commands/relight/copy_tree.h"
#include "commands/saved/workspace.h"

typedef struct world_copy {
    copy_tree tree;
    uint32_t shard, shard_count;
    char marker[PATH_MAX]; // a folder, with an entry for each shard that is done
    uint64_t file_count;
} world_copy;

// Checks that `out` may take the copy, and changes nothing.
bool world_copy_plan(world_copy *copy, const workspace *space, const char *out, mc_error *why);

bool world_copy_begin(world_copy *copy, mc_error *why);

// Gives the folder in which a region belongs, and says whether it is there already.
bool world_copy_place_region(const world_copy *copy, const anvil_dimension *dimension,
                             const region_file *region, char folder[PATH_MAX], bool *is_there,
                             mc_error *why);

// Records this shard as done. `*complete` is false if others are not.
bool world_copy_finish(const world_copy *copy, bool *complete, mc_error *why);

#endif
