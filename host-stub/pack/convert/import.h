// Puts a chunk of the game's into a store.

#ifndef HOST_PACK_CONVERT_IMPORT_H
#define HOST_PACK_CONVERT_IMPORT_H

#include "pack/convert/converter.h"

// The chunk must have been read with its NBT and its light, and lie within the store's height.
bool import_chunk(chunk_converter *converter, const mc_chunk *chunk, uint32_t timestamp,
                  mc_error *why);
// Follows the last import. Export them through another converter.
bool import_finish(chunk_converter *converter, const char *dimension, mc_error *why);

#endif
