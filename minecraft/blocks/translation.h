// States and biomes as a given version of the game has them. It works on names alone, and keeps
// nothing, so any number of threads may use one catalogue.

#ifndef MC_BLOCKS_TRANSLATION_H
#define MC_BLOCKS_TRANSLATION_H

#include "minecraft/blocks/catalogue.h"

// Describes a state by the rules of `data_version`. Text that is no state gives an unknown one.
mc_state_info mc_describe_in_version(const mc_catalogue *catalogue, mc_text name,
                                     int32_t data_version);

// What a translated state is for.
typedef enum mc_translation {
    // A game of that version, which must have exactly its block's properties.
    MC_FOR_VANILLA,
    // The same, but properties that no game's block has are kept, as they may be a mod's.
    MC_FOR_MODDED,
    // A chunk of that version, which a newer game may read. Blocks and properties that came later
    // are kept too, under today's names.
    MC_FOR_CHUNK,
} mc_translation;

// Takes a state of any version from 1.14, and gives its full name. A block that the version lacks
// is no failure: only text that cannot be a state is.
bool mc_translate_state(const mc_catalogue *catalogue, mc_text name, int32_t data_version,
                        mc_translation purpose, mc_state_name *out, mc_error *why);

bool mc_translate_biome(mc_text name, int32_t data_version, mc_state_name *out, mc_error *why);

#endif
