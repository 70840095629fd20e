// The blocks that are set in one section: their states, packed, and which cells they are.

#ifndef WICK_EDIT_PATCH_H
#define WICK_EDIT_PATCH_H

#include <wick/edit.h>

#include "base/refcount.h"
#include "section/packed.h"

// Up to this many cells, a list of states is smaller than packed ones, and visiting each cell is
// quicker than unpacking a section.
enum { FEW_CELLS = 128 };

// Shared, and copied when it is changed. NULL is the empty patch, and no other patch is empty.
typedef struct patch {
    refcount refs;
    uint32_t count;
    packed_section states; // those of the other cells mean nothing
    bit_plane *cells;      // NULL if all are set
    uint16_t *order;       // the cells as they were first set, if the patch is linked
    size_t order_capacity;
    uint32_t
        *listed; // in place of `states`, while a few were set one by one: the states of `order`
} patch;

static inline const bit_plane *patch_cells(const patch *blocks) {
    return !blocks ? &no_cells : blocks->cells ? blocks->cells : &all_cells;
}

// The WICK_TRACK_* in use, which is never the automatic one.
static inline uint32_t patch_tracking(const patch *blocks) {
    return blocks->order ? WICK_TRACK_LINKED : blocks->cells ? WICK_TRACK_BITMAP : WICK_TRACK_NONE;
}

// The cells in the order of their tracking, in the patch's own memory or in `room`.
static inline const uint16_t *patch_list(const patch *blocks, uint16_t room[SECTION_CELLS]) {
    if (blocks->order)
        return blocks->order;
    bit_plane_list(patch_cells(blocks), room);
    return room;
}

// The states of patch_list, likewise.
const uint32_t *patch_list_states(const patch *blocks, const uint16_t *cells, uint32_t *room);

// Starts fetching what writing the patch will read.
ALWAYS_INLINE void patch_prefetch(const patch *blocks) {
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
uint32_t patch_get(const patch *blocks, uint32_t cell);
void patch_load(const patch *blocks, unpacked_section *unpacked);

// A patch of `count` cells, linked if given an order, whose states are still to be given: packed,
// or by patch_assign. NULL without memory.
patch *patch_make(const host_services *services, const bit_plane *cells, uint32_t count,
                  const uint16_t *order);
void patch_drop(const host_services *services, patch *blocks);

// Gives a new patch the states of its patch_list. False without memory.
bool patch_assign(patch *blocks, const host_services *services, const uint16_t *cells,
                  const uint32_t *states);

// What changes to a buffer's patches need.
typedef struct toolkit {
    const host_services *services;
    uint32_t tracking; // WICK_TRACK_*
    workspace *space;  // not for patch_set
} toolkit;

// These three fail only without memory, and then leave the patch as it was.

bool patch_set(patch **blocks, const toolkit *tools, uint32_t cell, uint32_t state);
// Sets `cells` to what the workspace's front has there.
bool patch_cover(patch **blocks, const toolkit *tools, const bit_plane *cells);
bool patch_unset(patch **blocks, const toolkit *tools, const bit_plane *cells);

// Overwrites all of the workspace's front but `cells`, so that it holds only their states.
void isolate_cells(workspace *space, const bit_plane *cells);

#endif
