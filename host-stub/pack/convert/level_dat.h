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

typedef enum level_dat_player {
    LEVEL_DAT_NO_PLAYER,
    LEVEL_DAT_PLAYER_REMOVED,
    LEVEL_DAT_DAMAGED, // gzipped as the game's are, so it may hold a player, but unreadable
} level_dat_player;

// Takes the player of a single-player world out of it. Any other file stays byte for byte.
bool level_dat_remove_player(mc_buffer *file, level_dat_player *player, mc_error *why);

#endif
