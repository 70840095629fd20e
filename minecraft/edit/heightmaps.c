#include "minecraft/edit/heightmaps.h"

#include "minecraft/chunk/encode.h"
#include "minecraft/chunk/versions.h"

#define COLUMNS 256U
#define ALL_KINDS ((1U << MC_HEIGHTMAPS) - 1)

typedef struct new_heights {
    bool is_changed[COLUMNS];
    uint32_t of[MC_HEIGHTMAPS][COLUMNS]; // above the bottom of the chunk
    uint32_t unknown_kinds;              // a bit for each
} new_heights;

static uint32_t state_after(const mc_chunk_edit *edit, uint32_t column, int32_t y) {
    size_t index;
    if (mc_edit_index(edit, (int64_t[]){column % 16, y, column / 16}, &index) &&
        edit->is_changed[index])
        return edit->states[index];
    return mc_section_state(mc_chunk_section(edit->chunk, y >> 4),
                            wick_cell_index(0, y, 0) + column);
}

static void measure_column(const mc_chunk_edit *edit, uint32_t column, new_heights *heights) {
    const mc_height filled = mc_height_union(edit->chunk->filled, edit->height);
    const int32_t bottom = edit->chunk->height.first_section * 16;
    uint32_t open_kinds = ALL_KINDS, above = MC_AIR;
    for (int32_t y = (filled.first_section + (int32_t)filled.section_count) * 16;
         open_kinds && y-- > bottom;) {
        const uint32_t state = state_after(edit, column, y);
        if (state == above)
            continue;
        above = state;
        wick_block_info info;
        mc_blocks_describe(edit->blocks, state, &info);
        mc_text name = mc_text_of(mc_blocks_name(edit->blocks, state));
        if (mc_blocks_is_unknown(edit->blocks, state) ||
            !mc_text_is(mc_text_take(&name, ':'), "minecraft"))
            heights->unknown_kinds |= open_kinds;
        for (uint32_t kind = 0; kind < MC_HEIGHTMAPS; kind++) {
            if (open_kinds >> kind & 1 && info.flags & WICK_BLOCK_HEIGHTMAP(kind)) {
                heights->of[kind][column] = (uint32_t)(y + 1 - bottom);
                open_kinds &= ~(1U << kind);
            }
        }
    }
}

static void put_heightmap(mc_buffer *out, mc_nbt_value old, const mc_chunk *chunk, uint32_t kind,
                          const new_heights *heights) {
    const unsigned bits = mc_bits_for(chunk->height.section_count * 16 + 1);
    const bool straddling = chunk->data_version < MC_VERSION_PADDED_WORDS;
    uint32_t values[COLUMNS];
    if (heights->unknown_kinds >> kind & 1 ||
        !mc_unpack_longs(mc_nbt_contents(old, MC_NBT_LONG_ARRAY), values, COLUMNS, bits,
                         straddling))
        return;
    for (uint32_t column = 0; column < COLUMNS; column++)
        values[column] = heights->is_changed[column] ? heights->of[kind][column] : values[column];
    mc_put_array(out, MC_NBT_LONG_ARRAY, mc_heightmap_names[kind],
                 mc_longs_needed(COLUMNS, bits, straddling));
    mc_put_longs(out, values, COLUMNS, bits, straddling);
}

void mc_put_heightmaps(mc_buffer *out, mc_nbt_value old, const mc_chunk_edit *edit) {
    new_heights heights = {0};
    for (size_t i = 0; i < (size_t)edit->height.section_count * WICK_SECTION_CELLS; i++)
        heights.is_changed[i % COLUMNS] |= edit->is_changed[i];
    for (uint32_t column = 0; column < COLUMNS; column++)
        if (heights.is_changed[column])
            measure_column(edit, column, &heights);
    mc_put_tag(out, MC_NBT_COMPOUND, "Heightmaps");
    mc_member member;
    for (mc_reader members = mc_members_of(old); mc_next_member(&members, &member);) {
        uint32_t kind = 0;
        while (kind < MC_HEIGHTMAPS && !mc_span_is(member.name, mc_heightmap_names[kind]))
            kind++;
        if (kind < MC_HEIGHTMAPS)
            put_heightmap(out, member.value, edit->chunk, kind, &heights);
        else
            mc_put_span(out, member.whole);
    }
    mc_put_end(out);
}
