#include "minecraft/protocol/chunk_encoding.h"

#include "minecraft/protocol/protocol.h"

enum { MIN_BITS = 4, LONGEST_PALETTE = 256 };

// Returns the palette's size, which is above LONGEST_PALETTE if the cells do not fit one.
static uint32_t index_cells(const uint32_t *cells, uint32_t *palette, uint32_t *indices) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < WICK_SECTION_CELLS && count <= LONGEST_PALETTE; i++) {
        uint32_t index = i > 0 && cells[i] == cells[i - 1] ? indices[i - 1] : 0;
        while (index < count && palette[index] != cells[i])
            index++;
        if (index == count)
            palette[count++] = cells[i];
        indices[i] = index;
    }
    return count;
}

static void put_words(buffer *out, const uint32_t *values, uint32_t bits) {
    const uint32_t per_word = 64 / bits;
    mc_put_varint(out, (WICK_SECTION_CELLS + per_word - 1) / per_word);
    for (uint32_t first = 0; first < WICK_SECTION_CELLS; first += per_word) {
        uint64_t word = 0;
        for (uint32_t i = 0; i < per_word && first + i < WICK_SECTION_CELLS; i++)
            word |= (uint64_t)values[first + i] << i * bits;
        nbt_put_number(out, word, sizeof word);
    }
}

void put_section(buffer *out, const uint32_t cells[WICK_SECTION_CELLS]) {
    uint32_t indices[WICK_SECTION_CELLS], palette[LONGEST_PALETTE + 1];
    int not_air = 0;
    for (uint32_t i = 0; i < WICK_SECTION_CELLS; i++)
        not_air += cells[i] != 0;
    const uint32_t count = index_cells(cells, palette, indices);
    uint32_t bits = MIN_BITS;
    while (count > 1U << bits)
        bits++;
    if (count == 1) {
        put_fields(out, "hbvv", not_air, 0, cells[0], 0);
    } else if (count > LONGEST_PALETTE) {
        put_fields(out, "hb", not_air, DIRECT_STATE_BITS);
        put_words(out, cells, DIRECT_STATE_BITS);
    } else {
        put_fields(out, "hbv", not_air, bits, count);
        for (uint32_t i = 0; i < count; i++)
            mc_put_varint(out, palette[i]);
        put_words(out, indices, bits);
    }
    put_fields(out, "bvv", 0, 0, 0); // the one biome
}

void put_light(buffer *out, const wick_light_packet *light) {
    static const uint32_t kinds[] = {WICK_SKY_LIGHT, WICK_BLOCK_LIGHT};
    for (int i = 0; i < 4; i++) {
        const uint64_t *mask = (i < 2 ? light->masks : light->empty_masks)[kinds[i % 2]];
        mc_put_varint(out, light->mask_words);
        for (uint32_t word = 0; word < light->mask_words; word++)
            nbt_put_number(out, mask[word], sizeof *mask);
    }
    for (int i = 0; i < 2; i++) {
        mc_put_varint(out, light->array_counts[kinds[i]]);
        for (size_t array = 0; array < light->array_counts[kinds[i]]; array++) {
            mc_put_varint(out, WICK_LIGHT_BYTES);
            buffer_append(out, light->arrays[kinds[i]] + array * WICK_LIGHT_BYTES,
                          WICK_LIGHT_BYTES);
        }
    }
}

void put_section_update(buffer *out, int32_t x, int32_t y, int32_t z,
                        const uint32_t cells[WICK_SECTION_CELLS]) {
    const uint64_t packed = (uint64_t)x << 42 | (uint64_t)(z & 0x3FFFFF) << 20 | (y & 0xFFFFF);
    const size_t packet = begin_packet(out, OUT_SECTION_BLOCKS);
    put_fields(out, "lv", packed, WICK_SECTION_CELLS);
    // Our cells go by y, z, x, and these by x, z, y.
    for (uint32_t i = 0; i < WICK_SECTION_CELLS; i++)
        mc_put_varint(out, cells[i] << 12 | (i & 0xF) << 8 | (i & 0xF0) | i >> 8);
    end_sized(out, packet);
}
