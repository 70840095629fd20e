// Sets up the sections of a window for incremental propagation, each when it is first needed.

#include "light/kernel/window_sections.h"

static const int column_step[FACES] = {0, 0, -3, 3, -1, 1},
                 section_step[FACES] = {-1, 1, 0, 0, 0, 0};

// The cells of a layer that are not on one of the `frozen` sides, a bit for each face.
ALWAYS_INLINE vec cells_inside(unsigned frozen) {
    const vec row = vec_splat16(
        (uint16_t)(0xFFFF ^ (frozen >> WICK_FACE_WEST & 1) ^ (frozen >> WICK_FACE_EAST & 1) << 15));
    const vec north = frozen >> WICK_FACE_NORTH & 1 ? vec_zero() : row;
    const vec south = frozen >> WICK_FACE_SOUTH & 1 ? vec_zero() : row;
    return vec_and(vec_rows_down(row, north), vec_rows_up(row, south));
}

window_section *window_section_at(incremental_pass *pass, int column, int section) {
    const chunk_window *window = pass->window;
    uint16_t *place = &pass->index[column * window->section_count + section];
    if (*place)
        return pass->sections[*place - 1];
    window_section *sec = arena_alloc(pass->scratch, sizeof *sec);
    if (!sec) {
        pass->out_of_memory = true;
        return NULL;
    }
    const block_masks *masks = window->masks[column][section];
    sec->id = (written_section){.column = column, .section = section};
    sec->masks = masks;
    sec->light = &window->light[column][section];
    sec->enterable = masks->enterable;
    sec->seed_levels = sec->active[0] = sec->active[1] = 0;
    sec->prepared = sec->written = false;
    if (window->kind == WICK_BLOCK_LIGHT) {
        sec->seed_levels = masks->emissions;
        for (size_t i = 0; i < window->dynamic_count; i++)
            if (window->dynamic[i].column == column && window->dynamic[i].section == section)
                sec->seed_levels |= 1U << window->dynamic[i].level;
        sec->enterable |= sec->seed_levels ? ALL_LAYERS : 0;
    }
    pass->sections[pass->section_count++] = sec;
    *place = (uint16_t)pass->section_count;
    return sec;
}

void link_neighbour(incremental_pass *pass, window_section *sec, int face) {
    window_section *found = window_section_at(pass, sec->id.column + column_step[face],
                                              sec->id.section + section_step[face]);
    sec->next_to[face] = found ? found : pass->absent;
}

// Nothing lies beyond the faces in `ends`.
ALWAYS_INLINE void find_neighbours(incremental_pass *pass, window_section *sec, int column,
                                   unsigned ends, adjacent_masks *found) {
    const chunk_window *window = pass->window;
    const int section = sec->id.section;
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++) {
        const int next_column = column + column_step[face],
                  next_section = section + section_step[face];
        const bool there = !(ends >> face & 1) && window->masks[next_column];
        sec->next_to[face] = there ? pass->unknown : pass->absent;
        sec->beside[face] = there ? &window->light[next_column][next_section] : &pass->dark;
        found->beside[face] = there ? window->masks[next_column][next_section] : &solid_masks;
    }
}

void prepare_section(incremental_pass *pass, window_section *sec) {
    const chunk_window *window = pass->window;
    const int column = sec->id.column, section = sec->id.section;
    const unsigned ends = (section == 0) << WICK_FACE_DOWN | (section + 1 == window->section_count)
                                                                 << WICK_FACE_UP;
    adjacent_masks sections;
    sections.centre = sec->masks;
    if (column == WINDOW_CENTRE && !ends) {
        vec_store(sec->mutable_cells, vec_ones());
        find_neighbours(pass, sec, WINDOW_CENTRE, 0, &sections);
    } else {
        const unsigned edges = (column < 3) << WICK_FACE_NORTH | (column >= 6) << WICK_FACE_SOUTH |
                               (0x49U >> column & 1) << WICK_FACE_WEST |
                               (0x124U >> column & 1) << WICK_FACE_EAST;
        vec_store(sec->mutable_cells, cells_inside(edges));
        find_neighbours(pass, sec, column, edges | ends, &sections);
    }
    sec->layer_memo =
        pass->layer_memo + (column / 3 * 5 + column % 3 + 6) * window->section_count + section;
    sec->prepared = true;
    sec->occlusion = NULL;
    if (occlusion_possible(&sections)) {
        face_occlusion *occlusion = arena_peek(pass->scratch, sizeof *occlusion);
        pass->out_of_memory |= !occlusion;
        if (occlusion &&
            occlusion_build(&sections, window->shapes, window->entered_face, occlusion))
            sec->occlusion = arena_alloc(pass->scratch, sizeof *occlusion);
    }
    sec->slow_levels = sec->occlusion || sec->masks->partial_opacities ? 0xFFFF : sec->seed_levels;
}

light_planes *copy_shared(incremental_pass *pass, const window_section *sec) {
    if (!pass->spare) {
        pass->spare = mem_alloc(pass->window->services, sizeof(light_planes));
        pass->spare_of = NULL;
        pass->out_of_memory |= !pass->spare;
    }
    if (pass->spare && pass->spare_of != *sec->light) {
        pass->spare_of = *sec->light;
        PER_CPU(light_planes_kernels)
            .fill(pass->spare, (uint32_t)(pass->spare_of - pass->window->shared->of));
    }
    return pass->spare;
}
