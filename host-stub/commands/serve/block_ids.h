// From the block table's states to the protocol's numbers.

#ifndef HOST_SERVE_BLOCK_IDS_H
#define HOST_SERVE_BLOCK_IDS_H

#include "blocks/block_table.h"
#include "support/buffer.h"

typedef struct block_ids {
    block_table *table;
    buffer known; // a uint16_t for each state, 0 where there is none
    struct {
        uint32_t solid, glowing, small_light, liquid;
    } stand_ins;
} block_ids;

// Free `known` afterwards, whether or not it fails.
bool block_ids_init(block_ids *ids, block_table *table, problem *why);

// A block that is not listed gets the number of one that is much like it to light.
uint32_t block_id(const block_ids *ids, uint32_t state);

#endif
