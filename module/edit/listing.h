// Reading a buffer's contents, as the calls of the same names do.

#ifndef WICK_EDIT_LISTING_H
#define WICK_EDIT_LISTING_H

#include "edit/sketch.h"

// Sets `cell->value` as `kind`, a WICK_LIST_*, has it. `content` may be NULL, and gets a payload.
wick_status sketch_get(const sketch *contents, uint32_t kind, wick_cell *cell,
                       const payload **content, wick_error *error);

wick_status sketch_list(const sketch *contents, uint32_t kind, uint64_t *cursor, wick_cell *cells,
                        uint32_t capacity, uint32_t stride, uint32_t *count, wick_error *error);

wick_buffer_info sketch_info(const sketch *contents);

#endif
