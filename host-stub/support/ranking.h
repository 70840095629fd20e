// Keeps the first few of any number of items, in an order that does not depend on their arrival.

#ifndef HOST_SUPPORT_RANKING_H
#define HOST_SUPPORT_RANKING_H

#include "minecraft/base/buffer.h"

// Set the first three fields, and zero the rest.
typedef struct ranking {
    size_t item_size;
    size_t limit;
    int (*compare)(const void *left, const void *right); // as for qsort, with no ties
    mc_buffer items;
} ranking;

// Fails only without memory.
bool ranking_add(ranking *list, const void *item);

// Returns the items in order. They last until the next addition, or until `items` is freed.
const void *ranking_finish(ranking *list, size_t *count);

#endif
