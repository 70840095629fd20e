// Reads a dimension's type from level.dat or, from 26.1, from world_gen_settings.dat.

#include "anvil/dimension.h"

#include <unistd.h>

#include "anvil/compression.h"
#include "support/file.h"

#define MAX_SETTINGS_BYTES ((size_t)64 << 20)

// The game's dimensions have the names of their types.
static anvil_sky sky_of_type(nbt_span type) {
    static const char prefix[] = "minecraft:";
    size_t skipped = sizeof prefix - 1;
    if (type.size > skipped && memcmp(type.bytes, prefix, skipped) == 0)
        type = (nbt_span){type.bytes + skipped, type.size - skipped};
    if (nbt_span_is(type, "overworld") || nbt_span_is(type, "overworld_caves"))
        return ANVIL_SKY_YES;
    if (nbt_span_is(type, "the_nether"))
        return ANVIL_SKY_NO;
    return nbt_span_is(type, "the_end") ? ANVIL_SKY_BY_VERSION : ANVIL_SKY_UNKNOWN;
}

static anvil_height height_of_type(nbt_value type) {
    int64_t min_y, height;
    if (!nbt_integer(nbt_find(type, "min_y"), &min_y) ||
        !nbt_integer(nbt_find(type, "height"), &height) || min_y % 16 != 0 || height % 16 != 0 ||
        height <= 0 || min_y / 16 < ANVIL_LOWEST_SECTION ||
        min_y / 16 + height / 16 > ANVIL_HIGHEST_SECTION + 1)
        return (anvil_height){0};
    return (anvil_height){(int32_t)(min_y / 16), (uint32_t)(height / 16)};
}

// A type is spelled out, or is a name. One that a data pack or a mod defines leaves the sky
// unknown.
static void apply_type(anvil_dimension *dimension, nbt_value type) {
    int64_t has_skylight;
    if (nbt_integer(nbt_find(type, "has_skylight"), &has_skylight))
        dimension->sky = has_skylight ? ANVIL_SKY_YES : ANVIL_SKY_NO;
    else
        dimension->sky = sky_of_type(nbt_contents(type, NBT_STRING));
    dimension->sky_source = ANVIL_SKY_FROM_SETTINGS;
    dimension->declared_height = height_of_type(type);
}

static nbt_value find_dimensions(nbt_value root) {
    nbt_value settings = nbt_find(nbt_find(root, "Data"), "WorldGenSettings");
    if (settings.type == NBT_END)
        settings = nbt_find(root, "data");
    return nbt_find(settings.type == NBT_END ? root : settings, "dimensions");
}

// Returns whether the file gave the dimension's type.
static bool apply_file(anvil_dimension *dimension, const char *file) {
    char path[PATH_MAX];
    if (!path_format(path, NULL, "%s/%s", dimension->world_folder, file) || access(path, F_OK) != 0)
        return false;
    buffer contents = {0};
    nbt_value root;
    nbt_value type = {.type = NBT_END};
    if (nbt_load_file(path, MAX_SETTINGS_BYTES, &contents, &root, &dimension->settings_fault))
        type = nbt_find(nbt_find(find_dimensions(root), dimension->name), "type");
    if (type.type != NBT_END)
        apply_type(dimension, type);
    buffer_free(&contents);
    return type.type != NBT_END;
}

void anvil_read_settings(anvil_dimension *dimension) {
    if (apply_file(dimension, "data/minecraft/world_gen_settings.dat") ||
        apply_file(dimension, "level.dat"))
        return;
    nbt_span name = {(const uint8_t *)dimension->name, strlen(dimension->name)};
    // Without a namespace, the name is only that of a folder.
    dimension->sky = strchr(dimension->name, ':') ? sky_of_type(name) : ANVIL_SKY_UNKNOWN;
    dimension->sky_source = ANVIL_SKY_FROM_NAME;
}
