// A rectangle of chunks, both corners included.

#ifndef HOST_ANVIL_AREA_H
#define HOST_ANVIL_AREA_H

#include <sys/param.h>

#include "anvil/region.h"

typedef struct chunk_area {
    int32_t min_x, min_z, max_x, max_z;
} chunk_area;

#define AREA_EVERYWHERE ((chunk_area){INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX})
#define AREA_NOWHERE ((chunk_area){INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN})

static inline bool area_is_empty(chunk_area area) {
    return area.min_x > area.max_x || area.min_z > area.max_z;
}

static inline bool area_holds(chunk_area area, int32_t x, int32_t z) {
    return x >= area.min_x && x <= area.max_x && z >= area.min_z && z <= area.max_z;
}

static inline chunk_area area_overlap(chunk_area a, chunk_area b) {
    return (chunk_area){MAX(a.min_x, b.min_x), MAX(a.min_z, b.min_z), MIN(a.max_x, b.max_x),
                        MIN(a.max_z, b.max_z)};
}

// The least area that also holds this chunk.
static inline chunk_area area_including(chunk_area area, int32_t x, int32_t z) {
    return (chunk_area){MIN(x, area.min_x), MIN(z, area.min_z), MAX(x, area.max_x),
                        MAX(z, area.max_z)};
}

static inline chunk_area area_of_region(region_pos region) {
    int32_t x = region.x * REGION_SIDE, z = region.z * REGION_SIDE;
    return (chunk_area){x, z, x + REGION_SIDE - 1, z + REGION_SIDE - 1};
}

#endif
