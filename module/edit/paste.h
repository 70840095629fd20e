// Pasting one buffer's contents into another's, at any offset.

#ifndef WICK_EDIT_PASTE_H
#define WICK_EDIT_PASTE_H

#include "edit/sketch.h"
#include "world/registry.h"

// `offset` is x, y and z, and `flags` are WICK_WITHOUT_*. `source` is not the draft's own sketch.
wick_status paste_sketch(draft *work, const sketch *source, const int32_t offset[3], uint32_t flags,
                         registry *states, wick_error *error);

#endif
