#include "minecraft/chunk/saved_light.h"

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

bool light_layers_exceed(light_layers a, light_layers b) {
    if (light_layers_equal(a, b))
        return false;
    for (size_t y = 0; y < 16; y++) {
        const uint8_t *left = a.bytes + y * a.stride, *right = b.bytes + y * b.stride;
        for (size_t i = 0; i < LIGHT_LAYER_BYTES; i++)
            if ((left[i] & 15) > (right[i] & 15) || left[i] >> 4 > right[i] >> 4)
                return true;
    }
    return false;
}

void anvil_saved_light(const anvil_neighbourhood *around, uint32_t kind, light_layers *sections) {
    anvil_saved_light_over(around, kind, around->chunks[1][1]->height, sections);
}

void anvil_saved_light_over(const anvil_neighbourhood *around, uint32_t kind, anvil_height height,
                            light_layers *sections) {
    anvil_saved_light_like(around, kind, height, NULL, sections);
}

// The game omits arrays of zeros, and also the sections that it keeps no light for. Those take the
// bottom layer of the array above. The blocks nearly always tell which is meant, but the game may
// have kept more sections than they show. Starlight says which of the two it means.
void anvil_saved_light_like(const anvil_neighbourhood *around, uint32_t kind, anvil_height height,
                            const wick_chunk_light *expected, light_layers *sections) {
    const anvil_chunk *chunk = around->chunks[1][1];
    const light_layers dark = light_layers_of(0, NULL);
    light_layers above = light_layers_of(15, NULL);
    const uint8_t *array_above = NULL;
    for (int32_t i = (int32_t)height.section_count + 1; i >= 0; i--) {
        int32_t y = height.first_section - 1 + i;
        const anvil_section *section = anvil_chunk_section(chunk, y);
        sections[i] = (light_layers){above.bytes, 0};
        if (section->levels[kind] != ANVIL_LIGHT_ABSENT) {
            sections[i] = light_layers_of(section->levels[kind], section->arrays[kind]);
            array_above = sections[i].bytes;
        } else if (kind == WICK_BLOCK_LIGHT || (chunk->starlight && section->starlight_sky_dark)) {
            sections[i] = dark;
        } else if (!chunk->starlight && array_above) {
            const light_layers repeated = {array_above, 0};
            if (expected && light_layers_equal(dark, light_layers_computed(expected, kind, y)))
                sections[i] = dark;
            else if (expected &&
                     light_layers_equal(repeated, light_layers_computed(expected, kind, y)))
                sections[i] = repeated;
            else if (anvil_game_keeps_light(around, y))
                sections[i] = dark;
        }
        above = sections[i];
    }
}
