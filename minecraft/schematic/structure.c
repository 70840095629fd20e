// The game's structure files: a palette of states, and a list of the blocks that are there.

#include "minecraft/chunk/palette.h"
#include "minecraft/schematic/common_fields.h"

// Of several palettes, such as a shipwreck's kinds of wood, the first is used.
static bool read_palette(nbt_value root, block_table *blocks, buffer *states, problem *why) {
    nbt_value list = nbt_find(root, "palette");
    nbt_list entries = nbt_items(nbt_find(root, "palettes"));
    if (list.type == NBT_END)
        nbt_next_item(&entries, &list);
    if (list.type != NBT_LIST && list.type != NBT_END)
        return problem_set(why, "its palette is not a list");
    entries = nbt_items(list);
    const int32_t data_version = data_version_of(root);
    for (nbt_value entry; nbt_next_item(&entries, &entry);) {
        uint32_t state;
        if (!palette_intern_entry(blocks, entry, data_version, &state, why))
            return false;
        state = block_table_current(blocks, state);
        if (!buffer_append(states, &state, sizeof state))
            return mc_fail_memory(why, "no memory for a palette");
    }
    return true;
}

static bool read_block(nbt_value block, const buffer *states, schematic *parsed, problem *why) {
    const size_t count = states->size / sizeof(uint32_t);
    int32_t at[3];
    int64_t given[3], index;
    if (!read_triple(nbt_find(block, "pos"), "a block's position", given, why))
        return false;
    if (!position_within(parsed, given, at))
        return problem_set(why, "the block at %lld %lld %lld lies outside its %d by %d by %d",
                           (long long)given[0], (long long)given[1], (long long)given[2],
                           parsed->width, parsed->height, parsed->length);
    if (!nbt_integer(nbt_find(block, "state"), &index) || index < 0 || (uint64_t)index >= count)
        return problem_set(why, "the block at %d %d %d has no state in its palette of %zu", at[0],
                           at[1], at[2], count);
    const schematic_block listed = {at[0], at[1], at[2], ((const uint32_t *)states->bytes)[index]};
    if (!buffer_append(&parsed->listed, &listed, sizeof listed))
        return mc_fail_memory(why, "no memory for its blocks");
    const nbt_value entity = nbt_find(block, "nbt");
    return entity.type != NBT_COMPOUND ||
           add_payload(parsed, at, nbt_find(entity, "id"), entity, why);
}

static bool read_blocks(nbt_value list, const buffer *states, schematic *parsed, problem *why) {
    nbt_list blocks = nbt_items(list);
    if (list.type == NBT_END)
        return problem_set(why, "it has no list of blocks");
    if (list.type != NBT_LIST)
        return problem_set(why, "its list of blocks is not a list");
    for (nbt_value block; nbt_next_item(&blocks, &block);)
        if (!read_block(block, states, parsed, why))
            return false;
    return true;
}

bool read_structure(nbt_value root, block_table *blocks, schematic *parsed, problem *why) {
    int64_t size[3];
    buffer states = {.allocator = mc_blocks_allocator(blocks)};
    const bool read = read_triple(nbt_find(root, "size"), "its size", size, why) &&
                      set_size(parsed, size, why) && read_palette(root, blocks, &states, why) &&
                      read_blocks(nbt_find(root, "blocks"), &states, parsed, why);
    buffer_free(&states);
    return read;
}
