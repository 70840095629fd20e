// The block table as wick-host uses it: shared by threads, and with blocks files read from disk.

#ifndef HOST_BLOCKS_TABLE_H
#define HOST_BLOCKS_TABLE_H

#include "minecraft/blocks/block_table.h"

// Returns a table that knows the vanilla blocks, or NULL.
mc_blocks *block_table_create(mc_error *why);
// Reads a blocks file, and loads it as mc_blocks_load_text does.
bool block_table_load_file(mc_blocks *table, const char *path, mc_error *why);

#endif
