// Views: discs and squares of chunks.

#ifndef WICK_LAYERS_VIEW_H
#define WICK_LAYERS_VIEW_H

#include <stdlib.h>

#include <wick/layers.h>

#include "base/bytes.h"

typedef struct chunk_xz {
    int32_t x, z;
} chunk_xz;

// How far each row of a view reaches to either side: by shape, distance and row.
typedef struct view_shapes {
    uint8_t reach[2][WICK_MAX_VIEW_DISTANCE + 1][2 * WICK_MAX_VIEW_DISTANCE + 1];
} view_shapes;

typedef struct chunk_view {
    chunk_xz centre;
    int32_t distance;
    const uint8_t *reach; // of the centre row; those before and after it are valid too
} chunk_view;

void view_shapes_init(view_shapes *shapes);

static inline chunk_view view_around(const view_shapes *shapes, chunk_xz centre, uint32_t shape,
                                     uint32_t distance) {
    return (chunk_view){centre, (int32_t)distance, shapes->reach[shape][distance] + distance};
}

static inline bool chunk_xz_equal(chunk_xz a, chunk_xz b) {
    return a.x == b.x && a.z == b.z;
}

static inline bool view_holds(const chunk_view *view, chunk_xz pos) {
    const int32_t rows = abs(pos.z - view->centre.z);
    return rows <= view->distance && abs(pos.x - view->centre.x) <= view->reach[rows];
}

// Appends the chunks of `view` that are not in `without`, which may be NULL, by z and then x.
void view_subtract(const chunk_view *view, const chunk_view *without, writer *chunks);

static inline wick_status chunk_xz_check(chunk_xz pos, wick_error *error) {
    const int32_t edge = WICK_MAX_CHUNK_COORDINATE;
    if (pos.x < -edge || pos.x > edge || pos.z < -edge || pos.z > edge)
        return fail(error, WICK_INVALID, "chunk %d, %d is further out than %d", pos.x, pos.z, edge);
    return WICK_OK;
}

// Checks a position in blocks, and finds its chunk.
wick_status chunk_of_position(double x, double y, double z, chunk_xz *pos, wick_error *error);

#endif
