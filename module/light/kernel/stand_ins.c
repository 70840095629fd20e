// Stand-ins for missing chunks. Light that came from a chunk stays when that chunk is unloaded, and
// nothing loaded explains it. The border cells that hold such light are treated as its sources, so
// that a propagation which passes by leaves it alone.
//
// A stand-in is never brighter than a source in a missing chunk could make it. So even if it is
// outdated, it cannot reach a chunk that has all its neighbours.

#include "light/kernel/window_sections.h"

enum { NORTH_WEST, NORTH, NORTH_EAST, WEST, EAST = 5, SOUTH_WEST, SOUTH, SOUTH_EAST };

// The cells of a layer on the given sides, a bit for each of the 3x3 chunks.
static vec cells_facing(unsigned chunks) {
    uint16_t rows[16];
    for (int z = 0; z < 16; z++)
        rows[z] = (uint16_t)((chunks >> WEST & 1) | (chunks >> EAST & 1) << 15);
    rows[0] |= chunks >> NORTH & 1 ? 0xFFFF : 0;
    rows[15] |= chunks >> SOUTH & 1 ? 0xFFFF : 0;
    return vec_load(rows);
}

static vec corners_facing(unsigned chunks) {
    const uint16_t rows[16] = {
        [0] = (uint16_t)((chunks >> NORTH_WEST & 1) | (chunks >> NORTH_EAST & 1) << 15),
        [15] = (uint16_t)((chunks >> SOUTH_WEST & 1) | (chunks >> SOUTH_EAST & 1) << 15)};
    return vec_load(rows);
}

// The section and its neighbours as they were before the pass.
static step_input light_before(const incremental_pass *pass, const window_section *sec) {
    step_input s = {
        .light = (light_planes *)*sec->light, .occlusion = sec->occlusion, .layers = ALL_LAYERS};
    for (int face = 0; face < FACES; face++) {
        const uint16_t place =
            sec->beside[face] == &pass->dark ? 0 : pass->index[sec->beside[face] - pass->light];
        s.beside[face] = place && pass->sections[place - 1]->id.light
                             ? pass->sections[place - 1]->before
                             : *sec->beside[face];
    }
    return s;
}

// A block that has changed may have been the source itself.
static void leave_out_changes(const chunk_window *window, int section, bit_plane *found) {
    for (const changed_cells *at = window->changes; at < window->changes + window->change_count;
         at++) {
        if (at->section == section && at->cell != MANY_CELLS)
            found->rows[at->cell >> 8][at->cell >> 4 & 15] &= (uint16_t) ~(1U << (at->cell & 15));
        else if (at->section == section && at->cells)
            bit_plane_and_not(found, at->cells);
    }
}

void find_stand_ins(incremental_pass *pass, window_section *sec) {
    if (*sec->light == &all_dark || *sec->light == &all_bright)
        return;
    const unsigned missing = pass->window->missing[sec->id.column];
    const step_input s = light_before(pass, sec);
    const vec border = cells_facing(~0U);
    vec within_reach = cells_facing(missing);
    bit_plane found, buffer;
    bit_plane_clear(&found);
    for (int level = 14; level >= 1; level--) {
        const bit_plane *seeds = gather_seeds(pass, sec, &s, level, &buffer);
        for (int y = 0; y < 16; y++) {
            vec cells =
                vec_and(vec_and(within_reach, border),
                        vec_and_not(at_least(s.light, y, level), at_least(s.light, y, level + 1)));
            if (!vec_any(cells))
                continue;
            const vec reached = wavefront_reach(wavefront_at(&s, y, level + 1), s.occlusion, y);
            cells = vec_and_not(cells, vec_and(reached, bit_plane_layer(sec->masks->passable, y)));
            cells = vec_and_not(cells, bit_plane_layer(seeds ? seeds : &no_cells, y));
            vec_store(found.rows[y], vec_or(bit_plane_layer(&found, y), cells));
        }
        within_reach =
            vec_or(vec_or(within_reach, cells_beside(within_reach)), corners_facing(missing));
    }
    if (sec->id.column == WINDOW_CENTRE)
        leave_out_changes(pass->window, sec->id.section, &found);
    if (!bit_plane_layers(&found))
        return;
    bit_plane *kept = arena_alloc(pass->scratch, sizeof *kept);
    pass->failed |= !kept;
    if (kept)
        *kept = found;
    sec->stand_ins = kept;
    sec->before = *sec->light;
}
