// Decides how a chunk's computed light is to be saved, and whether what was saved says the same.

#ifndef MC_CHUNK_NEW_LIGHT_H
#define MC_CHUNK_NEW_LIGHT_H

#include "minecraft/chunk/saved_light.h"

typedef struct new_light {
    bool has_sky;   // without one, saved sky light is left untouched
    bool is_marked; // set isLightOn. Otherwise it is unchanged, and the game lights the chunk
    // By kind, then by y less ANVIL_LOWEST_SECTION. Where `bytes` is NULL no array is written.
    light_layers arrays[2][ANVIL_MAX_SECTIONS];
} new_light;

// In both, `computed` is for the middle chunk, and covers the sections of all nine.

// `planned` points into `computed`.
void new_light_plan(new_light *planned, const anvil_neighbourhood *around,
                    const wick_chunk_light *computed, bool has_sky);

// Whether the chunk is marked as lit, in one way only, and stands for exactly this light.
bool new_light_is_saved(const anvil_neighbourhood *around, const wick_chunk_light *computed,
                        bool has_sky);

#endif
