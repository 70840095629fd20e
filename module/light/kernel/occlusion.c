// Builds the face occlusion of a section's own shaped cells: one by one, or, where many cells have
// few shapes between them, as in a roof, on a bit plane for each shape.

#include "light/kernel/occlusion.h"

#include "section/bit_plane_ops.h"

enum { MIN_CELLS_FOR_PLANES = 48, MAX_SHAPE_PLANES = 16 };

ALWAYS_INLINE bool covers_corner(const uint16_t rows[16], int corner) {
    return rows[corner / 2 * 15] >> corner % 2 * 15 & 1;
}

ALWAYS_INLINE void add_partial_face(partial_faces *side, uint32_t index, const uint16_t rows[16]) {
    side->any[index / 64] |= UINT64_C(1) << index % 64;
#pragma GCC unroll 4
    for (int corner = 0; corner < 4; corner++)
        side->corners[corner][index / 64] |= (uint64_t)covers_corner(rows, corner) << index % 64;
}

// The shape of `cell`, or NULL. Cells must be asked for in order, as `*next` only moves forward.
ALWAYS_INLINE const shape *seek_shape(const shaped_cell **next, const shaped_cell *end,
                                      uint32_t cell, const shape_table *shapes) {
    while (*next < end && (*next)->cell < cell)
        ++*next;
    return *next < end && (*next)->cell == cell ? shape_at(shapes, (*next)->shape) : NULL;
}

// A pair of shapes that block a step only together is found from the lower one.
static void build_by_cell(const shaped_cell *list, size_t count, const shape_table *shapes,
                          bool entered_face, own_occlusion *out) {
    const shaped_cell *end = list + count, *ahead[FACES / 2] = {list, list, list};
    for (const shaped_cell *at = list; at < end; at++) {
        const shape *own = shape_at(shapes, at->shape);
#pragma GCC unroll 6
        for (int face = 0; face < FACES; face++) {
            const bool inner = !entered_face && !cell_on_side(at->cell, face);
            const uint32_t next = at->cell + (face & 1 ? 1U : -1U) * (1U << axis_shift(face));
            bool blocked = own->full >> face & 1;
            if (own->partial >> face & 1 && cell_on_side(at->cell, face)) {
                add_partial_face(&out->sides[face], side_index(at->cell, face), own->faces[face]);
            } else if (face & 1 && inner && own->partial >> face & 1) {
                const shape *other = seek_shape(&ahead[face / 2], end, next, shapes);
                blocked = other && faces_cover(own, face, other);
            }
            if (blocked)
                bit_plane_set(&out->steps.blocked[face], at->cell);
            if (blocked && inner)
                bit_plane_set(&out->steps.blocked[opposite_face(face)], next);
        }
    }
}

typedef struct shape_planes {
    bit_plane cells[MAX_SHAPE_PLANES];
    const shape *shapes[MAX_SHAPE_PLANES];
    int count;
} shape_planes;

// False if there are too many shapes, or if the ids of two collide.
static bool sort_into_planes(const shaped_cell *list, size_t count, const shape_table *shapes,
                             shape_planes *out) {
    struct {
        uint16_t id, plane;
    } seen[256] = {0};
    out->count = 0;
    for (const shaped_cell *at = list; at < list + count; at++) {
        const uint8_t slot = (uint8_t)at->shape;
        if (__builtin_expect(seen[slot].id != at->shape, 0)) {
            if (seen[slot].id || out->count == MAX_SHAPE_PLANES)
                return false;
            seen[slot].id = at->shape;
            seen[slot].plane = (uint16_t)out->count;
            out->shapes[out->count] = shape_at(shapes, at->shape);
            bit_plane_clear(&out->cells[out->count++]);
        }
        bit_plane_set(&out->cells[seen[slot].plane], at->cell);
    }
    return true;
}

// The cells of a layer whose neighbour beyond `face`, within the section, is one of `cells`.
ALWAYS_INLINE vec layer_before(const bit_plane *cells, int y, int face) {
    const int next = face & 1 ? y + 1 : y - 1;
    if (face / 2 == 0)
        return next < 0 || next > 15 ? vec_zero() : bit_plane_layer(cells, next);
    const vec layer = bit_plane_layer(cells, y);
    if (face / 2 == 1)
        return face & 1 ? vec_rows_up(layer, vec_zero()) : vec_rows_down(layer, vec_zero());
    return face & 1 ? vec_shr16(layer, 1) : vec_shl16(layer, 1);
}

// Adds those of `among` whose neighbour beyond `face` is one of `cells`.
ALWAYS_INLINE void add_neighbours(bit_plane *onto, const bit_plane *among, const bit_plane *cells,
                                  int face) {
#pragma GCC unroll 16
    for (int y = 0; y < 16; y++)
        vec_store(onto->rows[y],
                  vec_or(bit_plane_layer(onto, y),
                         vec_and(bit_plane_layer(among, y), layer_before(cells, y, face))));
}

static void add_cells(bit_plane *onto, const bit_plane *cells) {
#pragma GCC unroll 16
    for (int y = 0; y < 16; y++)
        vec_store(onto->rows[y], vec_or(bit_plane_layer(onto, y), bit_plane_layer(cells, y)));
}

// Blocks the steps up one axis that two partial faces cover only together.
ALWAYS_INLINE void block_inner_pairs(const shape_planes *planes, int upper, bit_plane *blocked) {
    for (int a = 0; a < planes->count; a++)
        for (int b = 0; b < planes->count && planes->shapes[a]->partial >> upper & 1; b++)
            if (planes->shapes[b]->partial >> opposite_face(upper) & 1 &&
                faces_cover(planes->shapes[a], upper, planes->shapes[b]))
                add_neighbours(blocked, &planes->cells[a], &planes->cells[b], upper);
}

// The cells of a plane that lie on one side, by side_index.
ALWAYS_INLINE vec side_of_plane(const bit_plane *cells, int face) {
    const int end = face & 1 ? 15 : 0;
    if (face / 2 == 0)
        return bit_plane_layer(cells, end);
    if (face / 2 == 1) {
        uint16_t rows[16];
#pragma GCC unroll 16
        for (int y = 0; y < 16; y++)
            rows[y] = cells->rows[y][end];
        return vec_load(rows);
    }
    vec side = vec_zero();
#pragma GCC unroll 16
    for (int y = 15; y >= 0; y--) {
        const vec layer = bit_plane_layer(cells, y);
        side = vec_or(vec_add16(side, side),
                      face & 1 ? vec_shr16(layer, 15) : vec_and(layer, vec_splat16(1)));
    }
    return side;
}

ALWAYS_INLINE void add_faces(const bit_plane *cells, const shape *own, int face,
                             own_occlusion *out) {
    if (own->full >> face & 1)
        add_cells(&out->steps.blocked[face], cells);
    if (!(own->partial >> face & 1))
        return;
    const vec members = side_of_plane(cells, face);
    partial_faces *side = &out->sides[face];
    vec_store(side->any, vec_or(vec_load(side->any), members));
#pragma GCC unroll 4
    for (int corner = 0; corner < 4; corner++) {
        const vec covered = vec_splat16(covers_corner(own->faces[face], corner) ? 0xFFFF : 0);
        vec_store(side->corners[corner],
                  vec_or(vec_load(side->corners[corner]), vec_and(members, covered)));
    }
}

static void build_by_plane(const shape_planes *planes, bool entered_face, own_occlusion *out) {
    bit_plane *blocked = out->steps.blocked;
#pragma GCC unroll 3
    for (int lower = 0; lower < FACES; lower += 2) {
        const int upper = lower + 1;
        for (int i = 0; i < planes->count; i++) {
            add_faces(&planes->cells[i], planes->shapes[i], lower, out);
            add_faces(&planes->cells[i], planes->shapes[i], upper, out);
        }
        if (entered_face)
            continue;
        block_inner_pairs(planes, upper, &blocked[upper]);
        add_neighbours(&blocked[upper], &all_cells, &blocked[lower], upper);
        add_neighbours(&blocked[lower], &all_cells, &blocked[upper], lower);
    }
}

void occlusion_build(const shaped_cell *list, size_t count, const shape_table *shapes,
                     bool entered_face, own_occlusion *out) {
    fill_vectors(out, sizeof *out / sizeof(vec), vec_zero());
    shape_planes planes;
    if (count >= MIN_CELLS_FOR_PLANES && sort_into_planes(list, count, shapes, &planes))
        build_by_plane(&planes, entered_face, out);
    else
        build_by_cell(list, count, shapes, entered_face, out);
}
