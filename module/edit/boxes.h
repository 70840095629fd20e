// Changes to a box of a buffer. Each checks its box, and leaves a failure for its draft to undo.

#ifndef WICK_EDIT_BOXES_H
#define WICK_EDIT_BOXES_H

#include "edit/sketch.h"
#include "world/world.h"

// The cells that a world can hold. Any thread.
wick_box world_bounds(const world *w);

wick_status box_fill(draft *work, const wick_box *box, uint32_t state, wick_error *error);
wick_status box_fill_biome(draft *work, const wick_box *box, uint32_t biome, wick_error *error);
wick_status box_unset(draft *work, const wick_box *box, wick_error *error);

// These two take a world that the caller has entered; for the first it may be NULL.
wick_status box_replace(draft *work, world *w, const wick_box *box, uint32_t from, uint32_t to,
                        wick_error *error);
wick_status box_copy(draft *work, world *w, const wick_box *box, uint32_t flags, wick_error *error);

#endif
