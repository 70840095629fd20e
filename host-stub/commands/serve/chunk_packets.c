// Blocks and light as the protocol carries them.

#include "commands/serve/server.h"

enum { LEAST_BITS = 4, MOST_PALETTE = 256 };

// Gives the protocol's number of each cell.
static void number_cells(server *self, const host_section *section,
                         uint32_t cells[WICK_SECTION_CELLS]) {
    host_section_unpack(section, cells);
    for (uint32_t i = 0, state = BLOCK_AIR, id = 0; i < WICK_SECTION_CELLS; i++) {
        if (cells[i] != state)
            id = block_id(&self->ids, state = cells[i]);
        cells[i] = id;
    }
}

// Returns the palette's size, which is above MOST_PALETTE if the cells do not fit one.
static uint32_t index_cells(const uint32_t *cells, uint32_t *palette, uint32_t *indices) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < WICK_SECTION_CELLS && count <= MOST_PALETTE; i++) {
        uint32_t index = i > 0 && cells[i] == cells[i - 1] ? indices[i - 1] : 0;
        while (index < count && palette[index] != cells[i])
            index++;
        if (index == count)
            palette[count++] = cells[i];
        indices[i] = index;
    }
    return count;
}

static void put_words(wire_out *out, const uint32_t *values, uint32_t bits) {
    const uint32_t per_word = 64 / bits;
    put_varint(out, (WICK_SECTION_CELLS + per_word - 1) / per_word);
    for (uint32_t first = 0; first < WICK_SECTION_CELLS; first += per_word) {
        uint64_t word = 0;
        for (uint32_t i = 0; i < per_word && first + i < WICK_SECTION_CELLS; i++)
            word |= (uint64_t)values[first + i] << i * bits;
        nbt_put_number(out, word, sizeof word);
    }
}

static void put_section(wire_out *out, server *self, const host_section *section) {
    uint32_t cells[WICK_SECTION_CELLS], indices[WICK_SECTION_CELLS], palette[MOST_PALETTE + 1];
    number_cells(self, section, cells);
    int not_air = 0;
    for (uint32_t i = 0; i < WICK_SECTION_CELLS; i++)
        not_air += cells[i] != 0;
    const uint32_t count = index_cells(cells, palette, indices);
    uint32_t bits = LEAST_BITS;
    while (count > 1U << bits)
        bits++;
    if (count == 1) {
        put_fields(out, "hbvv", not_air, 0, cells[0], 0);
    } else if (count > MOST_PALETTE) {
        put_fields(out, "hb", not_air, DIRECT_STATE_BITS);
        put_words(out, cells, DIRECT_STATE_BITS);
    } else {
        put_fields(out, "hbv", not_air, bits, count);
        for (uint32_t i = 0; i < count; i++)
            put_varint(out, palette[i]);
        put_words(out, indices, bits);
    }
    put_fields(out, "bvv", 0, 0, 0); // the one biome
}

static void put_light(wire_out *out, const wick_light_packet *light) {
    static const uint32_t kinds[] = {WICK_SKY_LIGHT, WICK_BLOCK_LIGHT};
    for (int i = 0; i < 4; i++) {
        const uint64_t *mask = (i < 2 ? light->masks : light->empty_masks)[kinds[i % 2]];
        put_varint(out, light->mask_words);
        for (uint32_t word = 0; word < light->mask_words; word++)
            nbt_put_number(out, mask[word], sizeof *mask);
    }
    for (int i = 0; i < 2; i++) {
        put_varint(out, light->array_counts[kinds[i]]);
        for (size_t array = 0; array < light->array_counts[kinds[i]]; array++) {
            put_varint(out, WICK_LIGHT_BYTES);
            nbt_put_bytes(out, light->arrays[kinds[i]] + array * WICK_LIGHT_BYTES,
                          WICK_LIGHT_BYTES);
        }
    }
}

static bool get_light(server *self, int32_t x, int32_t z, uint32_t flags,
                      wick_light_packet *light) {
    light->size = sizeof *light;
    return SERVER_CALL(self, self->live.wick.light.get_packet, self->live.handle, x, z, flags,
                       light);
}

bool put_chunk(wire_out *out, server *self, const host_chunk *chunk) {
    wick_light_packet light;
    if (!get_light(self, chunk->x, chunk->z, 0, &light))
        return false;
    const size_t packet = begin_packet(out, OUT_CHUNK);
    put_fields(out, "iibb", chunk->x, chunk->z, NBT_COMPOUND, NBT_END); // with no heightmaps
    const size_t sections = begin_sized(out);
    for (uint32_t i = 0; i < chunk->section_count; i++)
        put_section(out, self, &chunk->sections[i]);
    end_sized(out, sections);
    put_varint(out, 0); // block entities
    put_light(out, &light);
    end_sized(out, packet);
    return true;
}

bool put_light_changes(wire_out *out, server *self, int32_t x, int32_t z) {
    wick_light_packet light;
    if (!get_light(self, x, z, WICK_PACKET_CHANGES, &light))
        return false;
    uint64_t changed = 0;
    for (uint32_t i = 0; i < 2 * light.mask_words; i++)
        changed |= light.masks[i % 2][i / 2] | light.empty_masks[i % 2][i / 2];
    if (changed) {
        const size_t packet = begin_packet(out, OUT_LIGHT);
        put_fields(out, "vv", x, z);
        put_light(out, &light);
        end_sized(out, packet);
    }
    return true;
}

void put_section_blocks(wire_out *out, server *self, const host_chunk *chunk, uint32_t index) {
    uint32_t cells[WICK_SECTION_CELLS];
    number_cells(self, &chunk->sections[index], cells);
    const int32_t y = self->world.min_section + (int32_t)index;
    const uint64_t packed =
        (uint64_t)chunk->x << 42 | (uint64_t)(chunk->z & 0x3FFFFF) << 20 | (y & 0xFFFFF);
    const size_t packet = begin_packet(out, OUT_SECTION_BLOCKS);
    put_fields(out, "lv", packed, WICK_SECTION_CELLS);
    // Our cells go by y, z, x, and these by x, z, y.
    for (uint32_t i = 0; i < WICK_SECTION_CELLS; i++)
        put_varint(out, cells[i] << 12 | (i & 0xF) << 8 | (i & 0xF0) | i >> 8);
    end_sized(out, packet);
}
