// Puts new light into a chunk's NBT: sets isLightOn if it is to be marked, drops Starlight's tags,
// and copies every other tag byte for byte and in its order.

#ifndef MC_CHUNK_SPLICE_H
#define MC_CHUNK_SPLICE_H

#include "minecraft/chunk/new_light.h"
#include "minecraft/nbt/writer.h"

// For one thread at a time. Zeroed, it is ready.
typedef struct mc_splicer {
    mc_buffer chunk, sections;
} mc_splicer;

// `chunk` was read with MC_KEEP_NBT. `*spliced` lasts until the splicer's next use.
bool mc_splice_light(mc_splicer *splicer, const mc_chunk *chunk, const mc_light_plan *light,
                     mc_span *spliced, mc_error *why);

void mc_splicer_free(mc_splicer *splicer);

#endif
