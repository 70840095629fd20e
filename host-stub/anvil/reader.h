// Reads chunks out of region files: fetches, inflates and decodes them.

#ifndef HOST_ANVIL_READER_H
#define HOST_ANVIL_READER_H

#include "anvil/region.h"
#include "blocks/table.h"
#include "minecraft/chunk/chunk.h"

// Holds the buffers and caches of one thread.
typedef struct anvil_reader anvil_reader;

// `declared_height` is what the world's settings say, if anything. Returns NULL without memory.
anvil_reader *anvil_reader_create(block_table *blocks, anvil_height declared_height, problem *why);
// NULL is ignored.
void anvil_reader_destroy(anvil_reader *reader);

// Reads the chunk at these world coordinates. `keep` is ANVIL_KEEP_*. `*chunk` is as for
// anvil_decode, or NULL. Damage and failures name the file and the chunk.
anvil_outcome anvil_read_chunk(anvil_reader *reader, const region_file *region, int32_t x,
                               int32_t z, unsigned keep, anvil_chunk **chunk, problem *why);

// That of the chunk that was read last, if its outcome was ANVIL_OK or ANVIL_UNFINISHED.
anvil_status anvil_reader_status(const anvil_reader *reader);

#endif
