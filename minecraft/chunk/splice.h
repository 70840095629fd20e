// Puts new light into a chunk's NBT: sets isLightOn if it is to be marked, drops Starlight's tags,
// and copies every other tag byte for byte and in its order.

#ifndef MC_CHUNK_SPLICE_H
#define MC_CHUNK_SPLICE_H

#include "minecraft/chunk/new_light.h"
#include "minecraft/nbt/writer.h"

// For one thread at a time. Zeroed, it is ready.
typedef struct anvil_splicer {
    buffer chunk, sections;
} anvil_splicer;

// `chunk` was read with ANVIL_KEEP_NBT. `*spliced` lasts until the splicer's next use.
bool anvil_splice_light(anvil_splicer *splicer, const anvil_chunk *chunk, const new_light *light,
                        nbt_span *spliced, problem *why);

void anvil_splicer_free(anvil_splicer *splicer);

#endif
