// Between the game's names, of any version, and the host's ids. A `kind` is a WICK_NAME_*.

#ifndef WICK_MINECRAFT_NAMES_H
#define WICK_MINECRAFT_NAMES_H

#include "minecraft/game.h"

// They describe the host's states, and translate the names in saved data.
extern const game_hooks minecraft_hooks;

// Fails with WICK_ABSENT, and the name, if the host has no such block or biome.
wick_status host_id_of(game *self, uint32_t kind, mc_text name, uint32_t *id, wick_error *error);

// Gives the full name of an id of the host's, or of a stand-in, for a file of `data_version`.
wick_status host_name_of(game *self, uint32_t kind, uint32_t id, int32_t data_version,
                         mc_state_name *out, wick_error *error);

#endif
