#include "minecraft/edit/chunk_edit.h"

mc_height mc_height_within(int32_t low, int32_t high, mc_height world) {
    const int32_t first = mc_height_nearest(world, low);
    return (mc_height){first, (uint32_t)(mc_height_nearest(world, high) - first + 1)};
}

static size_t array_bytes(mc_height height) {
    return height.section_count * (WICK_SECTION_CELLS * (sizeof(uint32_t) + sizeof(bool)) +
                                   WICK_SECTION_BIOMES * sizeof(uint32_t));
}

bool mc_chunk_edit_init(mc_chunk_edit *edit, mc_blocks *blocks, const mc_chunk *chunk,
                        mc_height height, mc_error *why) {
    const mc_compounds none = {.bytes.allocator = mc_blocks_allocator(blocks)};
    *edit = (mc_chunk_edit){blocks, chunk, height, .block_entities = none, .entities = none};
    edit->states = mc_alloc_zeroed(none.bytes.allocator, array_bytes(height));
    if (!edit->states)
        return mc_fail_memory(why, "out of memory");
    edit->biomes = edit->states + (size_t)height.section_count * WICK_SECTION_CELLS;
    edit->is_changed = (bool *)(edit->biomes + (size_t)height.section_count * WICK_SECTION_BIOMES);
    memset(edit->states, 0xFF, (size_t)((char *)edit->is_changed - (char *)edit->states));
    return true;
}

void mc_chunk_edit_free(mc_chunk_edit *edit) {
    mc_free(edit->entities.bytes.allocator, edit->states, array_bytes(edit->height));
    mc_buffer_free(&edit->block_entities.bytes);
    mc_buffer_free(&edit->entities.bytes);
}

bool mc_edit_index(const mc_chunk_edit *edit, const int64_t at[3], size_t *index) {
    const uint64_t layer = (uint64_t)(at[1] - edit->height.first_section * 16);
    *index = (size_t)(layer * 256 + (uint64_t)at[2] % 16 * 16 + (uint64_t)at[0] % 16);
    return layer < edit->height.section_count * 16;
}

bool mc_edit_changes(const mc_chunk_edit *edit, const int64_t at[3]) {
    size_t index;
    return mc_edit_index(edit, at, &index) && edit->is_changed[index];
}

bool mc_edit_changes_section(const mc_chunk_edit *edit, int32_t section_y) {
    size_t first;
    return mc_edit_index(edit, (int64_t[]){0, (int64_t)section_y * 16, 0}, &first) &&
           memchr(edit->is_changed + first, true, WICK_SECTION_CELLS);
}

void mc_put_filtered(mc_buffer *out, const char *name, mc_nbt_value old, const mc_chunk_edit *edit,
                     mc_list_filter *keeps, const mc_compounds *added) {
    const size_t start = out->size, begun = mc_begin_compounds(out, name);
    size_t count = 0;
    bool differs = added && added->count > 0;
    mc_nbt_value item;
    for (mc_nbt_list items = mc_nbt_items(old);
         items.type == MC_NBT_COMPOUND && mc_nbt_next_item(&items, &item);) {
        if (keeps(edit, item))
            count += mc_put_span(out, item.payload);
        else
            differs = true;
    }
    if (added) {
        mc_put_bytes(out, added->bytes.bytes, added->bytes.size);
        out->failed |= added->bytes.failed;
    }
    mc_end_compounds(out, begun, count + (added ? added->count : 0));
    if (!differs) {
        out->size = start;
        mc_put_value(out, name, old);
    }
}
