// A saved world on its way into a pack: what the walk over its chunks and the walk over its other
// files share.

#ifndef HOST_COMMANDS_PACK_PACKING_H
#define HOST_COMMANDS_PACK_PACKING_H

#include "commands/saved/workspace.h"
#include "pack/convert/sidecar.h"
#include "pack/omissions.h"
#include "pack/spool.h"

#define PRIVATE_REASON "private to players; --players packs it"

typedef struct packed_counts {
    uint64_t chunks;
    uint64_t unfinished, outdated, unreadable; // those among them that no store holds
    uint64_t sidecars[SIDECAR_KINDS];          // the chunks that have each
    uint64_t files;
} packed_counts;

typedef struct packed_dimension {
    char name[PATH_MAX];     // of its member
    char location[PATH_MAX]; // the world path of its folder of regions
    uint64_t chunks;
} packed_dimension;

// Set the first three fields, and zero the rest.
typedef struct packing {
    const workspace *space;
    bool with_players;
    mc_error *why;

    store_ref module;
    spool out;
    packed_dimension *dimensions; // one for each of the workspace's
    // The folder that the user named is a dimension or its regions, and not a whole world.
    bool is_part;
    char root[PATH_MAX]; // the world path of that folder
    void *packed_paths;  // a tree for tsearch: the files of which every chunk has been packed
    packed_counts counts;
    bool has_level_dat;
    int32_t level_version, newest_version; // of level.dat, and among the chunks
    mc_error first_unreadable;
    omissions left_out;
} packing;

// Settles each dimension's name and location. Close it in any case.
bool packing_open(packing *job, const store_ref *module, const char *out, uint32_t level);
void packing_close(packing *job);

// Notes, and tells, that the chunks of the file at this world path are in the pack.
bool packing_mark(packing *job, const char *world_path);
bool packing_is_marked(const packing *job, const char *world_path);

#endif
