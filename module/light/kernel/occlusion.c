// Builds the face occlusion of a section's own shaped cells: one by one, or, where many cells have
// few shapes between them, as in a roof, on a bit plane for each shape.

#include "light/kernel/occlusion.h"

#include "base/cpu.h"

enum { MIN_CELLS_FOR_PLANES = 96, MAX_SHAPE_PLANES = 16 };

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
            out->cells[out->count++] = no_cells;
        }
        bit_plane_set(&out->cells[seen[slot].plane], at->cell);
    }
    return true;
}

// Adds the cells whose neighbour beyond `face`, within the section, is one of `cells`.
ALWAYS_INLINE void add_neighbours(bit_plane *restrict onto, const bit_plane *restrict cells,
                                  int face) {
    const int step = face & 1 ? 1 : -1, first = !(face & 1);
    if (face / 2 == 0) {
        for (int y = first; y < first + 15; y++)
            for (int z = 0; z < 16; z++)
                onto->rows[y][z] |= cells->rows[y + step][z];
    } else if (face / 2 == 1) {
        for (uint32_t word = 0; word < BIT_PLANE_WORDS; word++) {
            const uint64_t own = bit_plane_word(cells, word);
            const bool at_end = word % 4 == (face & 1 ? 3 : 0);
            const uint64_t next = at_end ? 0 : bit_plane_word(cells, word + (uint32_t)step);
            const uint64_t sum = bit_plane_word(onto, word) |
                                 (face & 1 ? own >> 16 | next << 48 : own << 16 | next >> 48);
            memcpy((char *)onto + word * sizeof sum, &sum, sizeof sum);
        }
    } else {
        for (int y = 0; y < 16; y++)
            for (int z = 0; z < 16; z++)
                onto->rows[y][z] |=
                    (uint16_t)(face & 1 ? cells->rows[y][z] >> 1 : cells->rows[y][z] << 1);
    }
}

// Blocks the steps up one axis that two partial faces cover only together.
ALWAYS_INLINE void block_inner_pairs(const shape_planes *planes, int upper, bit_plane *blocked) {
    for (int a = 0; a < planes->count; a++) {
        bit_plane partnered;
        bool any = false;
        for (int b = 0; b < planes->count && planes->shapes[a]->partial >> upper & 1; b++) {
            if (!(planes->shapes[b]->partial >> opposite_face(upper) & 1) ||
                !faces_cover(planes->shapes[a], upper, planes->shapes[b]))
                continue;
            if (!any)
                partnered = no_cells;
            any = true;
            add_neighbours(&partnered, &planes->cells[b], upper);
        }
        if (any) {
            bit_plane_and(&partnered, &planes->cells[a]);
            bit_plane_or(blocked, &partnered);
        }
    }
}

// The cells of a plane that lie on one side, by side_index.
ALWAYS_INLINE void side_of_plane(const bit_plane *cells, int face, uint64_t out[4]) {
    const int end = face & 1 ? 15 : 0;
    uint16_t rows[16];
    for (int i = 0; i < 16 && face / 2 < 2; i++)
        rows[i] = face / 2 == 0 ? cells->rows[end][i] : cells->rows[i][end];
    for (uint32_t y = 0; y < 16 && face / 2 == 2; y++) {
        // Bit 16 * row + 4 * word of `spread` belongs at 4 * word + row.
        uint64_t spread = 0;
#pragma GCC unroll 4
        for (uint32_t word = 0; word < 4; word++)
            spread |= (bit_plane_word(cells, y * 4 + word) >> end & 0x0001000100010001U)
                      << word * 4;
        rows[y] = (uint16_t)(spread >> 45 | spread >> 30 | spread >> 15 | spread);
    }
    memcpy(out, rows, sizeof rows);
}

ALWAYS_INLINE void add_faces(const bit_plane *cells, const shape *own, int face,
                             own_occlusion *out) {
    if (own->full >> face & 1)
        bit_plane_or(&out->steps.blocked[face], cells);
    if (!(own->partial >> face & 1))
        return;
    uint64_t members[4];
    side_of_plane(cells, face, members);
    partial_faces *side = &out->sides[face];
    for (int word = 0; word < 4; word++) {
        side->any[word] |= members[word];
#pragma GCC unroll 4
        for (int corner = 0; corner < 4; corner++)
            side->corners[corner][word] |=
                covers_corner(own->faces[face], corner) ? members[word] : 0;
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
        add_neighbours(&blocked[upper], &blocked[lower], upper);
        add_neighbours(&blocked[lower], &blocked[upper], lower);
    }
}

void occlusion_build(const shaped_cell *list, size_t count, const shape_table *shapes,
                     bool entered_face, own_occlusion *out) {
    memset(out, 0, sizeof *out);
    shape_planes planes;
    if (count >= MIN_CELLS_FOR_PLANES && sort_into_planes(list, count, shapes, &planes))
        build_by_plane(&planes, entered_face, out);
    else
        build_by_cell(list, count, shapes, entered_face, out);
}
