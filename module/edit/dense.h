// Moving whole sections and dense arrays into a buffer, and dense arrays out. The arguments are
// those of the ABI's calls, and are checked here.

#ifndef WICK_EDIT_DENSE_H
#define WICK_EDIT_DENSE_H

#include "edit/patch_map.h"

wick_status dense_set_section(transaction *txn, int32_t x, int32_t y, int32_t z,
                              const wick_view *theirs, wick_error *error);
wick_status dense_set_box(transaction *txn, uint32_t kind, const wick_box *box,
                          const wick_dense_box *theirs, wick_error *error);
wick_status dense_get_box(const patch_map *contents, section_scratch *space, uint32_t kind,
                          const wick_box *box, uint32_t unset, uint32_t *values, uint64_t capacity,
                          wick_error *error);

#endif
