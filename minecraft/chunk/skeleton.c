#include "minecraft/chunk/skeleton.h"

// Minestom writes the tag's name in lower case.
static mc_nbt_value status_of(mc_nbt_value compound) {
    const mc_nbt_value status = mc_nbt_find(compound, "Status");
    return status.type != MC_NBT_END ? status : mc_nbt_find(compound, "status");
}

mc_nbt_value mc_chunk_body(mc_nbt_value root) {
    const mc_nbt_value level = mc_nbt_find(root, "Level");
    return status_of(level).type != MC_NBT_END ? level : root;
}

bool mc_chunk_is_full(mc_nbt_value root) {
    const mc_span status = mc_nbt_contents(status_of(mc_chunk_body(root)), MC_NBT_STRING);
    return mc_span_is(status, "full") || mc_span_is(status, "minecraft:full");
}

static bool is_listed(mc_span name, const char *const *names) {
    while (*names && !mc_span_is(name, *names))
        names++;
    return *names != NULL;
}

// Starlight's version vouches for the states of the sections, which are not kept. DataVersion is
// written once, in the root, as a second one might give the contents another meaning.
bool mc_is_content_of_body(mc_span name) {
    static const char *const names[] = {
        "sections",   "Sections",  "block_entities",          "TileEntities",
        "Heightmaps", "isLightOn", "starlight.light_version", "DataVersion",
        NULL};
    return is_listed(name, names);
}

bool mc_is_content_of_section(mc_span name) {
    static const char *const names[] = {"Y",
                                        "block_states",
                                        "biomes",
                                        "Palette",
                                        "BlockStates",
                                        "BlockLight",
                                        "SkyLight",
                                        "starlight.skylight_state",
                                        "starlight.blocklight_state",
                                        NULL};
    return is_listed(name, names);
}

void mc_copy_tags(mc_nbt_value compound, bool (*left_out)(mc_span name), mc_buffer *out) {
    mc_reader reader = mc_reader_over(compound.payload);
    for (mc_nbt_tag tag; mc_nbt_next(&reader, &tag);) {
        mc_nbt_skip(&reader, tag.type);
        if (!left_out(tag.name))
            mc_put_bytes(out, tag.start, (size_t)(reader.at - tag.start));
    }
}

static bool is_level_or_content(mc_span name) {
    return mc_span_is(name, "Level") || mc_is_content_of_body(name);
}

void mc_begin_level(mc_nbt_value root, mc_buffer *out) {
    mc_copy_tags(root, is_level_or_content, out);
    mc_put_tag(out, MC_NBT_COMPOUND, "Level");
}
