// The block table as wick-host uses it: shared by threads, and with blocks files read from disk.

#ifndef HOST_BLOCKS_TABLE_H
#define HOST_BLOCKS_TABLE_H

#include "minecraft/blocks/block_table.h"

// Returns a table that knows the vanilla blocks, or NULL.
block_table *block_table_create(problem *why);
// Reads a blocks file, and loads it as block_table_load_text does.
bool block_table_load_file(block_table *table, const char *path, problem *why);

#endif
