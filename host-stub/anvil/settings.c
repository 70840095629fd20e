// Reads a dimension's type from the world's data packs, and from level.dat or, from 26.1,
// world_gen_settings.dat.

#include "anvil/dimension.h"

#include <unistd.h>

#include "anvil/compression.h"
#include "anvil/data_pack.h"
#include "support/file.h"

// The game's dimensions have the names of their types.
static anvil_sky sky_of_type(mc_span type) {
    type = mc_span_without(type, "minecraft:");
    if (mc_span_is(type, "overworld") || mc_span_is(type, "overworld_caves"))
        return ANVIL_SKY_YES;
    if (mc_span_is(type, "the_nether"))
        return ANVIL_SKY_NO;
    return mc_span_is(type, "the_end") ? ANVIL_SKY_BY_VERSION : ANVIL_SKY_UNKNOWN;
}

static mc_height height_of(int64_t min_y, int64_t height) {
    if (min_y % 16 != 0 || height % 16 != 0 || height <= 0 || min_y / 16 < MC_LOWEST_SECTION ||
        min_y / 16 + height / 16 > MC_HIGHEST_SECTION + 1)
        return (mc_height){0};
    return (mc_height){(int32_t)(min_y / 16), (uint32_t)(height / 16)};
}

static bool get_integer(const json_t *object, const char *key, int64_t *number) {
    const json_t *member = json_object_get(object, key);
    const double value = json_number_value(member);
    if (!json_is_number(member) || value < INT32_MIN || value > INT32_MAX)
        return false;
    *number = (int64_t)value;
    return true;
}

// Each of the next calls returns whether what it was given is a type.

static bool apply_nbt(anvil_dimension *dimension, mc_nbt_value type) {
    int64_t has_skylight, min_y, height;
    if (!mc_nbt_integer(mc_nbt_find(type, "has_skylight"), &has_skylight))
        return false;
    dimension->sky = has_skylight ? ANVIL_SKY_YES : ANVIL_SKY_NO;
    if (mc_nbt_integer(mc_nbt_find(type, "min_y"), &min_y) &&
        mc_nbt_integer(mc_nbt_find(type, "height"), &height))
        dimension->declared_height = height_of(min_y, height);
    return true;
}

static bool apply_json(anvil_dimension *dimension, const json_t *type) {
    const json_t *has_skylight = json_object_get(type, "has_skylight");
    if (!json_is_boolean(has_skylight))
        return false;
    dimension->sky = json_is_true(has_skylight) ? ANVIL_SKY_YES : ANVIL_SKY_NO;
    int64_t min_y, height;
    if (get_integer(type, "min_y", &min_y) && get_integer(type, "height", &height))
        dimension->declared_height = height_of(min_y, height);
    return true;
}

// A pack may redefine the game's own types. One that a mod defines leaves the sky unknown.
static bool apply_name(anvil_dimension *dimension, const data_packs *packs, mc_span name) {
    json_t *type = data_packs_find(packs, "dimension_type", name);
    if (!apply_json(dimension, type))
        dimension->sky = sky_of_type(name);
    json_decref(type);
    return name.bytes != NULL;
}

static mc_span name_of(const anvil_dimension *dimension) {
    return (mc_span){(const uint8_t *)dimension->name, strlen(dimension->name)};
}

static bool apply_packs_dimension(anvil_dimension *dimension, const data_packs *packs) {
    json_t *definition = data_packs_find(packs, "dimension", name_of(dimension));
    const json_t *type = json_object_get(definition, "type");
    const mc_span name = {(const uint8_t *)json_string_value(type), json_string_length(type)};
    bool applied = apply_json(dimension, type) || apply_name(dimension, packs, name);
    json_decref(definition);
    return applied;
}

static mc_nbt_value find_dimensions(mc_nbt_value root) {
    mc_nbt_value settings = mc_nbt_find(mc_nbt_find(root, "Data"), "WorldGenSettings");
    if (settings.type == MC_NBT_END)
        settings = mc_nbt_find(root, "data");
    return mc_nbt_find(settings.type == MC_NBT_END ? root : settings, "dimensions");
}

static bool apply_file(anvil_dimension *dimension, const data_packs *packs, mc_nbt_value root) {
    mc_nbt_value type = mc_nbt_find(mc_nbt_find(find_dimensions(root), dimension->name), "type");
    return apply_nbt(dimension, type) ||
           apply_name(dimension, packs, mc_nbt_contents(type, MC_NBT_STRING));
}

// The root is not there if the file is not, or cannot be read.
static mc_nbt_value load(anvil_dimension *dimension, const char *file, mc_buffer *contents) {
    char path[PATH_MAX];
    mc_nbt_value root;
    bool loaded =
        path_format(path, NULL, "%s/%s", dimension->world_folder, file) &&
        access(path, F_OK) == 0 &&
        nbt_load_file(path, MAX_SETTINGS_BYTES, contents, &root, &dimension->settings_fault);
    return loaded ? root : (mc_nbt_value){.type = MC_NBT_END};
}

void anvil_read_settings(anvil_dimension *dimension) {
    mc_buffer level_bytes = {0}, generation_bytes = {0};
    mc_nbt_value level = load(dimension, "level.dat", &level_bytes);
    mc_nbt_value generation =
        load(dimension, "data/minecraft/world_gen_settings.dat", &generation_bytes);
    const data_packs packs = {
        dimension->world_folder,
        mc_nbt_find(mc_nbt_find(mc_nbt_find(level, "Data"), "DataPacks"), "Enabled"),
        &dimension->settings_fault};
    bool is_stated = apply_packs_dimension(dimension, &packs) ||
                     apply_file(dimension, &packs, generation) ||
                     apply_file(dimension, &packs, level);
    dimension->sky_source = is_stated ? ANVIL_SKY_FROM_SETTINGS : ANVIL_SKY_FROM_NAME;
    // Without a namespace, the name is only that of a folder.
    if (!is_stated && strchr(dimension->name, ':'))
        apply_name(dimension, &packs, name_of(dimension));
    mc_buffer_free(&level_bytes);
    mc_buffer_free(&generation_bytes);
}
