// Copies the folders and files of a world and of its Bukkit siblings.
//
// Links are followed, so that the copy shares nothing with its source. Only a second way to the
// regions of a dimension becomes a link, to the first.

#ifndef HOST_COMMANDS_RELIGHT_COPY_TREE_H
#define HOST_COMMANDS_RELIGHT_COPY_TREE_H

#include "anvil/world.h"

// What starts so is never copied.
#define COPY_MARKER_PREFIX ".wick-unfinished-"

typedef struct copy_tree {
    const anvil_world *world;
    struct copy_root {
        char from[PATH_MAX], to[PATH_MAX];
    } roots[1 + ANVIL_SIBLINGS]; // the world first
    size_t root_count;
} copy_tree;

bool copy_tree_init(copy_tree *tree, const anvil_world *world, const char *out, mc_error *why);

// Where the regions of a dimension go.
bool copy_tree_folder_of(const copy_tree *tree, const anvil_dimension *dimension,
                         char folder[PATH_MAX], mc_error *why);

// Makes every folder, and counts the files.
bool copy_tree_make_folders(const copy_tree *tree, uint64_t *file_count, mc_error *why);

// Copies each file that is not there yet, durably.
bool copy_tree_fill(const copy_tree *tree, uint64_t file_count, mc_error *why);

// Makes one folder with the mode of another, and open to its owner.
bool copy_make_folder(const char *from, const char *to, mc_error *why);

// Says whether `to` exists. Fails if it does, and `from` has changed since it was written.
bool copy_check_earlier(const char *from, const char *to, bool *exists, mc_error *why);

#endif
