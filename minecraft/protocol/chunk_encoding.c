#include "minecraft/protocol/chunk_encoding.h"

#include "minecraft/chunk/paletted.h"
#include "minecraft/protocol/protocol.h"

enum { LONGEST_PALETTE = 256 };

void mc_put_section(mc_buffer *out, const uint32_t cells[WICK_SECTION_CELLS]) {
    int not_air = 0;
    for (uint32_t i = 0; i < WICK_SECTION_CELLS; i++)
        not_air += cells[i] != 0;
    mc_paletted section;
    memcpy(section.cells, cells, sizeof section.cells);
    mc_paletted_build(&section, WICK_SECTION_CELLS);
    const bool direct = section.count > LONGEST_PALETTE;
    const unsigned bits = direct ? MC_DIRECT_STATE_BITS : mc_indices_width(section.count);
    if (section.count == 1) {
        mc_put_fields(out, "hbvv", not_air, 0, cells[0], 0);
    } else {
        mc_put_fields(out, direct ? "hb" : "hbv", not_air, bits, section.count);
        for (uint32_t i = 0; !direct && i < section.count; i++)
            mc_put_varint(out, section.values[i]);
        mc_put_varint(out, mc_indices_word_count(bits));
        mc_put_longs(out, direct ? cells : section.cells, WICK_SECTION_CELLS, bits, false);
    }
    mc_put_fields(out, "bvv", 0, 0, 0); // the one biome
}

void mc_put_section_update(mc_buffer *out, int32_t x, int32_t y, int32_t z,
                           const uint32_t cells[WICK_SECTION_CELLS]) {
    const uint64_t packed = (uint64_t)x << 42 | (uint64_t)(z & 0x3FFFFF) << 20 | (y & 0xFFFFF);
    const size_t packet = mc_begin_packet(out, MC_OUT_SECTION_BLOCKS);
    mc_put_fields(out, "lv", packed, WICK_SECTION_CELLS);
    // Our cells go by y, z, x, and these by x, z, y.
    for (uint32_t i = 0; i < WICK_SECTION_CELLS; i++)
        mc_put_varint(out, cells[i] << 12 | (i & 0xF) << 8 | (i & 0xF0) | i >> 8);
    mc_end_sized(out, packet);
}
