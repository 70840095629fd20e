
#include "minecraft/schematic/common_fields.h"

static bool has(mc_nbt_value root, const char *name) {
    return mc_nbt_find(root, name).type != MC_NBT_END;
}

static bool read_root(mc_nbt_value root, mc_blocks *blocks, mc_schematic *parsed, mc_error *why) {
    if (mc_nbt_find(root, "Schematic").type == MC_NBT_COMPOUND)
        root = mc_nbt_find(root, "Schematic");
    if (mc_nbt_find(root, "Blocks").type == MC_NBT_BYTE_ARRAY)
        return mc_fail(why, "it is an MCEdit schematic, with the numeric ids of before 1.13");
    if (has(root, "Width"))
        return mc_read_sponge(root, blocks, parsed, why);
    if (has(root, "size"))
        return mc_read_structure(root, blocks, parsed, why);
    return mc_fail(why, "it is neither a Sponge schematic nor a structure file");
}

bool mc_schematic_parse(mc_nbt_value root, mc_blocks *blocks, mc_schematic *parsed, mc_error *why) {
    const mc_buffer empty = {.allocator = mc_blocks_allocator(blocks)};
    *parsed = (mc_schematic){.listed = empty, .payloads = empty, .payload_bytes = empty};
    const bool read = read_root(root, blocks, parsed, why);
    if (!read)
        mc_schematic_free(parsed);
    return read;
}

void mc_schematic_free(mc_schematic *parsed) {
    const size_t layer = mc_schematic_index(parsed, 0, 1, 0) * sizeof(uint32_t);
    mc_free(parsed->listed.allocator, parsed->states, layer * parsed->height);
    mc_free(parsed->listed.allocator, parsed->biomes,
            layer * (parsed->flat_biomes ? 1 : parsed->height));
    mc_buffer_free(&parsed->listed);
    mc_buffer_free(&parsed->payloads);
    mc_buffer_free(&parsed->payload_bytes);
    *parsed = (mc_schematic){0};
}
