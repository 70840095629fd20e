// A stored chunk as the encoder of fresh NBT reads it.

#ifndef HOST_PACK_CONVERT_SOURCE_H
#define HOST_PACK_CONVERT_SOURCE_H

#include "minecraft/chunk/encode.h"
#include "pack/convert/converter.h"

typedef struct stored_place {
    chunk_converter *converter;
    int32_t x, z;
} stored_place;

// `place` must outlive it.
mc_chunk_source source_of(stored_place *place);

#endif
