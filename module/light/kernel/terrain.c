#include "light/kernel/terrain.h"

const terrain air_terrain = {.open = &full_plane, .clear = &full_plane, .enterable = ALL_LAYERS};
const terrain water_terrain = {.open = &full_plane, .clear = &empty_plane, .enterable = ALL_LAYERS};
const terrain solid_terrain = {.open = &empty_plane, .clear = &empty_plane};

uint32_t terrain_shape_at(const terrain *section, uint32_t cell) {
    if (section->shaped_count == 0)
        return 0;
    const shaped_cell *at = section->shaped;
    for (size_t left = section->shaped_count; left > 1; left -= left / 2)
        at += at[left / 2].cell <= cell ? left / 2 : 0;
    return at->cell == cell ? at->shape : 0;
}

static const void *moved(const void *pointer, const terrain *to, const terrain *from) {
    uintptr_t offset = (uintptr_t)pointer - (uintptr_t)from;
    return offset <= from->bytes && pointer != &empty_plane && pointer != &full_plane
               ? (const char *)to + offset
               : pointer;
}

void terrain_copy(terrain *to, const terrain *from) {
    memcpy(to, from, from->bytes);
    to->open = moved(from->open, to, from);
    to->clear = moved(from->clear, to, from);
    to->graded = moved(from->graded, to, from);
    to->shaped = moved(from->shaped, to, from);
}
