// Spells a chunk of a terrain as the game would save it, but without light.

#ifndef BENCH_TOOLS_TERRAIN_NBT_H
#define BENCH_TOOLS_TERRAIN_NBT_H

#include "minecraft/nbt/writer.h"
#include "terrain/terrain.h"

void terrain_put_chunk(mc_buffer *out, const terrain *land, int32_t x, int32_t z);

#endif
