#include "commands/demo/landscape.h"

#include <math.h>
#include <stdlib.h>

#include "commands/demo/noise.h"

// 1 at the centre, easing to 0 at the radius.
static float mound(int x, int z, int centre_x, int centre_z, float radius) {
    float nearness = fmaxf(0, 1 - hypotf((float)(x - centre_x), (float)(z - centre_z)) / radius);
    return nearness * nearness * (3 - 2 * nearness);
}

static int terrain_height(int x, int z) {
    float hills = 10 * mound(x, z, 3, 4, 23) + 4 * mound(x, z, 0, 34, 16);
    float lake = 13 * mound(x, z, 47, 21, 19);
    float roughness = fminf(1.3F, 0.35F + 0.3F * (hills + lake));
    return (int)(MEADOW_LEVEL + 0.5F + hills - lake + roughness * noise_smooth(x, 0, z, 6));
}

static material rock_at(int x, int y, int z) {
    bool deep = (float)y < 8 + 3 * noise_smooth(x, 40, z, 7);
    if (noise_smooth(x + 100, y, z, 2) > 0.74F)
        return deep ? GOLD_ORE : COAL_ORE;
    return deep ? DEEPSLATE : STONE;
}

static void raise_column(scene *world, int x, int z) {
    int top = terrain_height(x, z);
    int soil = top - (noise_smooth(x, 20, z, 4) > 0 ? 2 : 1);
    bool shore = top <= LAKE_LEVEL;
    for (int y = 0; y < soil; y++)
        scene_set(world, x, y, z, rock_at(x, y, z));
    scene_fill(world, x, soil, z, x, top, z, shore ? SAND : DIRT);
    scene_fill(world, x, top + 1, z, x, LAKE_LEVEL, z, WATER);
    if (!shore)
        scene_set(world, x, top, z, GRASS);
}

int landscape_ground(const scene *world, int x, int z) {
    int y = SCENE_HEIGHT - 1;
    while (y > 0 && (scene_get(world, x, y, z) == AIR || scene_get(world, x, y, z) == WATER))
        y--;
    return y;
}

static void grow_leaves(scene *world, int x, int y, int z, float radius, material leaves) {
    int reach = (int)radius;
    for (int dz = -reach; dz <= reach; dz++)
        for (int dx = -reach; dx <= reach; dx++)
            if (hypotf((float)dx, (float)dz) <= radius &&
                scene_get(world, x + dx, y, z + dz) == AIR)
                scene_set(world, x + dx, y, z + dz, leaves);
}

static void plant_tree(scene *world, int x, int z, material leaves) {
    static const float round_crown[] = {2.3F, 3.2F, 2.9F, 1.5F, -1};
    static const float pointed_crown[] = {2.3F, 1.5F, 2, 1, 1, 0, 0, -1};
    const float *radii = leaves == SPRUCE_LEAVES ? pointed_crown : round_crown;
    int ground = landscape_ground(world, x, z);
    int crown = ground + (leaves == SPRUCE_LEAVES ? 3 : 4);
    scene_fill(world, x, ground + 1, z, x, crown + 1, z, LOG);
    for (int layer = 0; radii[layer] >= 0; layer++)
        grow_leaves(world, x, crown + layer, z, radii[layer], leaves);
}

static void plant_trees(scene *world) {
    static const struct {
        int x, z;
        material leaves;
    } trees[] = {
        {3, 9, SPRUCE_LEAVES},  {9, 3, SPRUCE_LEAVES},   {3, 17, SPRUCE_LEAVES},
        {17, 3, SPRUCE_LEAVES}, {4, 26, OAK_LEAVES},     {25, 4, OAK_LEAVES},
        {3, 41, SPRUCE_LEAVES}, {13, 34, CHERRY_LEAVES},
    };
    for (size_t i = 0; i < sizeof trees / sizeof *trees; i++)
        plant_tree(world, trees[i].x, trees[i].z, trees[i].leaves);
}

static void sow_flowers(scene *world, int x, int z) {
    int ground = landscape_ground(world, x, z);
    float patch = noise_smooth(x, 60, z, 5);
    if (scene_get(world, x, ground, z) == GRASS && fabsf(patch) > 0.4F && noise_at(x, 61, z) > 0.8F)
        scene_set(world, x, ground + 1, z, patch > 0 ? POPPY : DANDELION);
}

void landscape_build(scene *world) {
    for (int column = 0; column < SCENE_SIDE * SCENE_SIDE; column++)
        raise_column(world, column % SCENE_SIDE, column / SCENE_SIDE);
    landscape_dig_caves(world);
    landscape_build_village(world);
    plant_trees(world);
    for (int column = 0; column < SCENE_SIDE * SCENE_SIDE; column++)
        sow_flowers(world, column % SCENE_SIDE, column / SCENE_SIDE);
}
