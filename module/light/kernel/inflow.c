// Finds a section's inflow. A neighbour's border is first gathered into one vector for each bit of
// its levels, so that all its 256 cells are then sorted by level at once.

#include "light/kernel/inflow.h"

#include "section/bit_plane_ops.h"

// The cells that touch the section from beyond one face. To the north and south a row is a layer;
// to the west and east, a bit of each row is.
typedef struct border {
    vec bits[4];
    vec open; // the cell that it touches could take light
} border;

// Adds the next layer of the neighbour beyond `face`, and moves the earlier ones along.
ALWAYS_INLINE vec shift_in(vec gathered, vec layer, int face) {
    switch (face) {
    case WICK_FACE_NORTH:
        return vec_rows_down(gathered, layer);
    case WICK_FACE_SOUTH:
        return vec_rows_up(gathered, layer);
    case WICK_FACE_WEST:
        return vec_or(vec_shr16(gathered, 1), vec_and(layer, vec_splat16(0x8000)));
    default:
        return vec_or(vec_add16(gathered, gathered), vec_and(layer, vec_splat16(1)));
    }
}

// Moves the section's own cells on one side to the places of those that they touch.
ALWAYS_INLINE vec seen_from_beyond(vec layer, int face) {
    switch (face) {
    case WICK_FACE_NORTH:
        return vec_rows_up(vec_zero(), layer);
    case WICK_FACE_SOUTH:
        return vec_rows_down(vec_zero(), layer);
    case WICK_FACE_WEST:
        return vec_shl16(layer, 15);
    default:
        return vec_shr16(layer, 15);
    }
}

// Whether shift_in leaves the last layer at place 15, so that it must be the highest, or at 0.
ALWAYS_INLINE bool ends_high(int face) {
    return face == WICK_FACE_SOUTH || face == WICK_FACE_WEST;
}

ALWAYS_INLINE border gather_border(const inflow_input *in, int face, int lowest, int highest) {
    border b = {{vec_zero(), vec_zero(), vec_zero(), vec_zero()}, vec_zero()};
    for (int i = lowest; i <= highest; i++) {
        const int y = ends_high(face) ? i : highest + lowest - i;
#pragma GCC unroll 4
        for (int bit = 0; bit < 4; bit++)
            b.bits[bit] = shift_in(b.bits[bit], vec_load(in->beside[face]->bits[y][bit]), face);
        const vec open =
            vec_and_not(bit_plane_layer(in->enterable, y), vec_load(in->own->bits[y][0]));
        b.open = shift_in(b.open, seen_from_beyond(open, face), face);
    }
    return b;
}

ALWAYS_INLINE vec cells_of_level(const border *b, int level) {
    vec cells = b->open;
#pragma GCC unroll 4
    for (int bit = 3; bit >= 0; bit--)
        cells = level >> bit & 1 ? vec_and(cells, b->bits[bit]) : vec_and_not(cells, b->bits[bit]);
    return cells;
}

// The places along the border's height at which two sets have cells, 16 bits for each.
ALWAYS_INLINE uint32_t heights_of(vec a, vec b, int face) {
    if (face == WICK_FACE_WEST || face == WICK_FACE_EAST)
        return (uint32_t)vec_merge_rows(a, b, vec_zero());
    return ~vec_top_bits(vec_narrow(vec_shr16(vec_equal16(a, vec_zero()), 8),
                                    vec_shr16(vec_equal16(b, vec_zero()), 8)));
}

ALWAYS_INLINE bool add_side(const inflow_input *in, int face, layer_mask by_level[16]) {
    if (in->beside[face] == &all_dark)
        return false;
    const int lowest = __builtin_ctz(in->layers), highest = 31 - __builtin_clz(in->layers);
    const border b = gather_border(in, face, lowest, highest);
    if (!vec_any(vec_and(b.open, vec_or(b.bits[1], vec_or(b.bits[2], b.bits[3])))))
        return false;
#pragma GCC unroll 7
    for (int level = 2; level < 16; level += 2) {
        const uint32_t places =
            heights_of(cells_of_level(&b, level), cells_of_level(&b, level + 1), face);
        // Places that no layer has filled are empty, so neither half spills into the other.
        const uint32_t layers = ends_high(face) ? places >> (15 - highest) : places << lowest;
        by_level[level - 1] |= (layer_mask)layers;
        by_level[level] |= (layer_mask)(layers >> 16);
    }
    return true;
}

bool find_inflow(const inflow_input *section, layer_mask by_level[16]) {
    vec_store(by_level, vec_zero());
    bool any = false;
#pragma GCC unroll 4
    for (int face = WICK_FACE_NORTH; face < FACES; face++)
        any |= add_side(section, face, by_level);
    return any;
}
