#include "minecraft/chunk/saved_light.h"

#define FOUR(word) word, word, word, word
#define WORD(level) (UINT64_C(0x1111111111111111) * (level))
#define LAYER(level)                                                                               \
    { FOUR(WORD(level)), FOUR(WORD(level)), FOUR(WORD(level)), FOUR(WORD(level)) }

static const uint64_t uniform_layers[16][MC_LAYER_BYTES / sizeof(uint64_t)] = {
    LAYER(0), LAYER(1), LAYER(2),  LAYER(3),  LAYER(4),  LAYER(5),  LAYER(6),  LAYER(7),
    LAYER(8), LAYER(9), LAYER(10), LAYER(11), LAYER(12), LAYER(13), LAYER(14), LAYER(15)};

mc_layers mc_layers_of(uint32_t level, const uint8_t *array) {
    return array ? (mc_layers){array, MC_LAYER_BYTES}
                 : (mc_layers){(const uint8_t *)uniform_layers[level & 15], 0};
}

mc_layers mc_layers_computed(const wick_chunk_light *light, uint32_t kind, int32_t section_y) {
    int32_t entry = section_y - light->first_section;
    return mc_layers_of(light->levels[kind][entry], light->arrays[kind][entry]);
}

bool mc_layers_equal(mc_layers a, mc_layers b) {
    if (a.stride == b.stride)
        return a.bytes == b.bytes ||
               memcmp(a.bytes, b.bytes, a.stride ? WICK_LIGHT_BYTES : MC_LAYER_BYTES) == 0;
    for (size_t y = 0; y < 16; y++)
        if (memcmp(a.bytes + y * a.stride, b.bytes + y * b.stride, MC_LAYER_BYTES) != 0)
            return false;
    return true;
}

bool mc_layers_exceed(mc_layers a, mc_layers b) {
    if (mc_layers_equal(a, b))
        return false;
    for (size_t y = 0; y < 16; y++) {
        const uint8_t *left = a.bytes + y * a.stride, *right = b.bytes + y * b.stride;
        for (size_t i = 0; i < MC_LAYER_BYTES; i++)
            if ((left[i] & 15) > (right[i] & 15) || left[i] >> 4 > right[i] >> 4)
                return true;
    }
    return false;
}

// The game omits arrays of zeros, and also the sections that it keeps no light for. Those take the
// bottom layer of the array above. The blocks nearly always tell which is meant, but the game may
// have kept more sections than they show. Starlight says which of the two it means.
void mc_saved_light(const mc_neighbourhood *around, uint32_t kind, mc_height height,
                    const wick_chunk_light *expected, mc_layers *sections) {
    const mc_chunk *chunk = around->chunks[1][1];
    const mc_layers dark = mc_layers_of(0, NULL);
    mc_layers above = mc_layers_of(15, NULL);
    const uint8_t *array_above = NULL;
    for (int32_t i = (int32_t)height.section_count + 1; i >= 0; i--) {
        int32_t y = height.first_section - 1 + i;
        const mc_section *section = mc_chunk_section(chunk, y);
        sections[i] = (mc_layers){above.bytes, 0};
        if (section->levels[kind] != MC_LIGHT_ABSENT) {
            sections[i] = mc_layers_of(section->levels[kind], section->arrays[kind]);
            array_above = sections[i].bytes;
        } else if (kind == WICK_BLOCK_LIGHT || (chunk->starlight && section->starlight_sky_dark)) {
            sections[i] = dark;
        } else if (!chunk->starlight && array_above) {
            const mc_layers repeated = {array_above, 0};
            const mc_layers wanted =
                expected ? mc_layers_computed(expected, kind, y) : (mc_layers){0};
            if (expected && mc_layers_equal(repeated, wanted))
                sections[i] = repeated;
            else if ((expected && mc_layers_equal(dark, wanted)) || mc_game_keeps_light(around, y))
                sections[i] = dark;
        }
        above = sections[i];
    }
}
