#include "anvil/new_light.h"

// The least run of sections that holds every block of the nine chunks.
static anvil_height blocks_around(const anvil_neighbourhood *around) {
    anvil_height blocks = {0};
    for (int i = 0; i < 9; i++) {
        const anvil_chunk *chunk = around->chunks[i / 3][i % 3];
        if (chunk)
            blocks = anvil_height_union(blocks, chunk->filled);
    }
    return blocks;
}

// Other programs leave out empty sections, so a neighbour's light may lie beyond a chunk's height.
static anvil_height height_to_light(const anvil_neighbourhood *around) {
    return anvil_height_union(around->chunks[1][1]->height, blocks_around(around));
}

static bool is_all(light_layers layers, uint32_t level) {
    return layers.bytes == light_layers_of(level, NULL).bytes;
}

// Sky light is written from below the world to above the blocks, zeros too: no reader must guess.
void new_light_plan(new_light *planned, const anvil_neighbourhood *around,
                    const wick_chunk_light *computed, bool has_sky) {
    memset(planned, 0, sizeof *planned);
    planned->has_sky = has_sky;
    anvil_height height = height_to_light(around);
    anvil_height blocks = blocks_around(around);
    int32_t bottom = height.first_section - 1;
    int32_t top_of_sky =
        blocks.section_count ? blocks.first_section + (int32_t)blocks.section_count : bottom;
    bool sky_began = false;
    for (int32_t y = height.first_section + (int32_t)height.section_count; y >= bottom; y--) {
        if (y < ANVIL_LOWEST_SECTION || y > ANVIL_HIGHEST_SECTION)
            continue;
        light_layers block = light_layers_computed(computed, WICK_BLOCK_LIGHT, y);
        light_layers sky = light_layers_computed(computed, WICK_SKY_LIGHT, y);
        sky_began |= y <= top_of_sky || !is_all(sky, 15);
        if (!is_all(block, 0))
            planned->arrays[WICK_BLOCK_LIGHT][y - ANVIL_LOWEST_SECTION] = block;
        if (has_sky && sky_began)
            planned->arrays[WICK_SKY_LIGHT][y - ANVIL_LOWEST_SECTION] = sky;
    }
}

static bool kind_is_saved(const anvil_neighbourhood *around, const wick_chunk_light *computed,
                          uint32_t kind) {
    anvil_height height = height_to_light(around);
    light_layers saved[ANVIL_MAX_SECTIONS + 2];
    anvil_saved_light_over(around, kind, height, saved);
    for (int32_t i = 0; i < (int32_t)height.section_count + 2; i++)
        if (!light_layers_equal(
                saved[i], light_layers_computed(computed, kind, height.first_section - 1 + i)))
            return false;
    return true;
}

bool new_light_is_saved(const anvil_neighbourhood *around, const wick_chunk_light *computed,
                        bool has_sky) {
    // The game and Starlight read absent arrays differently, so a chunk may speak for only one.
    const anvil_chunk *chunk = around->chunks[1][1];
    bool marked =
        chunk->starlight ? !chunk->light_on : chunk->light_on && !chunk->has_starlight_states;
    return marked && kind_is_saved(around, computed, WICK_BLOCK_LIGHT) &&
           (!has_sky || kind_is_saved(around, computed, WICK_SKY_LIGHT));
}
