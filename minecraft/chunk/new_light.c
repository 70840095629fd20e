#include "minecraft/chunk/new_light.h"

// Sky light is written only for sections that the game keeps light for. It would load any other
// array, never update it, and use the stale values once a block is placed there. The exception is a
// saved array beside a missing neighbour, whose blocks may be why the game keeps it.
static bool takes_sky_array(const mc_neighbourhood *around, int32_t section_y) {
    const mc_chunk *chunk = around->chunks[1][1];
    return mc_game_keeps_light(around, section_y) ||
           (mc_chunk_section(chunk, section_y)->levels[WICK_SKY_LIGHT] != MC_LIGHT_ABSENT &&
            mc_chunk_is_marked(chunk) && mc_lacks_neighbour(around));
}

// Sky arrays of zeros are written too, so that no reader must guess.
void mc_plan_light(mc_light_plan *planned, const mc_neighbourhood *around,
                   const wick_chunk_light *computed, bool has_sky) {
    memset(planned, 0, sizeof *planned);
    planned->has_sky = has_sky;
    // The game never again spreads light out of a marked chunk, so a neighbour that it generates
    // later would stay dark along the border.
    planned->is_marked = mc_chunk_is_marked(around->chunks[1][1]) || mc_is_all_generated(around);
    mc_height height = mc_height_to_light(around);
    int32_t top = height.first_section + (int32_t)height.section_count;
    for (int32_t y = height.first_section - 1; y <= top; y++) {
        if (y < MC_LOWEST_SECTION || y > MC_HIGHEST_SECTION)
            continue;
        mc_layers block = mc_layers_computed(computed, WICK_BLOCK_LIGHT, y);
        if (block.bytes != mc_layers_of(0, NULL).bytes)
            planned->arrays[WICK_BLOCK_LIGHT][y - MC_LOWEST_SECTION] = block;
        if (has_sky && takes_sky_array(around, y))
            planned->arrays[WICK_SKY_LIGHT][y - MC_LOWEST_SECTION] =
                mc_layers_computed(computed, WICK_SKY_LIGHT, y);
    }
}

static bool kind_is_saved(const mc_neighbourhood *around, const wick_chunk_light *computed,
                          uint32_t kind) {
    mc_height height = mc_height_to_light(around);
    mc_layers saved[MC_MAX_SECTIONS + 2];
    mc_saved_light(around, kind, height, computed, saved);
    for (int32_t i = 0; i < (int32_t)height.section_count + 2; i++)
        if (!mc_layers_equal(saved[i],
                             mc_layers_computed(computed, kind, height.first_section - 1 + i)))
            return false;
    return true;
}

// Starlight keeps sections by rules of its own.
static bool has_stray_sky_array(const mc_neighbourhood *around) {
    const mc_chunk *chunk = around->chunks[1][1];
    for (int32_t i = 0; !chunk->starlight && i < (int32_t)chunk->height.section_count + 2; i++)
        if (chunk->sections[i].levels[WICK_SKY_LIGHT] != MC_LIGHT_ABSENT &&
            !takes_sky_array(around, chunk->height.first_section - 1 + i))
            return true;
    return false;
}

bool mc_light_is_saved(const mc_neighbourhood *around, const wick_chunk_light *computed,
                       bool has_sky) {
    // The game and Starlight read absent arrays differently, so a chunk must be marked by just one.
    const mc_chunk *chunk = around->chunks[1][1];
    bool is_ambiguous = chunk->starlight ? chunk->light_on : chunk->has_starlight_states;
    return mc_chunk_is_lit(chunk) && !is_ambiguous &&
           kind_is_saved(around, computed, WICK_BLOCK_LIGHT) &&
           (!has_sky ||
            (kind_is_saved(around, computed, WICK_SKY_LIGHT) && !has_stray_sky_array(around)));
}
