// Kernels over block masks: finishing new ones, comparing two, and changing one cell.

#include "light/kernel/step.h"

// Without the string instruction that compilers like, which is slow to start.
ALWAYS_INLINE void copy_plane(bit_plane *to, const bit_plane *from) {
#pragma GCC unroll 16
    for (int y = 0; y < 16; y++)
        vec_store(to->rows[y], bit_plane_layer(from, y));
}

ALWAYS_INLINE bool any_on_side(const bit_plane *cells, int face) {
    if (face == WICK_FACE_DOWN || face == WICK_FACE_UP)
        return vec_any(bit_plane_layer(cells, face == WICK_FACE_UP ? 15 : 0));
    vec outline = vec_zero();
#pragma GCC unroll 16
    for (int y = 0; y < 16; y++)
        outline = vec_or(outline, bit_plane_layer(cells, y));
    return face == WICK_FACE_NORTH ? vec_first_row(outline) != 0
           : face == WICK_FACE_SOUTH
               ? vec_last_row(outline) != 0
               : vec_any(vec_and(outline, vec_splat16(face == WICK_FACE_WEST ? 1 : 0x8000)));
}

static void finish(block_masks *masks, bit_plane *end, const block_masks *earlier,
                   const shape_table *shapes, bool entered_face) {
    masks->bytes = (uint32_t)((char *)end - (char *)masks);
    if (masks->shaped_count == 0)
        return;
    own_occlusion *occlusion = (own_occlusion *)end;
    masks->shaped = masks_shaped_list(end);
    masks->occlusion = occlusion;
    masks->bytes += sizeof *occlusion + masks->shaped_count * sizeof(shaped_cell);
    if (earlier && masks_have_same_shapes(masks, earlier)) {
        for (int face = 0; face < FACES; face++) {
            copy_plane(&occlusion->steps.blocked[face], &earlier->occlusion->steps.blocked[face]);
            occlusion->sides[face] = earlier->occlusion->sides[face];
        }
        masks->full_sides = earlier->full_sides;
        masks->partial_sides = earlier->partial_sides;
        return;
    }
    occlusion_build(masks->shaped, masks->shaped_count, shapes, entered_face, occlusion);
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++) {
        masks->full_sides |= any_on_side(&occlusion->steps.blocked[face], face) << face;
        masks->partial_sides |= vec_any(vec_load(occlusion->sides[face].any)) << face;
    }
}

static void add_difference(bit_plane *differing, const bit_plane *a, const bit_plane *b) {
#pragma GCC unroll 16
    for (int y = 0; y < 16; y++)
        vec_store(differing->rows[y],
                  vec_or(bit_plane_layer(differing, y),
                         vec_xor(bit_plane_layer(a, y), bit_plane_layer(b, y))));
}

static void add_different_shapes(bit_plane *differing, const block_masks *a, const block_masks *b) {
    size_t i = 0, k = 0;
    const size_t in_a = a->shaped_count, in_b = b->shaped_count;
    const shaped_cell *of_a = a->shaped, *of_b = b->shaped;
    while (i < in_a && k < in_b) {
        const shaped_cell first = of_a[i], second = of_b[k];
        if (first.cell != second.cell || first.shape != second.shape)
            bit_plane_set(differing, first.cell < second.cell ? first.cell : second.cell);
        i += first.cell <= second.cell;
        k += second.cell <= first.cell;
    }
    for (; i < in_a; i++)
        bit_plane_set(differing, of_a[i].cell);
    for (; k < in_b; k++)
        bit_plane_set(differing, of_b[k].cell);
}

// Emission and opacity levels as one set, in the order of their planes.
static uint32_t level_set(const block_masks *masks) {
    return masks->emissions | (uint32_t)masks->partial_opacities << 16;
}

static uint32_t compare(const block_masks *a, const block_masks *b, bit_plane *differing) {
    bit_plane_clear(differing);
    if (a == b)
        return 0;
    add_difference(differing, a->passable, b->passable);
    if (a->transparent != a->passable || b->transparent != b->passable)
        add_difference(differing, a->transparent, b->transparent);
    const bit_plane *next_a = a->level_planes, *next_b = b->level_planes;
    for (uint32_t left = level_set(a) | level_set(b); left; left &= left - 1)
        add_difference(differing, level_set(a) & left & -left ? next_a++ : &no_cells,
                       level_set(b) & left & -left ? next_b++ : &no_cells);
    if (!masks_have_same_shapes(a, b))
        add_different_shapes(differing, a, b);
    uint32_t count = 0;
    for (unsigned left = bit_plane_layers(differing); left; left &= left - 1)
#pragma GCC unroll 4
        for (uint32_t word = 0; word < 4; word++)
            count += (uint32_t)__builtin_popcountll(
                bit_plane_word(differing, (uint32_t)__builtin_ctz(left) * 4 + word));
    return count;
}

// Returns `before` with the cell set or cleared: a constant plane, or a copy at `*next`.
static const bit_plane *plane_with_cell(const bit_plane *before, uint32_t cell, bool member,
                                        bool may_be_full, bit_plane **next) {
    const vec alone = layer_of_cell(cell), layer = bit_plane_layer(before, cell >> 8);
    copy_plane(*next, before);
    vec_store((*next)->rows[cell >> 8], member ? vec_or(layer, alone) : vec_and_not(layer, alone));
    const vec uniform = member ? vec_ones() : vec_zero();
    vec others = vec_zero();
#pragma GCC unroll 16
    for (int y = 0; y < 16; y++)
        others = vec_or(others, vec_xor(bit_plane_layer(*next, y), uniform));
    if (vec_any(others) || (member && !may_be_full))
        return (*next)++;
    return member ? &all_cells : &no_cells;
}

// plane_with_cell for each plane of a set of emission or opacity levels, and returns the new set.
// `new_level` has the bit of the cell's new level, or none.
static uint16_t level_planes_with_cell(const bit_plane **before, unsigned level_set, uint32_t cell,
                                       unsigned new_level, bit_plane **next) {
    unsigned remaining = 0;
    for (unsigned left = level_set | new_level; left; left &= left - 1) {
        const unsigned bit = left & -left;
        const bit_plane *old = level_set & bit ? (*before)++ : &no_cells;
        remaining |=
            plane_with_cell(old, cell, bit == new_level, false, next) != &no_cells ? bit : 0;
    }
    return (uint16_t)remaining;
}

// Returns the length of the new list.
static uint16_t shapes_with_cell(const block_masks *before, uint32_t cell, uint32_t id,
                                 shaped_cell *list) {
    size_t count = before->shaped_count;
    if (count > 0)
        memcpy(list, before->shaped, count * sizeof *list);
    if (masks_shape_at(before, cell) == id)
        return (uint16_t)count;
    size_t place = 0;
    while (place < count && list[place].cell < cell)
        place++;
    const size_t from = place + (place < count && list[place].cell == cell), to = place + (id != 0);
    memmove(list + to, list + from, (count - from) * sizeof *list);
    if (id)
        list[place] = (shaped_cell){(uint16_t)cell, (uint16_t)id};
    return (uint16_t)(count - from + to);
}

static const block_masks *with_cell(const block_masks *before, uint32_t cell, traits now,
                                    const shape_table *shapes, bool entered_face,
                                    block_masks *buffer) {
    const uint32_t opacity = traits_opacity(now), y = cell >> 8;
    bit_plane *next = (bit_plane *)((char *)buffer + MASKS_HEADER_BYTES);
    *buffer = (block_masks){.passable =
                                plane_with_cell(before->passable, cell, opacity <= 1, true, &next)};
    buffer->transparent =
        before->transparent == before->passable && opacity != 1
            ? buffer->passable
            : plane_with_cell(before->transparent, cell, opacity == 0, true, &next);
    buffer->level_planes = next;
    const bit_plane *level_planes = before->level_planes;
    buffer->emissions = level_planes_with_cell(&level_planes, before->emissions, cell,
                                               1U << traits_emission(now) & ~1U, &next);
    buffer->partial_opacities = level_planes_with_cell(&level_planes, before->partial_opacities,
                                                       cell, 1U << opacity & 0x7FFC, &next);
    buffer->shaped_count =
        shapes_with_cell(before, cell, traits_shape(now), masks_shaped_list(next));
    finish(buffer, next, before, shapes, entered_face);

    const bool solid_layer = opacity == 15 && !buffer->partial_opacities &&
                             !vec_any(bit_plane_layer(buffer->passable, y));
    buffer->enterable =
        (layer_mask)((before->enterable & ~(1U << y)) | (unsigned)!solid_layer << y);
    if (buffer->bytes > MASKS_HEADER_BYTES)
        return buffer;
    return buffer->passable == &no_cells      ? &solid_masks
           : buffer->transparent == &no_cells ? &water_masks
                                              : &air_masks;
}

const masks_kernels PER_CPU(masks_kernels) = {
    .finish = finish, .compare = compare, .with_cell = with_cell};
