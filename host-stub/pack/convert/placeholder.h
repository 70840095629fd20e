// The placeholders of a chunk's template, and how each is expanded from the store.

#ifndef HOST_PACK_CONVERT_PLACEHOLDER_H
#define HOST_PACK_CONVERT_PLACEHOLDER_H

#include "pack/convert/converter.h"

// The numbers are part of the format, and docs/pack-format.md gives each one's arguments.
typedef enum placeholder_kind {
    PLACEHOLDER_END,
    PLACEHOLDER_PALETTE,
    PLACEHOLDER_INDICES,
    PLACEHOLDER_STRADDLING_INDICES,
    PLACEHOLDER_BIOME_PALETTE,
    PLACEHOLDER_BIOME_INDICES,
    PLACEHOLDER_LIGHT,
    PLACEHOLDER_HEIGHTMAP,
    PLACEHOLDER_PAYLOAD,
    PLACEHOLDER_SECTION_Y,
    PLACEHOLDER_NONE, // only ends a segment
    PLACEHOLDER_KINDS
} placeholder_kind;

typedef struct placeholder {
    placeholder_kind kind;
    int32_t x, section_y, z;
    uint32_t count;
    const uint32_t *arguments;
} placeholder;

// The first bytes of a chunk's data.
#define TEMPLATE_MAGIC "ANV1"

// Adds the bytes that it stands for. If the chunk has changed, those may be others or none.
bool placeholder_expand(chunk_converter *converter, const placeholder *what, mc_buffer *out,
                        mc_error *why);

// Adds an empty list or array in its place, so that the template alone is valid NBT.
void placeholder_expand_empty(const placeholder *what, mc_buffer *out);

// A hash of a chunk's NBT, and of all in the store that its placeholders might not show.
bool chunk_fingerprint(chunk_converter *converter, int32_t x, int32_t z, mc_span nbt,
                       uint64_t *fingerprint, mc_error *why);

#endif
