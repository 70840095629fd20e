// Reads Sponge schematics, versions 1 to 3, and the game's structure files.

#ifndef MC_SCHEMATIC_SCHEMATIC_H
#define MC_SCHEMATIC_SCHEMATIC_H

#include "minecraft/base/buffer.h"
#include "minecraft/blocks/block_table.h"
#include "minecraft/nbt/reader.h"

#define SCHEMATIC_MAX_CELLS (1U << 27)

// A block entity, as the members of an NBT compound and its end: `id`, then all but its position.
typedef struct schematic_payload {
    int32_t x, y, z;
    size_t offset, length; // in `payload_bytes`
} schematic_payload;

typedef struct schematic_block {
    int32_t x, y, z;
    uint32_t state;
} schematic_block;

// Positions count from its lowest corner. Empty when zeroed. Its memory grows with what the file
// holds, never with a size that the file only states.
typedef struct schematic {
    int32_t width, height, length; // along x, y and z
    // Each is NULL, or has for every cell its state or biome plus one, by schematic_index.
    uint32_t *states, *biomes;
    bool flat_biomes; // they have one layer, which holds for every y
    buffer listed;    // of schematic_block: a structure file's, which leaves other cells alone
    buffer payloads;  // of schematic_payload
    buffer payload_bytes;
} schematic;

static inline size_t schematic_index(const schematic *parsed, int32_t x, int32_t y, int32_t z) {
    return ((size_t)y * (size_t)parsed->length + (size_t)z) * (size_t)parsed->width + (size_t)x;
}

// Tells the formats apart by their contents. The states are today's, whatever version saved them.
// After a failure there is nothing to free.
bool schematic_parse(nbt_value root, block_table *blocks, schematic *parsed, problem *why);
void schematic_free(schematic *parsed);

#endif
