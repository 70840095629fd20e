#include "light/kernel/retouch.h"

traits terrain_traits_at(const terrain *section, uint32_t cell) {
    uint32_t opacity = bit_plane_test(section->clear, cell)  ? 0
                       : bit_plane_test(section->open, cell) ? 1
                                                             : 15;
    for (unsigned left = section->opacities; left; left &= left - 1)
        if (bit_plane_test(terrain_murky(section, __builtin_ctz(left)), cell))
            opacity = (uint32_t)__builtin_ctz(left);
    const uint32_t emission = (uint32_t)terrain_emission_at(section, cell);
    return opacity | emission << 4 | terrain_shape_at(section, cell) << 8;
}

// Whether two planes are equal in all rows but one.
static bool other_rows_equal(const bit_plane *a, const bit_plane *b, uint32_t row) {
    const size_t before = row * sizeof a->rows[0][0], after = before + sizeof a->rows[0][0];
    return memcmp(a, b, before) == 0 &&
           memcmp((const char *)a + after, (const char *)b + after, sizeof *a - after) == 0;
}

// Returns `before` with the cell set or cleared: a constant plane, or a copy at `*next`.
static const bit_plane *retouch_plane(const bit_plane *before, uint32_t cell, bool member,
                                      bool may_be_full, bit_plane **next) {
    const uint32_t y = cell >> 8, z = cell >> 4 & 15;
    const uint16_t bits =
        (uint16_t)((before->rows[y][z] & ~(1U << (cell & 15))) | (unsigned)member << (cell & 15));
    const bit_plane *even = bits == 0                       ? &no_cells
                            : bits == 0xFFFF && may_be_full ? &all_cells
                                                            : NULL;
    if (even && other_rows_equal(before, even, cell >> 4))
        return even;
        // By layers, as compilers copy a whole plane with a string instruction that is slow to
        // start.
#pragma GCC unroll 16
    for (int layer = 0; layer < 16; layer++)
        memcpy((*next)->rows[layer], before->rows[layer], sizeof before->rows[layer]);
    (*next)->rows[y][z] = bits;
    return (*next)++;
}

// Does so for the planes of a set of grades, where the cell now has `grade`, a bit or none.
static uint16_t retouch_graded(const bit_plane **before, unsigned grades, uint32_t cell,
                               unsigned grade, bit_plane **next) {
    unsigned kept = 0;
    for (unsigned left = grades | grade; left; left &= left - 1) {
        const unsigned bit = left & -left;
        const bit_plane *old = grades & bit ? (*before)++ : &no_cells;
        kept |= retouch_plane(old, cell, bit == grade, false, next) != &no_cells ? bit : 0;
    }
    return (uint16_t)kept;
}

static void retouch_shapes(const terrain *before, uint32_t cell, uint32_t id,
                           const shape_table *shapes, terrain *section, shaped_cell *list) {
    size_t i = 0;
    for (; i < before->shaped_count && before->shaped[i].cell < cell; i++)
        terrain_add_shaped(section, list, before->shaped[i], shapes);
    if (id)
        terrain_add_shaped(section, list, (shaped_cell){(uint16_t)cell, (uint16_t)id}, shapes);
    for (; i < before->shaped_count; i++)
        if (before->shaped[i].cell != cell)
            terrain_add_shaped(section, list, before->shaped[i], shapes);
    section->shaped = list;
    section->bytes = (uint32_t)((char *)(list + section->shaped_count) - (char *)section);
}

const terrain *terrain_retouch(const terrain *before, uint32_t cell, traits now,
                               const shape_table *shapes, terrain *room) {
    const uint32_t opacity = traits_opacity(now), y = cell >> 8;
    bit_plane *next = (bit_plane *)((char *)room + TERRAIN_HEADER_BYTES);
    *room = (terrain){.open = retouch_plane(before->open, cell, opacity <= 1, true, &next)};
    room->clear = before->clear == before->open && opacity != 1
                      ? room->open
                      : retouch_plane(before->clear, cell, opacity == 0, true, &next);
    room->graded = next;
    const bit_plane *graded = before->graded;
    room->emissions =
        retouch_graded(&graded, before->emissions, cell, 1U << traits_emission(now) & ~1U, &next);
    room->opacities =
        retouch_graded(&graded, before->opacities, cell, 1U << opacity & 0x7FFC, &next);
    retouch_shapes(before, cell, traits_shape(now), shapes, room, (shaped_cell *)next);

    const bool solid_layer =
        opacity == 15 && !room->opacities &&
        memcmp(room->open->rows[y], no_cells.rows[y], sizeof no_cells.rows[y]) == 0;
    room->enterable = (layer_mask)((before->enterable & ~(1U << y)) | (unsigned)!solid_layer << y);
    if (room->bytes > TERRAIN_HEADER_BYTES)
        return room;
    return room->open == &no_cells    ? &solid_terrain
           : room->clear == &no_cells ? &water_terrain
                                      : &air_terrain;
}
