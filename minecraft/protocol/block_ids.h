// From the block table's states to the protocol's numbers.

#ifndef MC_PROTOCOL_BLOCK_IDS_H
#define MC_PROTOCOL_BLOCK_IDS_H

#include "minecraft/base/buffer.h"
#include "minecraft/blocks/block_table.h"

typedef struct mc_block_ids {
    mc_blocks *table;
    mc_arena arena;
    mc_names blocks;
    mc_buffer found; // for each state that was asked for, its number plus one, as a uint16_t
} mc_block_ids;

// Free it afterwards, whether or not this fails.
bool mc_block_ids_init(mc_block_ids *ids, mc_blocks *table, mc_error *why);
void mc_block_ids_free(mc_block_ids *ids);

// A block that this version of the game lacks gets the number of one that is much like it.
uint32_t mc_block_id(mc_block_ids *ids, uint32_t state);

#endif
