// How a pack names a file or folder: by what follows the world's own path. That is "/level.dat" for
// one in the world's folder, and "_nether/level.dat" for one in the folder that Bukkit puts beside
// it.

#ifndef HOST_PACK_WORLD_PATH_H
#define HOST_PACK_WORLD_PATH_H

#include <stdbool.h>
#include <stddef.h>

// Whether it leads into the world's folder or one of Bukkit's two, and cannot leave that again.
bool world_path_is_safe(const char *path);

// The length of what comes before the first slash, which is 0 in the world's own folder.
int world_path_suffix_length(const char *path);

// The length of the folder that holds it.
int world_path_parent_length(const char *path);

// What follows `folder` in a path, from its slash on, or NULL if it lies elsewhere.
const char *world_path_within(const char *path, const char *folder);

// Whether it is a name for which layout_place gives a folder inside the world.
bool world_path_is_dimension_name(const char *name);

// Whether the game needs the file to open a world: level.dat and, from 26.1, the .dat files in
// data/minecraft.
bool world_path_is_settings(const char *path);

#endif
