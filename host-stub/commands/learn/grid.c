#include "commands/learn/grid.h"

void grid_open(section_grid *grid, world_states *states) {
    grid->states = states;
    bounds_allow_all(&grid->missing);
}

void grid_close(section_grid *grid) {
    mc_buffer_free(&grid->cache);
}

mc_neighbourhood grid_recentre(const mc_neighbourhood *around, int row, int column) {
    mc_neighbourhood moved;
    for (int i = 0; i < 9; i++) {
        int z = row - 1 + i / 3, x = column - 1 + i % 3;
        bool held = z >= 0 && z < 3 && x >= 0 && x < 3;
        moved.chunks[i / 3][i % 3] = held ? around->chunks[z][x] : NULL;
    }
    return moved;
}

// The game stores sky light for a section with blocks unless it is 0. Where an absent array would
// have to mean something else, the game did not write the chunk, and the light is not known.
static void drop_ambiguous_sky(const mc_chunk *chunk, mc_height height, mc_layers *sky) {
    for (uint32_t i = 0; i < height.section_count + 2; i++) {
        const mc_section *section = mc_chunk_section(chunk, height.first_section - 1 + (int32_t)i);
        bool absent = section->levels[WICK_SKY_LIGHT] == MC_LIGHT_ABSENT;
        if (absent && section->has_blocks && !mc_layers_equal(sky[i], mc_layers_of(0, NULL)))
            sky[i].bytes = NULL;
    }
}

void grid_enter_chunk(section_grid *grid, const mc_neighbourhood *around, bool has_sky) {
    grid->around = around;
    grid->is_lit = mc_chunk_is_lit(around->chunks[1][1]);
    grid->is_fringe = around->chunks[1][1]->status == MC_STATUS_POPULATED;
    grid->has_sky = has_sky;
    grid->height = (mc_height){0};
    for (int i = 0; i < 9; i++)
        if (around->chunks[i / 3][i % 3])
            grid->height = mc_height_union(grid->height, around->chunks[i / 3][i % 3]->height);
    for (int i = 0; i < 9; i++) {
        const mc_chunk *chunk = around->chunks[i / 3][i % 3];
        if (!chunk || !mc_chunk_is_lit(chunk))
            continue;
        // That is enough to read an absent sky array next to the middle chunk's blocks.
        mc_neighbourhood moved = grid_recentre(around, i / 3, i % 3);
        for (uint32_t kind = 0; kind < 2; kind++)
            mc_saved_light(&moved, kind, grid->height, NULL, grid->saved[i / 3][i % 3][kind]);
        drop_ambiguous_sky(chunk, grid->height, grid->saved[i / 3][i % 3][WICK_SKY_LIGHT]);
    }
}

// `dx` and `dz` count chunks from the middle one. The bytes are NULL if the light is not known.
static mc_layers saved_light(const section_grid *grid, uint32_t kind, int dx, int32_t section_y,
                             int dz) {
    const mc_chunk *chunk = grid->around->chunks[dz + 1][dx + 1];
    if (kind == WICK_SKY_LIGHT && !grid->has_sky)
        return mc_layers_of(0, NULL);
    if (!chunk || !mc_chunk_is_lit(chunk))
        return (mc_layers){0};
    return grid->saved[dz + 1][dx + 1][kind][section_y - grid->height.first_section + 1];
}

bool grid_is_dark(const section_grid *grid, int32_t section_y) {
    static const int offsets[][3] = {{0, 0, 0},  {0, 1, 0}, {0, -1, 0}, {1, 0, 0},
                                     {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};
    for (size_t i = 0; i < sizeof offsets / sizeof *offsets; i++) {
        for (uint32_t kind = 0; kind < 2; kind++) {
            mc_layers light =
                saved_light(grid, kind, offsets[i][0], section_y + offsets[i][1], offsets[i][2]);
            if (!light.bytes || !mc_layers_equal(light, mc_layers_of(0, NULL)))
                return false;
        }
    }
    return true;
}

// The grid's coordinates on one axis that lie in the section `offset` from the middle one.
static int first_of(int offset) {
    return offset < 0 ? -GRID_MARGIN : offset * 16;
}

static int end_of(int offset) {
    return offset > 0 ? 16 + GRID_MARGIN : offset * 16 + 16;
}

static bool copy_section(section_grid *grid, int32_t section_y, int dx, int dy, int dz,
                         mc_error *why) {
    const mc_chunk *chunk = grid->around->chunks[dz + 1][dx + 1];
    const mc_section *section = chunk ? mc_chunk_section(chunk, section_y + dy) : NULL;
    mc_layers light[2];
    for (uint32_t kind = 0; kind < 2; kind++)
        light[kind] = saved_light(grid, kind, dx, section_y + dy, dz);
    const state_bounds *block = &grid->missing;
    uint32_t last_state = UINT32_MAX;
    for (int y = first_of(dy); y < end_of(dy); y++) {
        for (int z = first_of(dz); z < end_of(dz); z++) {
            for (int x = first_of(dx); x < end_of(dx); x++) {
                uint32_t state =
                    section ? mc_section_state(section, wick_cell_index(x, y, z)) : last_state;
                if (state != last_state &&
                    !(block = states_find(grid->states, &grid->cache, state, why)))
                    return false;
                last_state = state;
                int cell = grid_index(x, y, z);
                grid->blocks[cell] = block;
                for (uint32_t kind = 0; kind < 2; kind++)
                    grid->levels[kind][cell] = light[kind].bytes
                                                   ? (uint8_t)mc_layers_at(light[kind], x, y, z)
                                                   : LEVEL_UNSAVED;
            }
        }
    }
    return true;
}

bool grid_fill(section_grid *grid, int32_t section_y, mc_error *why) {
    for (int i = 0; i < 27; i++)
        if (!copy_section(grid, section_y, i % 3 - 1, i / 9 - 1, i / 3 % 3 - 1, why))
            return false;
    return true;
}
