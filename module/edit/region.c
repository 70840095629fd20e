// Every solid here is the cells for which three terms, one for each axis, sum to a limit or less.
// On a round axis the term is a squared distance. On any other it is 0 between the ends, and too
// large beyond them. A line is the union of such spheres.

#include "edit/region.h"

#include "base/sized.h"

enum { Y_AXIS = 2, ALL_AXES = 7 };

static int64_t magnitude(int64_t value) {
    return value < 0 ? -value : value;
}

static void exchange_ends(region *shape, int axis) {
    const int64_t from = shape->from[axis];
    shape->from[axis] = shape->to[axis];
    shape->to[axis] = from;
}

// A line runs up its longest axis, so that it has the same cells from either end.
static void orient_line(region *shape) {
    bool backwards = false;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t length = shape->to[axis] - shape->from[axis];
        if (magnitude(length) > shape->steps) {
            shape->steps = (uint32_t)magnitude(length);
            backwards = length < 0;
        }
    }
    for (int axis = 0; axis < 3 && backwards; axis++)
        exchange_ends(shape, axis);
}

wick_status region_read(region *out, const wick_region *theirs, const paint_kernels *kernels,
                        wick_error *error) {
    wick_region given;
    TRY(sized_read(&given, sizeof given, theirs, "wick_region", error));
    if (given.kind > WICK_REGION_LINE || given.flags & ~WICK_REGION_HOLLOW)
        return fail(error, WICK_UNSUPPORTED,
                    "this module does not know a region of kind %u with the flags 0x%x", given.kind,
                    given.flags);
    const uint32_t radius = given.kind == WICK_REGION_BOX ? 0 : given.radius;
    if (radius > WICK_MAX_RADIUS)
        return fail(error, WICK_LIMIT, "a radius of %u is larger than the limit of %u", radius,
                    WICK_MAX_RADIUS);
    *out = (region){.kernels = kernels,
                    .kind = given.kind,
                    .hollow = given.flags & WICK_REGION_HOLLOW,
                    .radius = (int32_t)radius,
                    .from = {given.x, given.y, given.z},
                    .to = {given.to_x, given.to_y, given.to_z},
                    .round_axes = given.kind == WICK_REGION_BOX ? 0 : ALL_AXES};
    if (given.kind == WICK_REGION_LINE) {
        orient_line(out);
        return WICK_OK;
    }
    if (given.kind == WICK_REGION_SPHERE)
        memcpy(out->to, out->from, sizeof out->to);
    unsigned long_axes = 0;
    for (int axis = 0; axis < 3; axis++) {
        long_axes |= (unsigned)(out->from[axis] != out->to[axis]) << axis;
        if (out->from[axis] > out->to[axis])
            exchange_ends(out, axis);
    }
    if (given.kind != WICK_REGION_CYLINDER)
        return WICK_OK;
    if (long_axes & (long_axes - 1))
        return fail(error, WICK_INVALID,
                    "a cylinder from %d, %d, %d to %d, %d, %d does not lie along x, y or z",
                    given.x, given.y, given.z, given.to_x, given.to_y, given.to_z);
    out->round_axes ^= long_axes ? long_axes : Y_AXIS;
    return WICK_OK;
}

// A coordinate of a line's cell: the nearest to the true line, or at a tie the one further on.
static int64_t line_at(const region *line, int axis, uint64_t step) {
    const int64_t length = line->to[axis] - line->from[axis];
    if (length == 0)
        return line->from[axis];
    const int64_t moved =
        (int64_t)((step * (uint64_t)magnitude(length) + line->steps / 2) / line->steps);
    return line->from[axis] + (length < 0 ? -moved : moved);
}

// The first step from `first` at which a line is past `mark` on an axis, or `end`.
static uint64_t step_past(const region *line, int axis, int64_t mark, uint64_t first,
                          uint64_t end) {
    const int64_t sign = line->to[axis] < line->from[axis] ? -1 : 1;
    while (first < end) {
        const uint64_t middle = (first + end) / 2;
        if (line_at(line, axis, middle) * sign > mark * sign)
            end = middle;
        else
            first = middle + 1;
    }
    return first;
}

// Finds the steps of a line, from `*first` up to `*end`, that come within its radius of a box on
// every axis. They are consecutive, as no coordinate ever turns back.
static void steps_near(const region *line, const int64_t low[3], const int64_t high[3],
                       uint64_t *first, uint64_t *end) {
    *first = 0;
    *end = (uint64_t)line->steps + 1;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t least = low[axis] - line->radius, most = high[axis] + line->radius;
        const bool falls = line->to[axis] < line->from[axis];
        *first = step_past(line, axis, falls ? most + 1 : least - 1, *first, *end);
        *end = step_past(line, axis, falls ? least : most, *first, *end);
    }
}

wick_box region_box(const region *shape, const wick_box *bounds) {
    static const wick_box empty = {.min_x = 1};
    int64_t low[3] = {bounds->min_x, bounds->min_y, bounds->min_z};
    int64_t high[3] = {bounds->max_x, bounds->max_y, bounds->max_z};
    const bool is_line = shape->kind == WICK_REGION_LINE;
    uint64_t first = 0, end = 1;
    if (is_line)
        steps_near(shape, low, high, &first, &end);
    for (int axis = 0; axis < 3; axis++) {
        if (first == end)
            return empty;
        const int64_t a = is_line ? line_at(shape, axis, first) : shape->from[axis];
        const int64_t b = is_line ? line_at(shape, axis, end - 1) : shape->to[axis];
        const int64_t reach = shape->round_axes >> axis & 1 ? shape->radius : 0;
        const int64_t least = (a < b ? a : b) - reach, most = (a < b ? b : a) + reach;
        low[axis] = least > low[axis] ? least : low[axis];
        high[axis] = most < high[axis] ? most : high[axis];
        if (low[axis] > high[axis])
            return empty;
    }
    return (wick_box){(int32_t)low[0],  (int32_t)low[1],  (int32_t)low[2],
                      (int32_t)high[0], (int32_t)high[1], (int32_t)high[2]};
}

// Adds the cells of one solid, in the 16x16x16 from `corner`.
static void add_solid(const region *shape, const int64_t from[3], const int64_t to[3],
                      const int64_t corner[3], bit_plane *cells) {
    // For whole numbers, this is the same as being below the square of the radius and a half.
    const int32_t limit = shape->radius * (shape->radius + 1);
    axis_terms terms;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t reach = shape->round_axes >> axis & 1 ? shape->radius : 0;
        for (int i = 0; i < 16; i++) {
            const int64_t at = corner[axis] + i;
            const int64_t away = at < from[axis] ? from[axis] - at
                                 : at > to[axis] ? at - to[axis]
                                                 : 0;
            terms.of[axis][i] = away > reach ? limit + 1 : (int32_t)(away * away);
        }
    }
    shape->kernels->add_within(&terms, limit, cells);
}

static void solid_cells(const region *shape, const int64_t corner[3], bit_plane *cells) {
    *cells = no_cells;
    if (shape->kind != WICK_REGION_LINE) {
        add_solid(shape, shape->from, shape->to, corner, cells);
        return;
    }
    uint64_t step, end;
    steps_near(shape, corner, (int64_t[]){corner[0] + 15, corner[1] + 15, corner[2] + 15}, &step,
               &end);
    for (; step < end && memcmp(cells, &all_cells, sizeof *cells) != 0; step++) {
        const int64_t centre[3] = {line_at(shape, 0, step), line_at(shape, 1, step),
                                   line_at(shape, 2, step)};
        add_solid(shape, centre, centre, corner, cells);
    }
}

void region_cells(const region *shape, int32_t x, int32_t y, int32_t z, bit_plane *cells) {
    const int64_t corner[3] = {(int64_t)x * 16, (int64_t)y * 16, (int64_t)z * 16};
    solid_cells(shape, corner, cells);
    if (!shape->hollow || bit_plane_empty(cells))
        return;
    const unsigned walled_axes = shape->kind == WICK_REGION_CYLINDER ? shape->round_axes : ALL_AXES;
    bit_plane interior = all_cells, neighbours;
    for (int face = 0; face < 6; face++) {
        if (!(walled_axes >> face / 2 & 1))
            continue;
        int64_t beside[3] = {corner[0], corner[1], corner[2]};
        beside[face / 2] += face % 2 ? 1 : -1;
        solid_cells(shape, beside, &neighbours);
        bit_plane_and(&interior, &neighbours);
    }
    bit_plane_and_not(cells, &interior);
}
