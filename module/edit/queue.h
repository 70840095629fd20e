// The order of a world's pending pieces. The caller must have entered the world.
//
// Each chunk has a lane of pieces, oldest run first, and only the first may be written. A queued
// piece is ready, or parked until its chunk is loaded, or neither while it is being written.

#ifndef WICK_EDIT_QUEUE_H
#define WICK_EDIT_QUEUE_H

#include "edit/edit.h"

static inline bool piece_queued(const piece *part) {
    return list_linked(&part->lane);
}

static inline map *lane_map(desk *table, int32_t x, int32_t z) {
    const uint32_t mixed = (uint32_t)x * 0x9E3779B1U ^ (uint32_t)z * 0x85EBCA6BU;
    return &table->lanes[mixed >> (32 - LANE_MAP_BITS)];
}

static inline piece *lane_first(desk *table, int32_t x, int32_t z) {
    return map_get(lane_map(table, x, z), map_key(x, z));
}

// Puts a piece at the end of its lane, neither ready nor parked. False without memory.
bool piece_enqueue(piece *part);
void piece_dequeue(piece *part);

// These three change a queued piece's condition, whatever it was.
void piece_take(piece *part);
void piece_make_ready(piece *part, bool first);
void piece_park(piece *part);

// Makes the lane's parked pieces ready.
void lane_wake(desk *table, int32_t x, int32_t z);

// Moves an edit on from writing if it has nothing left, and puts it in the list for its stage.
void edit_review(edit *job);
// Sends it to the back of that list.
void edit_set_stage(edit *job, stage next);

#endif
