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
        pass->failed = true;
        return NULL;
    }
    const block_masks *masks = window_masks(pass, column, section);
    sec->id = (written_section){.column = column, .section = section};
    sec->masks = masks;
    sec->light = &pass->light[column * window->section_count + section];
    sec->enterable = masks->enterable;
    sec->seed_levels = sec->dynamic_levels = sec->sky_dirty = sec->active[0] = sec->active[1] = 0;
    sec->prepared = sec->occlusion_known = false;
    sec->target = NULL;
    if (window->kind == WICK_BLOCK_LIGHT) {
        for (size_t i = 0; i < window->dynamic_count; i++)
            if (window->dynamic[i].column == column && window->dynamic[i].section == section)
                sec->dynamic_levels |= 1U << window->dynamic[i].level;
        sec->seed_levels = masks->emissions | sec->dynamic_levels;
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

// The sides of a column beyond which the window ends, a bit for each face.
ALWAYS_INLINE unsigned outer_sides(int column) {
    enum {
        N = 1 << WICK_FACE_NORTH,
        S = 1 << WICK_FACE_SOUTH,
        W = 1 << WICK_FACE_WEST,
        E = 1 << WICK_FACE_EAST
    };
    static const uint8_t sides[WINDOW_COLUMNS] = {N | W, N, N | E, W, 0, E, S | W, S, S | E};
    return sides[column];
}

void find_occlusion(incremental_pass *pass, window_section *sec) {
    const chunk_window *window = pass->window;
    const int column = sec->id.column, section = sec->id.section;
    const unsigned outer = outer_sides(column) | (section == 0) << WICK_FACE_DOWN |
                           (section + 1 == window->section_count) << WICK_FACE_UP;
    adjacent_masks sections;
    sections.centre = sec->masks;
    unsigned present = 0;
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++) {
        sections.beside[face] = &solid_masks;
        if (__builtin_expect(outer >> face & 1 || !window->masks[column + column_step[face]], 0))
            continue;
        sections.beside[face] =
            window_masks(pass, column + column_step[face], section + section_step[face]);
        present |= 1U << face;
    }
    sec->neighbours = (uint8_t)present;
    sec->occlusion = NULL;
    if (occlusion_possible(&sections))
        pass->failed |= !occlusion_with_borders(&sections, window->shapes, window->entered_face,
                                                pass->scratch, &sec->occlusion);
    sec->slow_levels = sec->occlusion || sec->masks->partial_opacities ? 0xFFFF : sec->seed_levels;
    sec->occlusion_known = true;
}

const block_masks *fetch_window_masks(incremental_pass *pass, int column, int section) {
    const block_masks *masks =
        pass->failed ? NULL : pass->window->fetch_masks(pass->window->context, column, section);
    pass->failed |= !masks;
    return masks ? masks : &solid_masks;
}

// The section's fetched light if that may be written to, or NULL.
ALWAYS_INLINE light_planes *own_light(const incremental_pass *pass, const window_section *sec) {
    const chunk_window *window = pass->window;
    return window->is_writable && *sec->light != &all_dark && *sec->light != &all_bright &&
                   window->is_writable(window->context, sec->id.column, sec->id.section)
               ? (light_planes *)*sec->light
               : NULL;
}

void prepare_section(incremental_pass *pass, window_section *sec) {
    const chunk_window *window = pass->window;
    const int column = sec->id.column, section = sec->id.section;
    window_light(pass, column, section);
    if (!sec->occlusion_known)
        find_occlusion(pass, sec);
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++) {
        const bool there = __builtin_expect(sec->neighbours >> face & 1, 1);
        sec->next_to[face] = there ? pass->unknown : pass->absent;
        sec->beside[face] =
            there ? window_light(pass, column + column_step[face], section + section_step[face])
                  : &pass->dark;
    }
    if (!sec->target)
        sec->target = own_light(pass, sec);
    vec_store(sec->mutable_cells,
              column == WINDOW_CENTRE ? vec_ones() : cells_inside(outer_sides(column)));
    sec->layer_memo =
        pass->layer_memo + (column / 3 * 5 + column % 3 + 6) * window->section_count + section;
    sec->prepared = true;
    sec->stand_ins = NULL;
    if (window->missing[column])
        find_stand_ins(pass, sec);
    if (sec->stand_ins)
        sec->slow_levels = 0xFFFF;
}

light_planes *begin_writing(incremental_pass *pass, window_section *sec) {
    sec->before = *window_light(pass, sec->id.column, sec->id.section);
    light_planes *light = sec->prepared ? sec->target : own_light(pass, sec);
    sec->id.in_place = light != NULL;
    if (!light) {
        light = pass->window->new_planes(pass->window->context);
        pass->failed |= !light;
        if (!light)
            return NULL;
        copy_layers(light, sec->before, 0, 15);
    }
    sec->id.next = pass->result->written;
    pass->result->written = &sec->id;
    *sec->light = sec->id.light = sec->target = light;
    return light;
}

const bit_plane *gather_seeds(const incremental_pass *pass, const window_section *sec,
                              const step_input *s, int level, bit_plane *buffer) {
    const chunk_window *window = pass->window;
    const block_masks *masks = sec->masks;
    const bool emits = window->kind == WICK_BLOCK_LIGHT && masks->emissions >> level & 1;
    const bool dynamic = sec->dynamic_levels >> level & 1;
    if (!dynamic && !masks->partial_opacities && !sec->stand_ins)
        return emits ? masks_emitters(masks, level) : NULL;
    *buffer = emits ? *masks_emitters(masks, level) : no_cells;
    for (const dynamic_source *at = window->dynamic;
         dynamic && at < window->dynamic + window->dynamic_count; at++)
        if (at->level == level && at->column == sec->id.column && at->section == sec->id.section)
            bit_plane_set(buffer, at->cell);
    for (int y = 0; y < 16 && sec->stand_ins; y++)
        vec_store(buffer->rows[y],
                  vec_or(bit_plane_layer(buffer, y), vec_and(bit_plane_layer(sec->stand_ins, y),
                                                             at_least(sec->before, y, level))));
    add_partial_seeds(*s, masks, level, buffer);
    return buffer;
}
