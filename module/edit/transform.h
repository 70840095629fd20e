// Mirroring and turning a buffer's contents.

#ifndef WICK_EDIT_TRANSFORM_H
#define WICK_EDIT_TRANSFORM_H

#include "edit/patch_map.h"

// Fills the transaction's patch map, which must be empty. It checks the host's struct.
wick_status transform_patches(transaction *txn, const patch_map *source,
                              const wick_transform *theirs, wick_error *error);

#endif
