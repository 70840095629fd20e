// What stands on the demo's landscape.

#include "commands/demo/landscape.h"

typedef struct plot {
    int west, north, east, south;
} plot;

enum { FLOOR = MEADOW_LEVEL + 1, EAVES = FLOOR + 5 };

static void fill_plot(scene *world, plot area, int inset, int y, int y2, material block) {
    scene_fill(world, area.west + inset, y, area.north + inset, area.east - inset, y2,
               area.south - inset, block);
}

static void build_walls(scene *world, plot house) {
    fill_plot(world, house, 0, FLOOR - 3, FLOOR, COBBLESTONE);
    fill_plot(world, house, 0, FLOOR + 1, EAVES, PLASTER);
    fill_plot(world, house, 1, FLOOR, FLOOR, PLANKS);
    fill_plot(world, house, 1, FLOOR + 1, EAVES, AIR);
    for (int corner = 0; corner < 4; corner++) {
        int x = corner & 1 ? house.east : house.west, z = corner & 2 ? house.south : house.north;
        scene_fill(world, x, FLOOR + 1, z, x, EAVES, z, LOG);
    }
}

// The ridge runs from west to east.
static void build_roof(scene *world, plot house) {
    int y = EAVES, north = house.north - 1, south = house.south + 1;
    for (; north < south; y++, north++, south--) {
        scene_fill(world, house.west, y, north, house.east, y, north, ROOF_RISING_SOUTH);
        scene_fill(world, house.west, y, south, house.east, y, south, ROOF_RISING_NORTH);
        scene_fill(world, house.west, y, north + 1, house.west, y, south - 1, PLASTER);
        scene_fill(world, house.east, y, north + 1, house.east, y, south - 1, PLASTER);
    }
    scene_fill(world, house.west, y, north, house.east, y, north, ROOF_RIDGE);
    scene_fill(world, house.west + 2, EAVES, north + 2, house.west + 2, y + 1, north + 2,
               COBBLESTONE);
}

static void build_house(scene *world, plot house) {
    build_walls(world, house);
    build_roof(world, house);
    int door = (house.west + house.east) / 2, middle = (house.north + house.south) / 2;
    scene_fill(world, door, FLOOR + 1, house.south, door, FLOOR + 3, house.south, AIR);
    scene_set(world, door, FLOOR, house.south + 1, COBBLESTONE);
    for (int x = door - 3; x <= door + 2; x += 5) {
        scene_fill(world, x, FLOOR + 2, house.south, x + 1, FLOOR + 3, house.south, WINDOW);
        scene_set(world, x, FLOOR + 1, house.south - 1, GLOWSTONE);
    }
    scene_fill(world, house.east, FLOOR + 2, middle - 1, house.east, FLOOR + 3, middle + 1, WINDOW);
    scene_set(world, house.east - 1, FLOOR + 1, middle, GLOWSTONE);
    scene_set(world, house.east, EAVES + 1, middle, WINDOW);
    scene_set(world, house.east - 1, EAVES, middle, GLOWSTONE);
}

static void build_lighthouse(scene *world, int x, int z) {
    const plot tower = {x - 1, z - 1, x + 1, z + 1};
    int top = FLOOR + 11;
    fill_plot(world, tower, -1, LAKE_LEVEL - 3, FLOOR, COBBLESTONE);
    for (int y = FLOOR + 1; y < top; y++)
        fill_plot(world, tower, 0, y, y, (y - FLOOR + 1) / 2 % 2 ? PLASTER : RED_PLASTER);
    fill_plot(world, tower, -1, top, top, DECKING);
    fill_plot(world, tower, 0, top + 1, top + 2, GLOWSTONE);
    fill_plot(world, tower, 0, top + 3, top + 3, ROOF_RIDGE);
    scene_set(world, x, top + 3, z, ROOF);
}

static void raise_lamp(scene *world, int x, int z, int height) {
    int ground = landscape_ground(world, x, z);
    scene_fill(world, x, ground + 1, z, x, ground + height, z, POST);
    scene_set(world, x, ground + height + 1, z, LANTERN);
}

static void lay_path(scene *world, plot stretch) {
    for (int z = stretch.north; z <= stretch.south; z++)
        for (int x = stretch.west; x <= stretch.east; x++)
            if (scene_get(world, x, landscape_ground(world, x, z), z) == GRASS)
                scene_set(world, x, landscape_ground(world, x, z), z, PATH);
}

static void build_jetty(scene *world, plot deck) {
    for (int x = deck.east; x > deck.west; x -= 3)
        scene_fill(world, x, landscape_ground(world, x, deck.south) + 1, deck.south, x, LAKE_LEVEL,
                   deck.south, POST);
    fill_plot(world, deck, 0, LAKE_LEVEL + 1, LAKE_LEVEL + 1, DECKING);
    raise_lamp(world, deck.east, deck.north, 2);
}

static void pitch_camp(scene *world, int x, int z) {
    int ground = landscape_ground(world, x, z);
    lay_path(world, (plot){x - 1, z - 1, x + 1, z + 1});
    scene_set(world, x, ground + 1, z, CAMPFIRE);
    scene_fill(world, x - 3, ground + 1, z - 1, x - 3, ground + 1, z + 1, LOG);
    scene_fill(world, x - 1, ground + 1, z - 3, x + 1, ground + 1, z - 3, LOG);
}

static void sink_lamp(scene *world, int x, int z) {
    scene_set(world, x, landscape_ground(world, x, z) + 1, z, SEA_LANTERN);
}

void landscape_build_village(scene *world) {
    build_house(world, (plot){16, 16, 26, 22});
    build_lighthouse(world, 42, 3);
    lay_path(world, (plot){20, 23, 22, 28});
    lay_path(world, (plot){20, 27, 35, 28});
    lay_path(world, (plot){26, 29, 27, 47});
    build_jetty(world, (plot){33, 26, 41, 28});
    pitch_camp(world, 40, 42);
    raise_lamp(world, 25, 41, 3);
    raise_lamp(world, 8, 10, 2);
    raise_lamp(world, 14, 38, 0);
    raise_lamp(world, 34, 7, 3);
    sink_lamp(world, 46, 21);
}
