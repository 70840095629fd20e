#include "layers/view.h"

#include <math.h>

#define EDGE WICK_MAX_CHUNK_COORDINATE

void view_shapes_init(view_shapes *shapes) {
    for (int distance = 0; distance <= (int)WICK_MAX_VIEW_DISTANCE; distance++) {
        for (int row = 0, reach = distance; row <= distance; row++) {
            while (reach * reach + row * row > distance * distance)
                reach--;
            uint8_t *middle = shapes->reach[WICK_SIGHT_DISC][distance] + distance;
            middle[row] = middle[-row] = (uint8_t)reach;
        }
        memset(shapes->reach[WICK_SIGHT_SQUARE][distance], distance, 2 * distance + 1);
    }
}

static void add_row(writer *spots, int32_t z, int32_t first, int32_t last) {
    for (int32_t x = first; x <= last; x++)
        if (abs(x) <= EDGE && abs(z) <= EDGE)
            write_bytes(spots, &(chunk_spot){x, z}, sizeof(chunk_spot));
}

void view_subtract(const chunk_view *view, const chunk_view *without, writer *spots) {
    for (int32_t row = -view->distance; row <= view->distance; row++) {
        const int32_t z = view->middle.z + row, reach = view->reach[row];
        const int32_t first = view->middle.x - reach, last = view->middle.x + reach;
        if (!without || abs(z - without->middle.z) > without->distance) {
            add_row(spots, z, first, last);
            continue;
        }
        const int32_t gap = without->reach[z - without->middle.z];
        const int32_t before = without->middle.x - gap - 1, after = without->middle.x + gap + 1;
        add_row(spots, z, first, before < last ? before : last);
        add_row(spots, z, after > first ? after : first, last);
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

wick_status spot_of_position(double x, double y, double z, chunk_spot *spot, wick_error *error) {
    if (!within_world(x) || !isfinite(y) || !within_world(z))
        return fail(error, WICK_INVALID, "the position %g, %g, %g is outside the world", x, y, z);
    *spot = (chunk_spot){chunk_of(x), chunk_of(z)};
    return WICK_OK;
}
