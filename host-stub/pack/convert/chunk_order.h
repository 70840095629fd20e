// The order in which chunks are written to region files.

#ifndef HOST_PACK_CONVERT_CHUNK_ORDER_H
#define HOST_PACK_CONVERT_CHUNK_ORDER_H

#include <wick/base.h>

#include "anvil/region.h"

// Whether a region at this x or z, in chunks, has a name that region_parse_name accepts.
static inline bool chunk_fits_a_region(int32_t coordinate) {
    const int32_t most = WICK_MAX_CHUNK_COORDINATE / REGION_SIDE - 1;
    return coordinate >> 5 >= -most && coordinate >> 5 <= most;
}

// As for qsort: by region, and then by slot.
static inline int chunk_order_compare(int32_t a_x, int32_t a_z, int32_t b_x, int32_t b_z) {
    return a_z >> 5 != b_z >> 5   ? (a_z >> 5) - (b_z >> 5)
           : a_x >> 5 != b_x >> 5 ? (a_x >> 5) - (b_x >> 5)
                                  : (int)region_slot(a_x, a_z) - (int)region_slot(b_x, b_z);
}

#endif
