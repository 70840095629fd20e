// Reads Sponge schematics, versions 1 to 3, and the game's structure files.

#ifndef MC_SCHEMATIC_SCHEMATIC_H
#define MC_SCHEMATIC_SCHEMATIC_H

#include "minecraft/base/buffer.h"
#include "minecraft/blocks/block_table.h"
#include "minecraft/nbt/reader.h"

#define MC_SCHEMATIC_MAX_CELLS (1U << 27)

// A block entity, as the members of an NBT compound and its end: `id`, then all but its position.
typedef struct mc_block_entity {
    int32_t x, y, z;
    size_t offset, length; // in `payload_bytes`
} mc_block_entity;

typedef struct mc_schematic_block {
    int32_t x, y, z;
    uint32_t state;
} mc_schematic_block;

// Positions count from its lowest corner. Empty when zeroed. Its memory grows with what the file
// holds, never with a size that the file only states.
typedef struct mc_schematic {
    int32_t width, height, length; // along x, y and z
    // Each is NULL, or has for every cell its state or biome plus one, by mc_schematic_index.
    uint32_t *states, *biomes;
    bool flat_biomes;   // they have one layer, which holds for every y
    mc_buffer listed;   // of mc_schematic_block: a structure file's, which leaves other cells alone
    mc_buffer payloads; // of mc_block_entity
    mc_buffer payload_bytes;
} mc_schematic;

static inline size_t mc_schematic_index(const mc_schematic *parsed, int32_t x, int32_t y,
                                        int32_t z) {
    return ((size_t)y * (size_t)parsed->length + (size_t)z) * (size_t)parsed->width + (size_t)x;
}

// Tells the formats apart by their contents. The states are today's, whatever version saved them.
// After a failure there is nothing to free.
bool mc_schematic_parse(mc_nbt_value root, mc_blocks *blocks, mc_schematic *parsed, mc_error *why);
void mc_schematic_free(mc_schematic *parsed);

#endif
