// The blocks that are set in one section: their states, packed, and which cells they are.

#ifndef WICK_EDIT_BLOCK_PATCH_H
#define WICK_EDIT_BLOCK_PATCH_H

#include <wick/edit.h>

#include "base/refcount.h"
#include "section/packed.h"

// Up to this many cells, a list of states is smaller than packed ones, and visiting each cell is
// quicker than unpacking a section.
enum { FEW_CELLS = 128 };

// Reference-counted and copy-on-write. NULL is the empty patch, and no other patch is empty.
typedef struct block_patch {
    refcount refs;
    uint32_t count;
    packed_section states; // undefined for cells that are not set
    bit_plane *cells;      // NULL if all are set
    uint16_t *order;       // the cells as they were first set, if the patch is linked
    size_t order_capacity;
    uint32_t *listed; // replaces `states` for up to FEW_CELLS: one state for each of `order`
} block_patch;

static inline const bit_plane *block_patch_cells(const block_patch *blocks) {
    return !blocks ? &no_cells : blocks->cells ? blocks->cells : &all_cells;
}

// The WICK_TRACK_* in use, which is never the automatic one.
static inline uint32_t block_patch_tracking(const block_patch *blocks) {
    return blocks->order ? WICK_TRACK_LINKED : blocks->cells ? WICK_TRACK_BITMAP : WICK_TRACK_NONE;
}

// The cells in the order of their tracking, in the patch's own memory or in `room`.
static inline const uint16_t *block_patch_list(const block_patch *blocks,
                                               uint16_t room[SECTION_CELLS]) {
    if (blocks->order)
        return blocks->order;
    bit_plane_list(block_patch_cells(blocks), room);
    return room;
}

// The states of block_patch_list, likewise.
const uint32_t *block_patch_states(const block_patch *blocks, const uint16_t *cells,
                                   uint32_t *room);

// Starts fetching what writing the patch will read.
ALWAYS_INLINE void block_patch_prefetch(const block_patch *blocks) {
    if (blocks->listed) {
        prefetch_bytes(blocks->order, blocks->count * sizeof *blocks->order);
        prefetch_bytes(blocks->listed, blocks->count * sizeof *blocks->listed);
        return;
    }
    if (blocks->cells)
        prefetch_bytes(blocks->cells, sizeof *blocks->cells);
    if (blocks->states.palette) {
        prefetch_bytes(blocks->states.palette, blocks->states.palette_count * sizeof(uint32_t));
        prefetch_bytes(blocks->states.words, layout_bytes(blocks->states.bits));
    }
}

// The cell must be set.
uint32_t block_patch_get(const block_patch *blocks, uint32_t cell);
void block_patch_unpack(const block_patch *blocks, unpacked_section *unpacked);

// A patch of `count` cells, linked if given an order, whose states are still to be given: packed,
// or by block_patch_assign. NULL without memory.
block_patch *block_patch_create(const host_services *services, const bit_plane *cells,
                                uint32_t count, const uint16_t *order);
void block_patch_release(const host_services *services, block_patch *blocks);

// Gives a new patch the states of its block_patch_list. False without memory.
bool block_patch_assign(block_patch *blocks, const host_services *services, const uint16_t *cells,
                        const uint32_t *states);

// What is needed to change a buffer's patches.
typedef struct patch_context {
    const host_services *services;
    uint32_t tracking;      // WICK_TRACK_*
    section_scratch *space; // may be NULL for block_patch_set
} patch_context;

// These three fail only without memory, and then leave the patch as it was.

bool block_patch_set(block_patch **blocks, const patch_context *ctx, uint32_t cell, uint32_t state);
// Sets `cells` to what the scratch's front has there.
bool block_patch_merge(block_patch **blocks, const patch_context *ctx, const bit_plane *cells);
bool block_patch_unset(block_patch **blocks, const patch_context *ctx, const bit_plane *cells);

// Overwrites all of the scratch's front but `cells`, so that it holds only their states.
void isolate_cells(section_scratch *space, const bit_plane *cells);

#endif
