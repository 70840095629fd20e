// Zip archives, which is how most data packs and downloaded maps come.

#ifndef HOST_ANVIL_ARCHIVE_H
#define HOST_ANVIL_ARCHIVE_H

#include <limits.h>

#include "minecraft/base/buffer.h"
#include "minecraft/chunk/chunk.h"

// Replaces the buffer's contents with one file of up to `limit` bytes, or gives MC_ABSENT.
mc_outcome archive_read(const char *archive, const char *name, size_t limit, mc_buffer *contents,
                        mc_error *why);

// Whether the path leads to a zip archive, or into one as "maps.zip/arena" does. If so, `archive`
// gets the archive's own path.
bool archive_find(const char *path, char archive[PATH_MAX]);

// Extracts one world, with Bukkit's sibling folders, at its own place under `folder`. `place` is
// the world's folder in the archive, such as "/saves/arena". If it is empty, the archive must hold
// just one world, and it is set to that.
bool archive_extract_world(const char *archive, char place[PATH_MAX], const char *folder,
                           mc_error *why);

#endif
