#include "light/kernel/terrain.h"

const terrain air_terrain = {.open = &all_cells, .clear = &all_cells, .enterable = ALL_LAYERS};
const terrain water_terrain = {.open = &all_cells, .clear = &no_cells, .enterable = ALL_LAYERS};
const terrain solid_terrain = {.open = &no_cells, .clear = &no_cells};

uint32_t terrain_shape_at(const terrain *section, uint32_t cell) {
    if (section->shaped_count == 0)
        return 0;
    const shaped_cell *at = section->shaped;
    for (size_t left = section->shaped_count; left > 1; left -= left / 2)
        at += at[left / 2].cell <= cell ? left / 2 : 0;
    return at->cell == cell ? at->shape : 0;
}

static void add_difference(bit_plane *restrict differing, const bit_plane *restrict a,
                           const bit_plane *restrict b) {
    for (int y = 0; y < 16 && a != b; y++)
        for (int z = 0; z < 16; z++)
            differing->rows[y][z] |= a->rows[y][z] ^ b->rows[y][z];
}

// Emissions and opacities as one set, in the order of the graded planes.
static uint32_t grades(const terrain *section) {
    return section->emissions | (uint32_t)section->opacities << 16;
}

static uint32_t count_cells(const bit_plane *cells) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < BIT_PLANE_WORDS; i++)
        if (bit_plane_word(cells, i))
            count += (uint32_t)__builtin_popcountll(bit_plane_word(cells, i));
    return count;
}

uint32_t terrain_compare(const terrain *a, const terrain *b, uint32_t enough,
                         bit_plane *differing) {
    *differing = no_cells;
    add_difference(differing, a->open, b->open);
    if (a->clear != a->open || b->clear != b->open)
        add_difference(differing, a->clear, b->clear);
    const bit_plane *next_a = a->graded, *next_b = b->graded;
    for (uint32_t left = grades(a) | grades(b); left; left &= left - 1)
        add_difference(differing, grades(a) & left & -left ? next_a++ : &no_cells,
                       grades(b) & left & -left ? next_b++ : &no_cells);
    const uint32_t count = count_cells(differing);
    if (count >= enough || a->shaped_count + b->shaped_count == 0)
        return count;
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

static const void *moved(const void *pointer, const terrain *to, const terrain *from) {
    uintptr_t offset = (uintptr_t)pointer - (uintptr_t)from;
    return offset <= from->bytes && pointer != &no_cells && pointer != &all_cells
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
