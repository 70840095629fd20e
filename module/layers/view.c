// The shapes of views, and the difference between two.

#include "layers/view.h"

#include <math.h>

#define EDGE WICK_MAX_CHUNK_COORDINATE

void view_shapes_init(view_shapes *shapes) {
    for (int distance = 0; distance <= (int)WICK_MAX_VIEW_DISTANCE; distance++) {
        for (int row = 0, reach = distance; row <= distance; row++) {
            while (reach * reach + row * row > distance * distance)
                reach--;
            uint8_t *centre = shapes->reach[WICK_SIGHT_DISC][distance] + distance;
            centre[row] = centre[-row] = (uint8_t)reach;
        }
        memset(shapes->reach[WICK_SIGHT_SQUARE][distance], distance, 2 * distance + 1);
    }
}

static void add_row(writer *chunks, int32_t z, int32_t first, int32_t last) {
    for (int32_t x = first; x <= last; x++)
        if (abs(x) <= EDGE && abs(z) <= EDGE)
            write_bytes(chunks, &(chunk_xz){x, z}, sizeof(chunk_xz));
}

void view_subtract(const chunk_view *view, const chunk_view *without, writer *chunks) {
    for (int32_t row = -view->distance; row <= view->distance; row++) {
        const int32_t z = view->centre.z + row, reach = view->reach[row];
        const int32_t first = view->centre.x - reach, last = view->centre.x + reach;
        if (!without || abs(z - without->centre.z) > without->distance) {
            add_row(chunks, z, first, last);
            continue;
        }
        const int32_t gap = without->reach[z - without->centre.z];
        const int32_t before = without->centre.x - gap - 1, after = without->centre.x + gap + 1;
        add_row(chunks, z, first, before < last ? before : last);
        add_row(chunks, z, after > first ? after : first, last);
    }
}

// False for NaN too.
static bool within_world(double blocks) {
    return blocks >= -16.0 * EDGE && blocks < 16.0 * (EDGE + 1);
}

static int32_t chunk_of(double blocks) {
    const int32_t towards_zero = (int32_t)blocks;
    return (towards_zero - (blocks < towards_zero)) >> 4;
}

wick_status chunk_of_position(double x, double y, double z, chunk_xz *pos, wick_error *error) {
    if (!within_world(x) || !isfinite(y) || !within_world(z))
        return fail(error, WICK_INVALID, "the position %g, %g, %g is outside the world", x, y, z);
    *pos = (chunk_xz){chunk_of(x), chunk_of(z)};
    return WICK_OK;
}
