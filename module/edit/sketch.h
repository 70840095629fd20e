// The contents of a buffer, and drafts: changes to them that happen whole or not at all.

#ifndef WICK_EDIT_SKETCH_H
#define WICK_EDIT_SKETCH_H

#include "base/map.h"
#include "edit/column.h"

typedef struct sketch_entry {
    int32_t x, z;
    column *sections; // NULL once all of it is unset
    // During a draft that has touched it:
    column *before;
    uint32_t touched_before; // the index of another such entry plus one, or 0
    bool touched;
} sketch_entry;

// Empty when all but the first three fields are zero.
typedef struct sketch {
    const host_services *services;
    uint32_t tracking;     // WICK_TRACK_*
    wick_box bounds;       // of whole sections
    sketch_entry *entries; // in the order in which they were first touched
    size_t count, capacity, emptied;
    map places; // by chunk, the index of its entry plus one
} sketch;

// All that any world can hold.
extern const wick_box widest_bounds;

void sketch_clear(sketch *contents);

// Makes a sketch that shares the columns. The caller clears it, even after a failure.
wick_status sketch_copy(sketch *copy, const sketch *contents, wick_error *error);

// These two give NULL if there is none. They take the coordinates of a chunk and a section.
column *sketch_column(const sketch *contents, int32_t x, int32_t z);
slot *sketch_slot(const sketch *contents, int32_t x, int32_t y, int32_t z);

static inline bool box_contains(const wick_box *box, int64_t x, int64_t y, int64_t z) {
    return x >= box->min_x && x <= box->max_x && y >= box->min_y && y <= box->max_y &&
           z >= box->min_z && z <= box->max_z;
}

wick_status refuse_outside(const wick_box *bounds, int64_t x, int64_t y, int64_t z,
                           wick_error *error);

static inline wick_status bounds_check(const wick_box *bounds, int64_t x, int64_t y, int64_t z,
                                       wick_error *error) {
    return box_contains(bounds, x, y, z) ? WICK_OK : refuse_outside(bounds, x, y, z, error);
}

// It keeps a share of each column that it touches, so changes go to copies, and failing only has to
// put the old columns back.
typedef struct draft {
    sketch *contents;
    toolkit tools;
    size_t count_before;
    uint32_t last_touched; // as in sketch_entry
} draft;

// `space` may be NULL for work on single cells.
draft draft_begin(sketch *contents, workspace *space);
// Keeps the changes if `status` is WICK_OK and the tracking allows them. Returns how it ended.
wick_status draft_end(draft *work, wick_status status, wick_error *error);

// What these two give lasts until the next call on the draft.
wick_status draft_column(draft *work, int32_t x, int32_t z, column ***out, wick_error *error);
// Takes the coordinates of any cell of the section, and checks them against the bounds.
wick_status draft_slot(draft *work, int64_t x, int64_t y, int64_t z, slot **out, wick_error *error);

wick_status sketch_set_block(sketch *contents, const wick_cell *block, wick_error *error);
wick_status sketch_set_blocks(sketch *contents, const wick_cell *blocks, uint32_t count,
                              uint32_t stride, wick_error *error);
wick_status sketch_set_payload(sketch *contents, int32_t x, int32_t y, int32_t z, const void *bytes,
                               uint32_t length, wick_error *error);

#endif
