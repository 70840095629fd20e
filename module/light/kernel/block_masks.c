// Reading, comparing and copying block masks, and changing one cell of them.

#include "light/kernel/block_masks.h"

const block_masks air_masks = {
    .passable = &all_cells, .transparent = &all_cells, .enterable = ALL_LAYERS};
const block_masks water_masks = {
    .passable = &all_cells, .transparent = &no_cells, .enterable = ALL_LAYERS};
const block_masks solid_masks = {.passable = &no_cells, .transparent = &no_cells};

void masks_finish(block_masks *masks, bit_plane *end, const shape_table *shapes,
                  bool entered_face) {
    masks->bytes = (uint32_t)((char *)end - (char *)masks);
    if (masks->shaped_count == 0)
        return;
    masks->shaped = masks_shaped_list(end);
    masks->occlusion = (own_occlusion *)end;
    masks->bytes += sizeof(own_occlusion) + masks->shaped_count * sizeof(shaped_cell);
    occlusion_build(masks->shaped, masks->shaped_count, shapes, entered_face, (own_occlusion *)end);
}

uint32_t masks_shape_at(const block_masks *masks, uint32_t cell) {
    if (masks->shaped_count == 0)
        return 0;
    const shaped_cell *at = masks->shaped;
    for (size_t left = masks->shaped_count; left > 1; left -= left / 2)
        at += at[left / 2].cell <= cell ? left / 2 : 0;
    return at->cell == cell ? at->shape : 0;
}

static void add_difference(bit_plane *restrict differing, const bit_plane *restrict a,
                           const bit_plane *restrict b) {
    for (int y = 0; y < 16 && a != b; y++)
        for (int z = 0; z < 16; z++)
            differing->rows[y][z] |= a->rows[y][z] ^ b->rows[y][z];
}

// Emission and opacity levels as one set, in the order of their planes.
static uint32_t level_set(const block_masks *masks) {
    return masks->emissions | (uint32_t)masks->partial_opacities << 16;
}

static uint32_t count_cells(const bit_plane *cells) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < BIT_PLANE_WORDS; i++)
        if (bit_plane_word(cells, i))
            count += (uint32_t)__builtin_popcountll(bit_plane_word(cells, i));
    return count;
}

bool masks_have_same_shapes(const block_masks *a, const block_masks *b) {
    return a->shaped_count == b->shaped_count &&
           (!a->shaped_count ||
            memcmp(a->shaped, b->shaped, a->shaped_count * sizeof *a->shaped) == 0);
}

bool masks_have_same_opacity(const block_masks *a, const block_masks *b) {
    const size_t partial_bytes =
        (size_t)__builtin_popcount(a->partial_opacities) * sizeof(bit_plane);
    return memcmp(a->passable, b->passable, sizeof(bit_plane)) == 0 &&
           memcmp(a->transparent, b->transparent, sizeof(bit_plane)) == 0 &&
           a->partial_opacities == b->partial_opacities &&
           (!partial_bytes || memcmp(masks_partial(a, 0), masks_partial(b, 0), partial_bytes) == 0);
}

uint32_t masks_compare(const block_masks *a, const block_masks *b, bit_plane *differing) {
    *differing = no_cells;
    add_difference(differing, a->passable, b->passable);
    if (a->transparent != a->passable || b->transparent != b->passable)
        add_difference(differing, a->transparent, b->transparent);
    const bit_plane *next_a = a->level_planes, *next_b = b->level_planes;
    for (uint32_t left = level_set(a) | level_set(b); left; left &= left - 1)
        add_difference(differing, level_set(a) & left & -left ? next_a++ : &no_cells,
                       level_set(b) & left & -left ? next_b++ : &no_cells);
    if (masks_have_same_shapes(a, b))
        return count_cells(differing);
    for (size_t i = 0, k = 0; i < a->shaped_count || k < b->shaped_count;) {
        const uint32_t in_a = i < a->shaped_count ? a->shaped[i].cell : SECTION_CELLS;
        const uint32_t in_b = k < b->shaped_count ? b->shaped[k].cell : SECTION_CELLS;
        if (in_a != in_b || a->shaped[i].shape != b->shaped[k].shape)
            bit_plane_set(differing, in_a < in_b ? in_a : in_b);
        i += in_a <= in_b;
        k += in_b <= in_a;
    }
    return count_cells(differing);
}

static const void *relocate(const void *pointer, const block_masks *to, const block_masks *from) {
    uintptr_t offset = (uintptr_t)pointer - (uintptr_t)from;
    return offset <= from->bytes && pointer != &no_cells && pointer != &all_cells
               ? (const char *)to + offset
               : pointer;
}

void masks_copy(block_masks *to, const block_masks *from) {
    memcpy(to, from, from->bytes);
    to->passable = relocate(from->passable, to, from);
    to->transparent = relocate(from->transparent, to, from);
    to->level_planes = relocate(from->level_planes, to, from);
    to->occlusion = relocate(from->occlusion, to, from);
    to->shaped = relocate(from->shaped, to, from);
}

traits masks_traits_at(const block_masks *masks, uint32_t cell) {
    uint32_t opacity = bit_plane_test(masks->transparent, cell) ? 0
                       : bit_plane_test(masks->passable, cell)  ? 1
                                                                : 15;
    for (unsigned left = masks->partial_opacities; left; left &= left - 1)
        if (bit_plane_test(masks_partial(masks, __builtin_ctz(left)), cell))
            opacity = (uint32_t)__builtin_ctz(left);
    const uint32_t emission = (uint32_t)masks_emission_at(masks, cell);
    return opacity | emission << 4 | masks_shape_at(masks, cell) << 8;
}

// Whether two planes are equal in all rows but one.
static bool other_rows_equal(const bit_plane *a, const bit_plane *b, uint32_t row) {
    const size_t before = row * sizeof a->rows[0][0], after = before + sizeof a->rows[0][0];
    return memcmp(a, b, before) == 0 &&
           memcmp((const char *)a + after, (const char *)b + after, sizeof *a - after) == 0;
}

// Returns `before` with the cell set or cleared: a constant plane, or a copy at `*next`.
static const bit_plane *plane_with_cell(const bit_plane *before, uint32_t cell, bool member,
                                        bool may_be_full, bit_plane **next) {
    const uint32_t y = cell >> 8, z = cell >> 4 & 15;
    const uint16_t bits =
        (uint16_t)((before->rows[y][z] & ~(1U << (cell & 15))) | (unsigned)member << (cell & 15));
    const bit_plane *uniform = bits == 0                       ? &no_cells
                               : bits == 0xFFFF && may_be_full ? &all_cells
                                                               : NULL;
    if (uniform && other_rows_equal(before, uniform, cell >> 4))
        return uniform;
        // By layers: compilers copy a whole plane with an instruction that is slow to start.
#pragma GCC unroll 16
    for (int layer = 0; layer < 16; layer++)
        memcpy((*next)->rows[layer], before->rows[layer], sizeof before->rows[layer]);
    (*next)->rows[y][z] = bits;
    return (*next)++;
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

static void shapes_with_cell(const block_masks *before, uint32_t cell, uint32_t id,
                             const shape_table *shapes, bool entered_face, block_masks *masks,
                             bit_plane *end) {
    shaped_cell *list = masks_shaped_list(end);
    if (before->shaped_count && masks_shape_at(before, cell) == id) {
        const size_t bytes = sizeof(own_occlusion) + before->shaped_count * sizeof *list;
        masks->occlusion = memcpy(end, before->occlusion, bytes);
        masks->shaped = list;
        masks->shaped_count = before->shaped_count;
        masks->shaped_sides = before->shaped_sides;
        masks->bytes = (uint32_t)((char *)end + bytes - (char *)masks);
        return;
    }
    size_t i = 0;
    for (; i < before->shaped_count && before->shaped[i].cell < cell; i++)
        masks_add_shaped(masks, list, before->shaped[i], shapes);
    if (id)
        masks_add_shaped(masks, list, (shaped_cell){(uint16_t)cell, (uint16_t)id}, shapes);
    for (; i < before->shaped_count; i++)
        if (before->shaped[i].cell != cell)
            masks_add_shaped(masks, list, before->shaped[i], shapes);
    masks_finish(masks, end, shapes, entered_face);
}

const block_masks *masks_with_cell(const block_masks *before, uint32_t cell, traits now,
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
    shapes_with_cell(before, cell, traits_shape(now), shapes, entered_face, buffer, next);

    const bool solid_layer =
        opacity == 15 && !buffer->partial_opacities &&
        memcmp(buffer->passable->rows[y], no_cells.rows[y], sizeof no_cells.rows[y]) == 0;
    buffer->enterable =
        (layer_mask)((before->enterable & ~(1U << y)) | (unsigned)!solid_layer << y);
    if (buffer->bytes > MASKS_HEADER_BYTES)
        return buffer;
    return buffer->passable == &no_cells      ? &solid_masks
           : buffer->transparent == &no_cells ? &water_masks
                                              : &air_masks;
}
