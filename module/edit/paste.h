// Pasting one buffer's contents into another's, at any offset.

#ifndef WICK_EDIT_PASTE_H
#define WICK_EDIT_PASTE_H

#include "edit/patch_map.h"
#include "world/registry.h"

// `offset` is x, y and z, and `flags` are the ABI's. `source` must not be the destination.
wick_status paste_patches(transaction *txn, const patch_map *source, const int32_t offset[3],
                          uint32_t flags, registry *states, wick_error *error);

#endif
