#include "minecraft/chunk/skeleton.h"

// Minestom writes the tag's name in lower case.
static mc_nbt_value status_of(mc_nbt_value compound) {
    return mc_nbt_find_either(compound, "Status", "status");
}

mc_nbt_value mc_chunk_body(mc_nbt_value root) {
    const mc_nbt_value level = mc_nbt_find(root, "Level");
    return status_of(level).type != MC_NBT_END ? level : root;
}

bool mc_chunk_is_full(mc_nbt_value root) {
    const mc_span status = mc_nbt_contents(status_of(mc_chunk_body(root)), MC_NBT_STRING);
    return mc_span_is(status, "full") || mc_span_is(status, "minecraft:full");
}

bool mc_is_content_of_body(mc_span name) {
    return mc_name_is_among(name, MC_BODY_CONTENTS);
}

void mc_index_sections(mc_nbt_value list, mc_nbt_value sections[MC_MAX_SECTIONS]) {
    memset(sections, 0, MC_MAX_SECTIONS * sizeof *sections);
    mc_nbt_value section;
    int64_t y;
    for (mc_nbt_list items = mc_nbt_items(list); mc_nbt_next_item(&items, &section);)
        if (mc_nbt_integer(mc_nbt_find(section, "Y"), &y) && y >= MC_LOWEST_SECTION &&
            y <= MC_HIGHEST_SECTION)
            sections[y - MC_LOWEST_SECTION] = section;
}

void mc_begin_level(mc_nbt_value root, mc_buffer *out) {
    mc_put_members(out, root, "Level " MC_BODY_CONTENTS);
    mc_put_tag(out, MC_NBT_COMPOUND, "Level");
}
