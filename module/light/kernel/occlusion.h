// Face occlusion: which steps into a section's cells are blocked by block shapes, such as the
// bottom of a slab. What a section's own shapes block is built once, with its masks. A propagation
// adds what the neighbours' shapes block at its borders; see border_occlusion.h.

#ifndef WICK_LIGHT_KERNEL_OCCLUSION_H
#define WICK_LIGHT_KERNEL_OCCLUSION_H

#include "base/cpu.h"
#include "section/bit_plane.h"
#include "world/shapes.h"

typedef struct shaped_cell {
    uint16_t cell, shape;
} shaped_cell;

// The position in a cell's index of the coordinate that a step through `face` changes.
static inline int axis_shift(int face) {
    return 8 - face / 2 * 4;
}

static inline bool cell_on_side(uint32_t cell, int face) {
    return (cell >> axis_shift(face) & 15) == (face & 1 ? 15 : 0);
}

// The sides of its section that a cell lies on, a bit for each face.
static inline unsigned sides_of_cell(uint32_t cell) {
    static const uint8_t ends[16] = {[0] = 1, [15] = 2};
    return ends[cell >> 8] | ends[cell >> 4 & 15] << 2 | (unsigned)ends[cell & 15] << 4;
}

// The cell beyond a face, which wraps into the next section.
static inline uint32_t cell_beyond(uint32_t cell, int face) {
    const uint32_t field = 15U << axis_shift(face);
    return (cell & ~field) | ((cell + ((face & 1 ? 1U : 15U) << axis_shift(face))) & field);
}

// The 256 cells on one side of a section are numbered by their other two coordinates: z and x, y
// and x, or z and y, which are the orders that a bit plane yields most cheaply.
static inline uint32_t side_index(uint32_t cell, int face) {
    const uint32_t x = cell & 15, z = cell >> 4 & 15, y = cell >> 8;
    return (face / 2 == 1 ? y : z) << 4 | (face / 2 == 2 ? y : x);
}

static inline uint32_t side_cell(uint32_t index, int face) {
    const uint32_t end = face & 1 ? 15 : 0, high = index >> 4, low = index & 15;
    return face / 2 == 0   ? end << 8 | index
           : face / 2 == 1 ? high << 8 | end << 4 | low
                           : low << 8 | high << 4 | end;
}

// Whether a face and the one that it touches cover the whole square between them.
static inline bool faces_cover(const shape *own, int face, const shape *other) {
    uint64_t near[4], far[4];
    memcpy(near, own->faces[face], sizeof near);
    memcpy(far, other->faces[opposite_face(face)], sizeof far);
    return ((near[0] | far[0]) & (near[1] | far[1]) & (near[2] | far[2]) & (near[3] | far[3])) ==
           UINT64_MAX;
}

// blocked[f] holds the cells that light cannot enter through their face f. Six planes, not one for
// each axis, because WICK_WORLD_ENTERED_FACE blocks a step in one direction only.
typedef struct face_occlusion {
    bit_plane blocked[FACES];
} face_occlusion;

// The cells on one side, by side_index, whose outer face is partly covered. Two such faces can
// block a step only if they cover all four corners between them, which rules out most pairs.
typedef struct partial_faces {
    uint64_t any[4], corners[4][4];
} partial_faces;

// What a section's shapes block if no neighbour has any.
typedef struct own_occlusion {
    face_occlusion steps;
    partial_faces sides[FACES];
} own_occlusion;

#define occlusion_build PER_CPU(occlusion_build)

// `list` is in the order of its cells. For kernel sources alone.
void occlusion_build(const shaped_cell *list, size_t count, const shape_table *shapes,
                     bool entered_face, own_occlusion *out);

#endif
