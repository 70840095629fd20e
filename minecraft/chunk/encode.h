// Encodes fresh NBT for a chunk that never came from the game, or has changed since.

#ifndef MC_CHUNK_ENCODE_H
#define MC_CHUNK_ENCODE_H

#include "minecraft/blocks/parsed_state.h"
#include "minecraft/chunk/paletted.h"
#include "minecraft/chunk/section_set.h"

// The tags of the game's heightmaps, by their WICK_HEIGHTMAP_* kind.
#define MC_HEIGHTMAPS 4U
extern const char *const mc_heightmap_names[MC_HEIGHTMAPS];

// What a chunk holds now. States and biomes are numbers of the source's own.
typedef struct mc_chunk_source {
    void *context;
    int32_t x, z;
    mc_height height;
    uint32_t air;
    // Before 1.18 biomes are numbers in the tag Biomes. If they were read into the source, by the
    // names of this version, they are written from it. With 0 the chunk keeps that tag as it is.
    int32_t biomes_version;
    uint32_t blank_biome; // what the source has for a number that the game never used

    bool (*read_section)(void *context, int32_t y, bool biomes, mc_paletted *out, mc_error *why);
    // Writes the payload of a palette's entry.
    bool (*put_state)(void *context, uint32_t state, int32_t data_version, mc_buffer *out,
                      mc_error *why);
    bool (*name_biome)(void *context, uint32_t biome, int32_t data_version, mc_state_name *out,
                       mc_error *why);
    // These are as the calls of a store.
    bool (*read_light)(void *context, uint32_t kind, int32_t y, uint8_t *array, uint32_t *level,
                       mc_error *why);
    bool (*list_payloads)(void *context, int32_t y, wick_payload_fn take, void *taker,
                          mc_error *why);
    // Optional, and called after every put_state. The game computes the heightmaps that are left
    // out.
    bool (*read_heightmap)(void *context, uint32_t kind, int32_t *heights, bool *is_known,
                           mc_error *why);
} mc_chunk_source;

typedef struct mc_encode_options {
    int32_t data_version; // of a chunk that has none of its own
    bool with_light, is_lit;
    const mc_section_set *sky_sections; // those that get an array of sky light; NULL for all
} mc_encode_options;

// Replaces what `out` holds. `skeleton` is the root of the chunk's other tags (skeleton.h), which
// give its version. If that is not there, the chunk is written as a finished one.
bool mc_encode_chunk(const mc_chunk_source *source, mc_nbt_value skeleton,
                     const mc_encode_options *options, mc_buffer *out, mc_error *why);

#endif
