// How each placeholder of a chunk's template is expanded from the store.

#ifndef HOST_PACK_CONVERT_PLACEHOLDER_H
#define HOST_PACK_CONVERT_PLACEHOLDER_H

#include "minecraft/template/template.h"
#include "pack/convert/converter.h"

// Adds the bytes that it stands for. If the chunk has changed, those may be others or none.
bool placeholder_expand(chunk_converter *converter, const mc_placeholder *what, mc_buffer *out,
                        mc_error *why);

// A hash of a chunk's NBT, and of all in the store that its placeholders might not show.
bool chunk_fingerprint(chunk_converter *converter, int32_t x, int32_t z, mc_span nbt,
                       uint64_t *fingerprint, mc_error *why);

#endif
