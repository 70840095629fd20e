// Encodes fresh NBT for a chunk that never came from the game, or has changed since it was
// imported.

#ifndef HOST_PACK_CONVERT_ENCODE_H
#define HOST_PACK_CONVERT_ENCODE_H

#include "pack/convert/converter.h"

// `original` is the root of its template with every placeholder empty, which gives the chunk's
// version and other tags. If that is not there, the chunk is as today's game saves it.
bool encode_chunk(chunk_converter *converter, const wick_stored_chunk *at, nbt_value original,
                  nbt_output *out, problem *why);

#endif
