// The constant block masks, and reading and copying any.

#include "light/kernel/block_masks.h"

const block_masks air_masks = {
    .passable = &all_cells, .transparent = &all_cells, .enterable = ALL_LAYERS};
const block_masks water_masks = {
    .passable = &all_cells, .transparent = &no_cells, .enterable = ALL_LAYERS};
const block_masks solid_masks = {.passable = &no_cells, .transparent = &no_cells};

uint32_t masks_shape_at(const block_masks *masks, uint32_t cell) {
    if (masks->shaped_count == 0)
        return 0;
    const shaped_cell *at = masks->shaped;
    for (size_t left = masks->shaped_count; left > 1; left -= left / 2)
        at += at[left / 2].cell <= cell ? left / 2 : 0;
    return at->cell == cell ? at->shape : 0;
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
