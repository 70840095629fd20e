// Decides how a chunk's computed light is to be saved, and whether what was saved says the same.

#ifndef MC_CHUNK_NEW_LIGHT_H
#define MC_CHUNK_NEW_LIGHT_H

#include "minecraft/chunk/saved_light.h"

typedef struct mc_light_plan {
    bool has_sky;   // without one, saved sky light is left untouched
    bool is_marked; // set isLightOn. Otherwise it is unchanged, and the game lights the chunk
    // By kind, then by y less MC_LOWEST_SECTION. Where `bytes` is NULL no array is written.
    mc_layers arrays[2][MC_MAX_SECTIONS];
} mc_light_plan;

// In both, `computed` is for the middle chunk, and covers the sections of all nine.

// `planned` points into `computed`.
void mc_plan_light(mc_light_plan *planned, const mc_neighbourhood *around,
                   const wick_chunk_light *computed, bool has_sky);

// Whether the chunk is marked as lit, in one way only, and stands for exactly this light.
bool mc_light_is_saved(const mc_neighbourhood *around, const wick_chunk_light *computed,
                       bool has_sky);

#endif
