// Reads Polar, the format of Minestom servers, and gives its chunks as the game's NBT.
//
// hollow-cube/polar specifies versions 1 to 7. Version 8 is PolarPaper's, and adds entities.

#ifndef HOST_PACK_CONVERT_POLAR_H
#define HOST_PACK_CONVERT_POLAR_H

#include "minecraft/chunk/section_set.h"
#include "minecraft/nbt/writer.h"

#define POLAR_MAGIC "Polr"
// Of a file, and of its contents when they are decompressed.
#define POLAR_MAX_BYTES ((size_t)1 << 30)
#define POLAR_MAX_CHUNKS (1U << 20)

typedef struct polar_chunk {
    int32_t x, z;
    mc_span bytes; // from its first section to the end of the world
    mc_section_set near_blocks;
} polar_chunk;

// It points into the file's bytes.
typedef struct polar_world {
    unsigned version;
    int32_t data_version; // as stated, or else that of the game when this version was current
    mc_height height;
    mc_span user_data;
    polar_chunk *chunks; // by region; where the file has a chunk twice, the later one
    size_t chunk_count;
    mc_buffer plain, list;
} polar_world;

// What the chunks had that the game has no place for. Each counts chunks, but for the last two.
typedef struct polar_tally {
    uint64_t user_data, entities; // kept as the byte arrays `polar:user_data` and `polar:entities`
    uint64_t heightmaps;          // left out
    uint64_t sky_arrays;          // left out, as the game keeps none so far from any block
    uint64_t nameless_block_entities;
} polar_tally;

// Checks the whole file, whose contents may have up to `limit` bytes. Close it in any case.
bool polar_open(polar_world *world, mc_span file, size_t limit, mc_error *why);
void polar_close(polar_world *world);

// Replaces what `out` holds. The chunk is finished and not marked as lit.
bool polar_chunk_to_nbt(const polar_world *world, const polar_chunk *chunk, mc_buffer *out,
                        polar_tally *tally, mc_error *why);

#endif
