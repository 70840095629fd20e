// Encodes fresh NBT for a chunk that never came from the game, or has changed since it was
// imported.

#ifndef HOST_PACK_CONVERT_ENCODE_H
#define HOST_PACK_CONVERT_ENCODE_H

#include "pack/convert/converter.h"
#include "pack/convert/section_set.h"

#define ENCODE_DEFAULT_VERSION 4556 // 1.21.10
#define ENCODE_NEWEST_VERSION 5023  // 26.3, the last whose form is known

typedef struct encode_options {
    int32_t data_version; // of a chunk that has none of its own
    bool with_light, is_lit;
    const section_set *sky_sections; // those that get an array of sky light; NULL for all
} encode_options;

// The compound that has a chunk's status and sections: Level before 1.18, and else the root.
mc_nbt_value chunk_body(mc_nbt_value root);
// Whether its status is `full`.
bool chunk_is_full(mc_nbt_value root);

// `original` is the root of its template with every placeholder empty, which gives the chunk's
// version and other tags. If that is not there, the chunk is written as a finished one.
bool encode_chunk(chunk_converter *converter, const wick_stored_chunk *at, mc_nbt_value original,
                  const encode_options *options, mc_buffer *out, mc_error *why);

#endif
