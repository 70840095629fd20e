#include "anvil/saved_light.h"

#define FOUR(word) word, word, word, word
#define WORD(level) (UINT64_C(0x1111111111111111) * (level))
#define LAYER(level)                                                                               \
    { FOUR(WORD(level)), FOUR(WORD(level)), FOUR(WORD(level)), FOUR(WORD(level)) }

static const uint64_t uniform_layers[16][LIGHT_LAYER_BYTES / sizeof(uint64_t)] = {
    LAYER(0), LAYER(1), LAYER(2),  LAYER(3),  LAYER(4),  LAYER(5),  LAYER(6),  LAYER(7),
    LAYER(8), LAYER(9), LAYER(10), LAYER(11), LAYER(12), LAYER(13), LAYER(14), LAYER(15)};

light_layers light_layers_of(uint32_t level, const uint8_t *array) {
    return array ? (light_layers){array, LIGHT_LAYER_BYTES}
                 : (light_layers){(const uint8_t *)uniform_layers[level & 15], 0};
}

light_layers light_layers_computed(const wick_chunk_light *light, uint32_t kind,
                                   int32_t section_y) {
    int32_t entry = section_y - light->first_section;
    return light_layers_of(light->levels[kind][entry], light->arrays[kind][entry]);
}

bool light_layers_equal(light_layers a, light_layers b) {
    if (a.stride == b.stride)
        return a.bytes == b.bytes ||
               memcmp(a.bytes, b.bytes, a.stride ? WICK_LIGHT_BYTES : LIGHT_LAYER_BYTES) == 0;
    for (size_t y = 0; y < 16; y++)
        if (memcmp(a.bytes + y * a.stride, b.bytes + y * b.stride, LIGHT_LAYER_BYTES) != 0)
            return false;
    return true;
}

bool anvil_is_interior(const anvil_neighbourhood *around) {
    for (int i = 0; i < 9; i++) {
        const anvil_chunk *chunk = around->chunks[i / 3][i % 3];
        if (!chunk || !anvil_chunk_is_lit(chunk))
            return false;
    }
    return true;
}

// The game keeps light for a section while it or one of the 26 around it holds a block.
static bool game_keeps_light(const anvil_neighbourhood *around, int32_t section_y) {
    for (int i = 0; i < 9; i++) {
        const anvil_chunk *chunk = around->chunks[i / 3][i % 3];
        if (!chunk || section_y + 1 < chunk->filled.first_section)
            continue;
        for (int32_t y = section_y - 1; y <= section_y + 1; y++)
            if (anvil_chunk_section(chunk, y)->has_blocks)
                return true;
    }
    return false;
}

// The game omits arrays of zeros, and also the sections that it keeps no light for. Those take the
// bottom layer of the section above. Starlight says which of the two it means.
static bool absent_sky_is_dark(const anvil_neighbourhood *around, int32_t section_y,
                               bool below_an_array) {
    const anvil_chunk *chunk = around->chunks[1][1];
    if (chunk->starlight)
        return anvil_chunk_section(chunk, section_y)->starlight_sky_dark;
    return below_an_array && game_keeps_light(around, section_y);
}

void anvil_saved_light(const anvil_neighbourhood *around, uint32_t kind, light_layers *sections) {
    anvil_saved_light_over(around, kind, around->chunks[1][1]->height, sections);
}

void anvil_saved_light_over(const anvil_neighbourhood *around, uint32_t kind, anvil_height height,
                            light_layers *sections) {
    const anvil_chunk *chunk = around->chunks[1][1];
    light_layers above = light_layers_of(15, NULL);
    bool below_an_array = false;
    for (int32_t i = (int32_t)height.section_count + 1; i >= 0; i--) {
        int32_t section_y = height.first_section - 1 + i;
        const anvil_section *section = anvil_chunk_section(chunk, section_y);
        if (section->levels[kind] != ANVIL_LIGHT_ABSENT) {
            sections[i] = light_layers_of(section->levels[kind], section->arrays[kind]);
            below_an_array = true;
        } else if (kind == WICK_BLOCK_LIGHT ||
                   absent_sky_is_dark(around, section_y, below_an_array)) {
            sections[i] = light_layers_of(0, NULL);
        } else {
            sections[i] = (light_layers){above.bytes, 0};
        }
        above = sections[i];
    }
}
