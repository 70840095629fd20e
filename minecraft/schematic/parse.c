
#include "minecraft/schematic/common_fields.h"

static bool has(nbt_value root, const char *name) {
    return nbt_find(root, name).type != NBT_END;
}

static bool read_root(nbt_value root, block_table *blocks, schematic *parsed, problem *why) {
    if (nbt_find(root, "Schematic").type == NBT_COMPOUND)
        root = nbt_find(root, "Schematic");
    if (nbt_find(root, "Blocks").type == NBT_BYTE_ARRAY)
        return problem_set(why, "it is an MCEdit schematic, with the numeric ids of before 1.13");
    if (has(root, "Width"))
        return read_sponge(root, blocks, parsed, why);
    if (has(root, "size"))
        return read_structure(root, blocks, parsed, why);
    return problem_set(why, "it is neither a Sponge schematic nor a structure file");
}

bool schematic_parse(nbt_value root, block_table *blocks, schematic *parsed, problem *why) {
    const buffer empty = {.allocator = mc_blocks_allocator(blocks)};
    *parsed = (schematic){.listed = empty, .payloads = empty, .payload_bytes = empty};
    const bool read = read_root(root, blocks, parsed, why);
    if (!read)
        schematic_free(parsed);
    return read;
}

void schematic_free(schematic *parsed) {
    const size_t layer = schematic_index(parsed, 0, 1, 0) * sizeof(uint32_t);
    mc_free(parsed->listed.allocator, parsed->states, layer * parsed->height);
    mc_free(parsed->listed.allocator, parsed->biomes,
            layer * (parsed->flat_biomes ? 1 : parsed->height));
    buffer_free(&parsed->listed);
    buffer_free(&parsed->payloads);
    buffer_free(&parsed->payload_bytes);
    *parsed = (schematic){0};
}
