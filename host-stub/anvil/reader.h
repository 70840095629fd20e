// Reads chunks out of region files: fetches, inflates and decodes them.

#ifndef HOST_ANVIL_READER_H
#define HOST_ANVIL_READER_H

#include "anvil/region.h"
#include "blocks/table.h"
#include "minecraft/chunk/chunk.h"

// Holds the buffers and caches of one thread.
typedef struct anvil_reader anvil_reader;

// `declared_height` is what the world's settings say, if anything. Returns NULL without memory.
anvil_reader *anvil_reader_create(mc_blocks *blocks, mc_height declared_height, mc_error *why);
// NULL is ignored.
void anvil_reader_destroy(anvil_reader *reader);

// Reads the chunk at these world coordinates. `keep` is MC_KEEP_*. `*chunk` is as for
// mc_decode_chunk, or NULL. Damage and failures name the file and the chunk.
mc_outcome anvil_read_chunk(anvil_reader *reader, const region_file *region, int32_t x, int32_t z,
                            unsigned keep, mc_chunk **chunk, mc_error *why);

// Inflates and decodes a chunk that is already in memory. Its problems name nothing.
mc_outcome anvil_decode_stored(anvil_reader *reader, const stored_chunk *stored, int32_t x,
                               int32_t z, unsigned keep, mc_chunk **chunk, mc_error *why);

// That of the chunk that was read last, if its outcome was MC_OK or MC_UNFINISHED.
mc_chunk_status anvil_reader_status(const anvil_reader *reader);

#endif
