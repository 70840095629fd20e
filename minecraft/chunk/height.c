#include "minecraft/chunk/height.h"

#include "minecraft/chunk/versions.h"

#define BIOME_BYTES_PER_SECTION 256U // 4 by 4 by 4 ints

static const mc_height classic_height = {0, 16};

static mc_height one_section(int32_t y) {
    return (mc_height){y, 1};
}

static mc_height sections_with_blocks(const mc_chunk_outline *outline) {
    mc_height height = {0};
    for (size_t i = 0; i < outline->section_count; i++)
        if (outline->sections[i].entry_count > 0)
            height = mc_height_union(height, one_section(outline->sections[i].y));
    return height;
}

// Light is stored up to one section outside the world, so the rest of what is listed lies inside.
static mc_height sections_inside(const mc_chunk_outline *outline) {
    mc_height listed = {0};
    for (size_t i = 0; i < outline->section_count; i++)
        listed = mc_height_union(listed, one_section(outline->sections[i].y));
    if (listed.section_count <= 2)
        return (mc_height){0};
    return (mc_height){listed.first_section + 1, listed.section_count - 2};
}

// In 1.17 the biomes give the count of sections, but nothing says where they start. It is 0 unless
// something is stored lower.
static mc_height guess_from_biomes(const mc_chunk_outline *outline, mc_height stored) {
    size_t count =
        mc_nbt_contents(outline->tags.biomes, MC_NBT_INT_ARRAY).size / BIOME_BYTES_PER_SECTION;
    int32_t first = stored.first_section < 0 ? stored.first_section : 0;
    if (count == 0 || count > (size_t)(MC_HIGHEST_SECTION + 1 - first))
        return classic_height;
    return (mc_height){first, (uint32_t)count};
}

mc_height mc_height_of_chunk(const mc_chunk_outline *outline, mc_height declared) {
    mc_height blocks = sections_with_blocks(outline);
    int32_t version = mc_outline_version(outline);
    if (version < MC_VERSION_CUSTOM_HEIGHT)
        return mc_height_union(blocks, classic_height);
    if (declared.section_count > 0)
        return mc_height_union(blocks, declared);

    mc_height stored = mc_height_union(blocks, sections_inside(outline));
    if (version < MC_VERSION_ALL_SECTIONS)
        return mc_height_union(stored, guess_from_biomes(outline, stored));
    // The game stores every section, but other programs leave out the empty ones.
    int64_t lowest;
    if (mc_nbt_integer(outline->tags.lowest_section, &lowest) && lowest >= MC_LOWEST_SECTION &&
        lowest <= MC_HIGHEST_SECTION)
        stored = mc_height_union(stored, one_section((int32_t)lowest));
    return stored.section_count > 0 ? stored : classic_height;
}
