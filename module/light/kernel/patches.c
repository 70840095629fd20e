#include "light/kernel/patches.h"

static const int column_step[FACES] = {0, 0, -3, 3, -1, 1},
                 section_step[FACES] = {-1, 1, 0, 0, 0, 0};

// The cells of a layer that are not on a frozen side.
ALWAYS_INLINE vec movable_cells(unsigned frozen) {
    const vec row = vec_splat16(
        (uint16_t)(0xFFFF ^ (frozen >> WICK_FACE_WEST & 1) ^ (frozen >> WICK_FACE_EAST & 1) << 15));
    const vec north = frozen >> WICK_FACE_NORTH & 1 ? vec_zero() : row;
    const vec south = frozen >> WICK_FACE_SOUTH & 1 ? vec_zero() : row;
    return vec_and(vec_rows_down(row, north), vec_rows_up(row, south));
}

patch *patch_at(mender *m, int column, int section) {
    const window *around = m->around;
    uint16_t *place = &m->index[column * around->section_count + section];
    if (*place)
        return m->patches[*place - 1];
    patch *p = arena_alloc(m->scratch, sizeof *p);
    if (!p) {
        m->refused = true;
        return NULL;
    }
    const terrain *blocks = around->terrain[column][section];
    p->record = (mended){.column = column, .section = section};
    p->terrain = blocks;
    p->light = &around->light[column][section];
    p->enterable = blocks->enterable;
    p->seed_levels = p->woken[0] = p->woken[1] = 0;
    p->examined = p->written = false;
    if (around->kind == WICK_BLOCK_LIGHT) {
        p->seed_levels = blocks->emissions;
        for (size_t i = 0; i < around->spark_count; i++)
            if (around->sparks[i].column == column && around->sparks[i].section == section)
                p->seed_levels |= 1U << around->sparks[i].level;
        p->enterable |= p->seed_levels ? ALL_LAYERS : 0;
    }
    m->patches[m->patch_count++] = p;
    *place = (uint16_t)m->patch_count;
    return p;
}

void find_patch(mender *m, patch *p, int face) {
    patch *found =
        patch_at(m, p->record.column + column_step[face], p->record.section + section_step[face]);
    p->next_to[face] = found ? found : m->absent;
}

// Nothing lies beyond the faces in `ends`.
ALWAYS_INLINE void find_neighbours(mender *m, patch *p, int column, unsigned ends,
                                   vicinity *found) {
    const window *around = m->around;
    const int section = p->record.section;
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++) {
        const int next_column = column + column_step[face],
                  next_section = section + section_step[face];
        const bool there = !(ends >> face & 1) && around->terrain[next_column];
        p->next_to[face] = there ? m->unknown : m->absent;
        p->beside[face] = there ? &around->light[next_column][next_section] : &m->dark;
        found->around[face] = there ? around->terrain[next_column][next_section] : &solid_terrain;
    }
}

void examine(mender *m, patch *p) {
    const window *around = m->around;
    const int column = p->record.column, section = p->record.section;
    const unsigned ends = (section == 0) << WICK_FACE_DOWN | (section + 1 == around->section_count)
                                                                 << WICK_FACE_UP;
    vicinity sections;
    sections.centre = p->terrain;
    if (column == WINDOW_CENTRE && !ends) {
        vec_store(p->movable, vec_ones());
        find_neighbours(m, p, WINDOW_CENTRE, 0, &sections);
    } else {
        const unsigned rim = (column < 3) << WICK_FACE_NORTH | (column >= 6) << WICK_FACE_SOUTH |
                             (0x49U >> column & 1) << WICK_FACE_WEST |
                             (0x124U >> column & 1) << WICK_FACE_EAST;
        vec_store(p->movable, movable_cells(rim));
        find_neighbours(m, p, column, rim | ends, &sections);
    }
    p->likeness = m->likeness + (column / 3 * 5 + column % 3 + 6) * around->section_count + section;
    p->examined = true;
    p->walls = NULL;
    if (seals_possible(&sections)) {
        seals *walls = arena_peek(m->scratch, sizeof *walls);
        m->refused |= !walls;
        if (walls && seals_build(&sections, around->shapes, around->entered_face, walls))
            p->walls = arena_alloc(m->scratch, sizeof *walls);
    }
    p->careful_levels = p->walls || p->terrain->opacities ? 0xFFFF : p->seed_levels;
}

glow *copy_shared(mender *m, const patch *p) {
    if (!m->spare) {
        m->spare = mem_alloc(m->around->services, sizeof(glow));
        m->spare_of = NULL;
        m->refused |= !m->spare;
    }
    if (m->spare && m->spare_of != *p->light) {
        m->spare_of = *p->light;
        PER_CPU(glow_kernels).fill(m->spare, (uint32_t)(m->spare_of - m->around->shared->of));
    }
    return m->spare;
}
