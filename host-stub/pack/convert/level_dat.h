// What packs need to know of a level.dat. Each call takes the file's bytes, gzipped or plain.

#ifndef HOST_PACK_CONVERT_LEVEL_DAT_H
#define HOST_PACK_CONVERT_LEVEL_DAT_H

#include "minecraft/base/buffer.h"
#include "minecraft/nbt/reader.h"

#define LEVEL_DAT "level.dat"
#define LEVEL_DAT_NO_VERSION INT32_MAX

// The data version of the game that saved it, which is 0 before 1.9, or LEVEL_DAT_NO_VERSION if it
// states none. Fails if it is not NBT.
bool level_dat_version(mc_span file, int32_t *version, mc_error *why);

// Takes the player of a single-player world out of it. One without a player stays byte for byte.
bool level_dat_remove_player(mc_buffer *file, bool *had_player, mc_error *why);

#endif
