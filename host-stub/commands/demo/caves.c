// What lies under the demo's landscape.

#include <math.h>

#include "commands/demo/landscape.h"
#include "commands/demo/noise.h"

typedef struct hollow {
    int x, y, z;
    float radius_x, radius_y, radius_z;
} hollow;

// Below 1 inside the hollow, whose wall is rough.
static float distance_from(const hollow *shape, int x, int y, int z) {
    float dx = (float)(x - shape->x) / shape->radius_x;
    float dy = (float)(y - shape->y) / shape->radius_y;
    float dz = (float)(z - shape->z) / shape->radius_z;
    return sqrtf(dx * dx + dy * dy + dz * dz) + 0.13F * noise_smooth(x, y, z, 3);
}

// Replaces the ground within `size` times the hollow's radii, from `floor` up.
static void carve(scene *world, hollow shape, float size, int floor, material filling) {
    for (int y = floor; y < SCENE_HEIGHT && (float)(y - shape.y) < 1.5F * size * shape.radius_y;
         y++)
        for (int z = 0; z < SCENE_SIDE; z++)
            for (int x = 0; x < SCENE_SIDE; x++)
                if (scene_get(world, x, y, z) != AIR && scene_get(world, x, y, z) != WATER &&
                    distance_from(&shape, x, y, z) < size)
                    scene_set(world, x, y, z, filling);
}

// The y of the last cell of air on the way from `y`, down or up by `step`.
static int last_air(const scene *world, int x, int y, int z, int step) {
    while (scene_contains(x, y + step, z) && scene_get(world, x, y + step, z) == AIR)
        y += step;
    return y;
}

static void stand_on_floor(scene *world, int x, int y, int z, material block) {
    scene_set(world, x, last_air(world, x, y, z, -1), z, block);
}

static void hang_berries(scene *world, int x, int y, int z, int length) {
    int ceiling = last_air(world, x, y, z, 1);
    scene_fill(world, x, ceiling - length + 1, z, x, ceiling, z, GLOW_BERRIES);
}

// Air at or below `level` within a box fills with a fluid.
static void flood(scene *world, int x, int z, int x2, int z2, int level, material fluid) {
    for (int y = 0; y <= level; y++)
        for (int row = z; row <= z2; row++)
            for (int column = x; column <= x2; column++)
                if (scene_get(world, column, y, row) == AIR)
                    scene_set(world, column, y, row, fluid);
}

static void dig_lava_cavern(scene *world) {
    carve(world, (hollow){42, 8, 44, 12, 8, 11}, 1, 4, AIR);
    carve(world, (hollow){43, 4, 44, 6.5F, 3, 6}, 1, 2, AIR);
    flood(world, 33, 33, 47, 47, 3, LAVA);
    scene_fill(world, 38, 3, 37, 39, 3, 41, LAVA);
    scene_fill(world, 38, 4, 37, 39, 13, 37, LAVA);
}

// Daylight falls into it through a shaft.
static void dig_grotto(scene *world) {
    const hollow grotto = {11, 11, 47, 8.5F, 6.5F, 7};
    carve(world, grotto, 1.18F, 4, MOSS);
    carve(world, grotto, 1, 6, AIR);
    carve(world, (hollow){13, 22, 47, 3.6F, 14, 3.6F}, 1, 12, AIR);
    flood(world, 3, 40, 19, 47, 6, WATER);
    hang_berries(world, 5, 11, 46, 3);
    hang_berries(world, 8, 11, 47, 4);
}

static void dig_mine(scene *world) {
    scene_fill(world, 17, 7, 44, 33, 11, 47, AIR);
    scene_fill(world, 18, 6, 44, 31, 6, 47, PLANKS);
    for (int x = 21; x <= 29; x += 8) {
        scene_fill(world, x, 7, 47, x, 10, 47, POST);
        scene_fill(world, x, 11, 44, x, 11, 47, PLANKS);
    }
    scene_set(world, 24, 7, 46, TORCH);
}

static void grow_geode(scene *world) {
    const hollow geode = {47, 7, 7, 4.5F, 4, 4.5F};
    carve(world, geode, 1.42F, 1, CALCITE);
    carve(world, geode, 1.22F, 1, AMETHYST);
    carve(world, geode, 1, 1, AIR);
    stand_on_floor(world, 46, 7, 5, CRYSTAL);
    stand_on_floor(world, 45, 7, 8, CRYSTAL);
    stand_on_floor(world, 47, 7, 10, CRYSTAL);
    stand_on_floor(world, 47, 7, 7, TORCH);
}

void landscape_dig_caves(scene *world) {
    dig_lava_cavern(world);
    dig_grotto(world);
    dig_mine(world);
    grow_geode(world);
}
