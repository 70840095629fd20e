// Reading a buffer: the ABI's get_*, list_cells and buffer_info.

#ifndef WICK_EDIT_LISTING_H
#define WICK_EDIT_LISTING_H

#include "edit/patch_map.h"

// Sets `cell->value` for `kind`, a WICK_LIST_*. For a payload, `content` gets it unless NULL.
wick_status patch_map_get(const patch_map *contents, uint32_t kind, wick_cell *cell,
                          const payload **content, wick_error *error);

wick_status patch_map_list(const patch_map *contents, uint32_t kind, uint64_t *cursor,
                           wick_cell *cells, uint32_t capacity, uint32_t stride, uint32_t *count,
                           wick_error *error);

wick_buffer_info patch_map_info(const patch_map *contents);

#endif
