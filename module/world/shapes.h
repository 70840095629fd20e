// The distinct shapes of an engine's blocks. Shapes are only ever added, so a thread that has seen
// an id can read its shape without a lock.

#ifndef WICK_WORLD_SHAPES_H
#define WICK_WORLD_SHAPES_H

#include "base/map.h"

enum { FACES = 6, SHAPE_PAGE = 64 };

// Faces come in opposite pairs, the lower side first.
static inline int opposite_face(int face) {
    return face ^ 1;
}

typedef struct shape {
    uint16_t faces[FACES][16];
    uint8_t full;    // bit f: face f is covered
    uint8_t partial; // bit f: some of face f is covered, but not all
    // Bit f: face f is at least half covered. Of two faces that block light together, one must be.
    uint8_t large;
} shape;

typedef struct shape_table {
    shape *pages[(WICK_MAX_SHAPES + SHAPE_PAGE) / SHAPE_PAGE];
    uint32_t count;
    map by_hash; // ids. Shapes with one hash take the keys that follow it
} shape_table;

// Ids start at 1; 0 is no shape.
static inline const shape *shape_at(const shape_table *table, uint32_t id) {
    return &table->pages[id / SHAPE_PAGE][id % SHAPE_PAGE];
}

// One thread at a time.
wick_status shapes_intern(shape_table *table, const host_services *services,
                          const wick_block_info *info, uint32_t *id, wick_error *error);
void shapes_free(shape_table *table, const host_services *services);

#endif
