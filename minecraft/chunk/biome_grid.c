#include "minecraft/chunk/biome_grid.h"

#include "minecraft/base/bytes.h"
#include "minecraft/chunk/versions.h"

enum { COLUMNS = 256, LAYER = 16, CLASSIC_SECTIONS = 16, SEA_SECTION = 4 };

mc_biome_grid mc_biome_grid_of(mc_nbt_value tag, int32_t data_version, mc_height world) {
    const mc_span ints = mc_nbt_contents(tag, MC_NBT_INT_ARRAY);
    const size_t count = ints.size / sizeof(uint32_t);
    if (data_version < MC_VERSION_BIOME_CUBES)
        return (mc_biome_grid){count == COLUMNS ? ints.bytes : NULL,
                               COLUMNS,
                               true,
                               {mc_height_nearest(world, SEA_SECTION), 1}};
    const bool is_sound = count > 0 && count % WICK_SECTION_BIOMES == 0;
    const uint32_t sections = (uint32_t)(count / WICK_SECTION_BIOMES);
    const mc_height height =
        data_version >= MC_VERSION_CUSTOM_HEIGHT && (!is_sound || sections == world.section_count)
            ? world
            : (mc_height){0, is_sound ? sections : CLASSIC_SECTIONS};
    return (mc_biome_grid){is_sound ? ints.bytes : NULL,
                           (size_t)height.section_count * WICK_SECTION_BIOMES, false, height};
}

uint32_t mc_biome_grid_at(const mc_biome_grid *grid, int32_t section_y, uint32_t cube) {
    const int32_t y = mc_height_nearest(grid->height, section_y);
    if (y != section_y)
        cube = cube % LAYER + (y < section_y ? WICK_SECTION_BIOMES - LAYER : 0);
    const size_t middle_column = (cube / 4 % 4 * 4 + 2) * 16 + cube % 4 * 4 + 2;
    const size_t index =
        grid->is_flat ? middle_column
                      : (size_t)(y - grid->height.first_section) * WICK_SECTION_BIOMES + cube;
    return mc_load_be32(grid->numbers + index * sizeof(uint32_t));
}

uint32_t mc_biome_grid_cube(const mc_biome_grid *grid, size_t index) {
    return grid->is_flat ? wick_biome_index((int32_t)index % 16, 0, (int32_t)index / 16)
                         : (uint32_t)(index % WICK_SECTION_BIOMES);
}
