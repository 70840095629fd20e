// From the block table's states to the protocol's numbers.

#ifndef MC_PROTOCOL_BLOCK_IDS_H
#define MC_PROTOCOL_BLOCK_IDS_H

#include "minecraft/base/buffer.h"
#include "minecraft/blocks/block_table.h"

typedef struct block_ids {
    block_table *table;
    block_arena arena;
    name_index blocks;
    buffer found; // for each state that was asked for, its number plus one, as a uint16_t
} block_ids;

// Free it afterwards, whether or not this fails.
bool block_ids_init(block_ids *ids, block_table *table, problem *why);
void block_ids_free(block_ids *ids);

// A block that this version of the game lacks gets the number of one that is much like it.
uint32_t block_id(block_ids *ids, uint32_t state);

#endif
