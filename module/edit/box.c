// Checking boxes, and cutting them by section.

#include "edit/box.h"

enum { FARTHEST = WICK_MAX_CHUNK_COORDINATE * 16 };

const wick_box max_bounds = {-FARTHEST,     INT32_MIN, -FARTHEST,
                             FARTHEST + 15, INT32_MAX, FARTHEST + 15};

static int32_t lower(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static int32_t higher(int32_t a, int32_t b) {
    return a > b ? a : b;
}

wick_box box_intersection(const wick_box *a, const wick_box *b) {
    return (wick_box){higher(a->min_x, b->min_x), higher(a->min_y, b->min_y),
                      higher(a->min_z, b->min_z), lower(a->max_x, b->max_x),
                      lower(a->max_y, b->max_y),  lower(a->max_z, b->max_z)};
}

wick_box box_union(const wick_box *a, const wick_box *b) {
    return (wick_box){lower(a->min_x, b->min_x),  lower(a->min_y, b->min_y),
                      lower(a->min_z, b->min_z),  higher(a->max_x, b->max_x),
                      higher(a->max_y, b->max_y), higher(a->max_z, b->max_z)};
}

wick_status fail_outside(const wick_box *bounds, int64_t x, int64_t y, int64_t z,
                         wick_error *error) {
    return fail(error, WICK_INVALID,
                "%lld, %lld, %lld lies outside the world, which is %d, %d, %d to %d, %d, %d",
                (long long)x, (long long)y, (long long)z, bounds->min_x, bounds->min_y,
                bounds->min_z, bounds->max_x, bounds->max_y, bounds->max_z);
}

wick_status box_check(const wick_box *box, const wick_box *bounds, wick_error *error) {
    if (!box)
        return fail(error, WICK_INVALID, "the box is NULL");
    if (box_is_empty(box))
        return fail(error, WICK_INVALID, "the box %d, %d, %d to %d, %d, %d has a min above its max",
                    box->min_x, box->min_y, box->min_z, box->max_x, box->max_y, box->max_z);
    TRY(bounds_check(bounds, box->min_x, box->min_y, box->min_z, error));
    TRY(bounds_check(bounds, box->max_x, box->max_y, box->max_z, error));
    const unsigned long long width = box_span(box->min_x, box->max_x),
                             height = box_span(box->min_y, box->max_y),
                             depth = box_span(box->min_z, box->max_z);
    if (width * depth > WICK_MAX_BOX_CELLS / height)
        return fail(error, WICK_LIMIT,
                    "a box of %llu by %llu by %llu is larger than the limit of %llu cells", width,
                    height, depth, WICK_MAX_BOX_CELLS);
    const unsigned long long chunks =
        box_span(box->min_x >> 4, box->max_x >> 4) * box_span(box->min_z >> 4, box->max_z >> 4);
    if (chunks > WICK_MAX_BUFFER_CHUNKS)
        return fail(error, WICK_LIMIT, "a box over %llu chunks is larger than the limit of %u",
                    chunks, WICK_MAX_BUFFER_CHUNKS);
    if (box_span(box->min_y >> 4, box->max_y >> 4) > WICK_MAX_BUFFER_SECTIONS)
        return fail(error, WICK_LIMIT, "a box %llu high is taller than the limit of %u sections",
                    height, WICK_MAX_BUFFER_SECTIONS);
    return WICK_OK;
}

static void clip(box_part *part, int axis, int32_t section, int32_t low, int32_t high) {
    part->low[axis] = low >> 4 == section ? low & 15 : 0;
    part->high[axis] = high >> 4 == section ? high & 15 : 15;
}

void box_part_in(box_part *part, const wick_box *box, int32_t x, int32_t y, int32_t z) {
    clip(part, 0, x, box->min_x, box->max_x);
    clip(part, 1, y, box->min_y, box->max_y);
    clip(part, 2, z, box->min_z, box->max_z);
    if ((part->low[0] | part->low[1] | part->low[2]) == 0 &&
        (part->high[0] & part->high[1] & part->high[2]) == 15)
        part->cells = all_cells;
    else
        bit_plane_from_box(&part->cells, part->low, part->high);
}

uint64_t box_part_cubes(const box_part *part, int margin) {
    int low[3], high[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = (part->low[axis] + margin) & ~3;
        high[axis] = part->high[axis] - margin;
    }
    uint64_t cubes = 0;
    for (int y = low[1]; y <= high[1]; y += 4)
        for (int z = low[2]; z <= high[2]; z += 4)
            for (int x = low[0]; x <= high[0]; x += 4)
                cubes |= UINT64_C(1) << wick_biome_index(x, y, z);
    return cubes;
}
