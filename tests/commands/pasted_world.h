// What the tests of paste, copy and undo ask about a saved world.

#ifndef TESTS_COMMANDS_PASTED_WORLD_H
#define TESTS_COMMANDS_PASTED_WORLD_H

#include "commands/dark_world.h"

// Stores a compound, as snbt.h takes it, as a chunk in zlib.
void store_snbt(const char *folder, int32_t x, int32_t z, const char *compound);

// These last until the next call of either.

// A tag of a chunk as text. `path` is names between slashes, and skips a Level.
const char *saved_tag(const char *folder, int32_t x, int32_t z, const char *path);
// The block's name in today's game, without its namespace.
const char *saved_block(const char *folder, int32_t x, int32_t y, int32_t z);

// Every chunk of the regions around 0, 0 has the same stream in both worlds, in all their folders.
bool has_same_chunks(const char *world, const char *other);

#endif
