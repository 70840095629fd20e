#include "anvil/chunk_recipe.h"

#include "anvil/snbt.h"

#include <stdio.h>

#include <wick/light.h>

#include "support/random.h"

// These repeat what the reader knows, on purpose: a wrong number there must not pass here.
#define FIRST_PADDED 2529
#define FIRST_WITHOUT_LEVEL 2844

static void put_entry(mc_buffer *out, const char *state, int32_t version) {
    char text[256];
    snprintf(text, sizeof text, "%s", state);
    char *rest;
    const char *name = strtok_r(text, "[", &rest);
    bool has_properties = strchr(state, '[') != NULL;
    mc_put_string(out, version < GAME_26_3 ? "Name" : has_properties ? "id" : "", name);
    if (has_properties) {
        mc_put_tag(out, MC_NBT_COMPOUND, version < GAME_26_3 ? "Properties" : "properties");
        for (const char *key; (key = strtok_r(NULL, "=", &rest));)
            mc_put_string(out, key, strtok_r(NULL, ",]", &rest));
        mc_put_end(out);
    }
    mc_put_end(out);
}

static size_t put_palette(mc_buffer *out, const char *name, const char *const *palette,
                          int32_t version) {
    size_t count = 0;
    bool bare = version >= GAME_26_3;
    for (; palette[count]; count++)
        bare &= !strchr(palette[count], '[');
    mc_put_list(out, name, bare ? MC_NBT_STRING : MC_NBT_COMPOUND, count);
    for (size_t i = 0; i < count; i++) {
        if (bare)
            mc_put_text(out, palette[i], strlen(palette[i]));
        else
            put_entry(out, palette[i], version);
    }
    return count;
}

static void put_indices(mc_buffer *out, const char *name, const uint16_t *cells, unsigned bits,
                        bool straddling) {
    uint64_t words[WICK_SECTION_CELLS / 4] = {0};
    size_t position = 0;
    for (size_t cell = 0; cell < WICK_SECTION_CELLS; cell++) {
        if (!straddling && position % 64 + bits > 64)
            position += 64 - position % 64;
        for (unsigned bit = 0; bit < bits; bit++, position++)
            words[position / 64] |= (uint64_t)(cells[cell] >> bit & 1) << position % 64;
    }
    mc_put_array(out, MC_NBT_LONG_ARRAY, name, (position + 63) / 64);
    for (size_t i = 0; i < (position + 63) / 64; i++)
        mc_put_number(out, words[i], 8);
}

static void put_blocks(mc_buffer *out, const section_recipe *section, int32_t version) {
    bool nested = version >= FIRST_WITHOUT_LEVEL;
    if (nested)
        mc_put_tag(out, MC_NBT_COMPOUND, "block_states");
    size_t count = put_palette(out, nested ? "palette" : "Palette", section->palette, version);
    unsigned bits = 4;
    while ((size_t)1 << bits < count)
        bits++;
    if (section->cells)
        put_indices(out, nested ? "data" : "BlockStates", section->cells,
                    section->bits ? section->bits : bits, version < FIRST_PADDED);
    if (nested)
        mc_put_end(out);
}

static void put_section(mc_buffer *out, const section_recipe *section, int32_t version) {
    if (section->palette)
        put_blocks(out, section, version);
    for (unsigned kind = 0; kind < 2; kind++) {
        if (!section->light[kind])
            continue;
        mc_put_array(out, MC_NBT_BYTE_ARRAY, kind == WICK_SKY_LIGHT ? "SkyLight" : "BlockLight",
                     WICK_LIGHT_BYTES);
        mc_put_bytes(out, section->light[kind], WICK_LIGHT_BYTES);
    }
    if (section->starlight_sky_state)
        mc_put_integer(out, MC_NBT_INT, "starlight.skylight_state", section->starlight_sky_state);
    mc_put_integer(out, MC_NBT_BYTE, "Y", section->y);
    mc_put_end(out);
}

static void put_bulk(mc_buffer *out, const chunk_recipe *recipe) {
    if (recipe->biome_count)
        mc_put_array(out, MC_NBT_INT_ARRAY, "Biomes", recipe->biome_count);
    for (size_t i = 0; i < recipe->biome_count; i++)
        mc_put_number(out, 1, 4);
    mc_put_array(out, MC_NBT_BYTE_ARRAY, "padding", recipe->padding_bytes);
    prng rng = {1};
    for (size_t i = 0; i < recipe->padding_bytes; i++)
        mc_put_number(out, rng_next(&rng), 1);
}

mc_buffer write_chunk(const chunk_recipe *recipe) {
    int32_t version = recipe->version ? recipe->version : GAME_1_20_4;
    bool has_level = version < FIRST_WITHOUT_LEVEL;
    const char *status = recipe->status ? recipe->status : has_level ? "full" : "minecraft:full";
    mc_buffer out = {0};
    mc_put_tag(&out, MC_NBT_COMPOUND, "");
    if (has_level)
        mc_put_tag(&out, MC_NBT_COMPOUND, "Level");
    mc_put_list(&out, has_level ? "Sections" : "sections", MC_NBT_COMPOUND, recipe->section_count);
    for (size_t i = 0; i < recipe->section_count; i++)
        put_section(&out, &recipe->sections[i], version);
    put_bulk(&out, recipe);
    if (recipe->more_tags) {
        snbt_put(&out, recipe->more_tags);
        out.size--;
    }
    if (*status)
        mc_put_string(&out, "Status", status);
    if (recipe->is_upgraded) {
        mc_put_tag(&out, MC_NBT_COMPOUND, "below_zero_retrogen");
        mc_put_string(&out, "target_status", "minecraft:spawn");
        mc_put_end(&out);
    }
    mc_put_integer(&out, MC_NBT_INT, "xPos", recipe->x);
    mc_put_integer(&out, MC_NBT_INT, "zPos", recipe->z);
    mc_put_integer(&out, MC_NBT_BYTE, "isLightOn", !recipe->unlit && !recipe->starlight);
    if (recipe->starlight)
        mc_put_integer(&out, MC_NBT_INT, "starlight.light_version", 9);
    if (has_level)
        mc_put_end(&out);
    if (version > 0)
        mc_put_integer(&out, MC_NBT_INT, "DataVersion", version);
    mc_put_end(&out);
    return out;
}
