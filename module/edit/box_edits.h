// Fill, replace, unset and copy over a box of a buffer. Each checks its box. After a failure,
// ending the transaction rolls back what was changed.

#ifndef WICK_EDIT_BOX_EDITS_H
#define WICK_EDIT_BOX_EDITS_H

#include "edit/patch_map.h"
#include "world/world.h"

// The cells that a world can hold. Any thread.
wick_box world_bounds(const world *w);

wick_status box_fill(transaction *txn, const wick_box *box, uint32_t state, wick_error *error);
wick_status box_fill_biome(transaction *txn, const wick_box *box, uint32_t biome,
                           wick_error *error);
wick_status box_unset(transaction *txn, const wick_box *box, wick_error *error);

// These two take a world that the caller has entered; for the first it may be NULL.
wick_status box_replace(transaction *txn, world *w, const wick_box *box, uint32_t from, uint32_t to,
                        wick_error *error);
wick_status box_copy(transaction *txn, world *w, const wick_box *box, uint32_t flags,
                     wick_error *error);

#endif
