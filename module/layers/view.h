// Views: discs and squares of chunks.

#ifndef WICK_LAYERS_VIEW_H
#define WICK_LAYERS_VIEW_H

#include <stdlib.h>

#include <wick/layers.h>

#include "base/bytes.h"

typedef struct chunk_spot {
    int32_t x, z;
} chunk_spot;

// How far each row of a view reaches to either side: by shape, distance and row.
typedef struct view_shapes {
    uint8_t reach[2][WICK_MAX_VIEW_DISTANCE + 1][2 * WICK_MAX_VIEW_DISTANCE + 1];
} view_shapes;

typedef struct chunk_view {
    chunk_spot middle;
    int32_t distance;
    const uint8_t *reach; // of the middle row; those before and after it are valid too
} chunk_view;

void view_shapes_init(view_shapes *shapes);

static inline chunk_view view_around(const view_shapes *shapes, chunk_spot middle, uint32_t shape,
                                     uint32_t distance) {
    return (chunk_view){middle, (int32_t)distance, shapes->reach[shape][distance] + distance};
}

static inline bool spot_equal(chunk_spot a, chunk_spot b) {
    return a.x == b.x && a.z == b.z;
}

static inline bool view_holds(const chunk_view *view, chunk_spot spot) {
    const int32_t rows = abs(spot.z - view->middle.z);
    return rows <= view->distance && abs(spot.x - view->middle.x) <= view->reach[rows];
}

// Appends the chunk_spots of `view` that are not in `without`, which may be NULL, by z and then x.
void view_subtract(const chunk_view *view, const chunk_view *without, writer *spots);

static inline wick_status spot_check(chunk_spot spot, wick_error *error) {
    const int32_t edge = WICK_MAX_CHUNK_COORDINATE;
    if (spot.x < -edge || spot.x > edge || spot.z < -edge || spot.z > edge)
        return fail(error, WICK_INVALID, "chunk %d, %d is further out than %d", spot.x, spot.z,
                    edge);
    return WICK_OK;
}

// Checks a position in blocks, and finds its chunk.
wick_status spot_of_position(double x, double y, double z, chunk_spot *spot, wick_error *error);

#endif
