// The game's structure files: a palette of states, and a list of the blocks that are there.

#include "minecraft/chunk/palette.h"
#include "minecraft/schematic/common_fields.h"

// Of several palettes, such as a shipwreck's kinds of wood, the first is used.
static bool read_palette(mc_nbt_value root, mc_blocks *blocks, mc_buffer *states, mc_error *why) {
    mc_nbt_value list = mc_nbt_find(root, "palette");
    mc_nbt_list entries = mc_nbt_items(mc_nbt_find(root, "palettes"));
    if (list.type == MC_NBT_END)
        mc_nbt_next_item(&entries, &list);
    if (list.type != MC_NBT_LIST && list.type != MC_NBT_END)
        return mc_fail(why, "its palette is not a list");
    entries = mc_nbt_items(list);
    const int32_t data_version = mc_schematic_version(root);
    for (mc_nbt_value entry; mc_nbt_next_item(&entries, &entry);) {
        uint32_t state;
        if (!mc_intern_entry(blocks, entry, data_version, &state, why))
            return false;
        state = mc_blocks_current(blocks, state);
        if (!mc_put_bytes(states, &state, sizeof state))
            return mc_fail_memory(why, "no memory for a palette");
    }
    return true;
}

static bool read_block(mc_nbt_value block, const mc_buffer *states, mc_schematic *parsed,
                       mc_error *why) {
    const size_t count = states->size / sizeof(uint32_t);
    int32_t at[3];
    int64_t given[3], index;
    if (!mc_read_triple(mc_nbt_find(block, "pos"), "a block's position", given, why))
        return false;
    if (!mc_schematic_holds(parsed, given, at))
        return mc_fail(why, "the block at %lld %lld %lld lies outside its %d by %d by %d",
                       (long long)given[0], (long long)given[1], (long long)given[2], parsed->width,
                       parsed->height, parsed->length);
    if (!mc_nbt_integer(mc_nbt_find(block, "state"), &index) || index < 0 ||
        (uint64_t)index >= count)
        return mc_fail(why, "the block at %d %d %d has no state in its palette of %zu", at[0],
                       at[1], at[2], count);
    const mc_schematic_block listed = {at[0], at[1], at[2],
                                       ((const uint32_t *)states->bytes)[index]};
    if (!mc_put_bytes(&parsed->listed, &listed, sizeof listed))
        return mc_fail_memory(why, "no memory for its blocks");
    const mc_nbt_value entity = mc_nbt_find(block, "nbt");
    return entity.type != MC_NBT_COMPOUND ||
           mc_schematic_add_entity(parsed, at, mc_nbt_find(entity, "id"), entity, why);
}

static bool read_blocks(mc_nbt_value list, const mc_buffer *states, mc_schematic *parsed,
                        mc_error *why) {
    mc_nbt_list blocks = mc_nbt_items(list);
    if (list.type == MC_NBT_END)
        return mc_fail(why, "it has no list of blocks");
    if (list.type != MC_NBT_LIST)
        return mc_fail(why, "its list of blocks is not a list");
    for (mc_nbt_value block; mc_nbt_next_item(&blocks, &block);)
        if (!read_block(block, states, parsed, why))
            return false;
    return true;
}

bool mc_read_structure(mc_nbt_value root, mc_blocks *blocks, mc_schematic *parsed, mc_error *why) {
    int64_t size[3];
    mc_buffer states = {.allocator = mc_blocks_allocator(blocks)};
    const bool read = mc_read_triple(mc_nbt_find(root, "size"), "its size", size, why) &&
                      mc_schematic_set_size(parsed, size, why) &&
                      read_palette(root, blocks, &states, why) &&
                      read_blocks(mc_nbt_find(root, "blocks"), &states, parsed, why);
    mc_buffer_free(&states);
    return read;
}
