// The first two stages: rock, sea and narrow tunnels, and then soil and the caves under the
// tunnels.

#include <stdlib.h>

#include "generator/stages.h"

enum { HILLS, KNOLLS, BUMPS, TUNNELS_ONE, TUNNELS_TWO, ORES, DEPTHS, CAVE_HEIGHTS };
enum { TUNNEL_WIDTH = 130, TUNNEL_SCALE = 4, SEA_FLOOR = 5, SOIL = 3, LAVA_LEVEL = 3 };

int32_t generator_ground(const generator *maker, int32_t x, int32_t z) {
    const int32_t hills = sheet_noise(maker, HILLS, x, 0, z, 6);
    const int32_t sum = 13 * hills + 6 * sheet_noise(maker, KNOLLS, x + 11, 0, z + 7, 5) +
                        sheet_noise(maker, BUMPS, x, 0, z, 3);
    return GENERATOR_SEA_LEVEL + 3 + (sum >> 10);
}

// A noise of three dimensions, read up one column.
typedef struct shaft {
    uint32_t use;
    int32_t x, z;
    int32_t sheet, below, above;
} shaft;

static int32_t shaft_noise(const generator *maker, shaft *line, int32_t y) {
    const int32_t sheet = y >> TUNNEL_SCALE;
    if (sheet != line->sheet) {
        line->sheet = sheet;
        line->below = sheet_noise(maker, line->use, line->x, sheet, line->z, TUNNEL_SCALE + 1);
        line->above = sheet_noise(maker, line->use, line->x, sheet + 1, line->z, TUNNEL_SCALE + 1);
    }
    return ease(line->below, line->above, y, TUNNEL_SCALE);
}

static void raise_column(const generator *maker, const wick_gen_task *task, int32_t x, int32_t z,
                         uint32_t *cell) {
    const struct generator_blocks *own = &maker->blocks;
    const int32_t ground = generator_ground(maker, x, z);
    const int32_t roof = ground <= GENERATOR_SEA_LEVEL + 2 ? ground - SEA_FLOOR : ground;
    const int32_t deep = 9 + sheet_noise(maker, DEPTHS, x, 0, z, 3) / 300;
    shaft one = {TUNNELS_ONE, x, z, .sheet = INT32_MAX};
    shaft two = {TUNNELS_TWO, x + 13, z + 19, .sheet = INT32_MAX};
    for (int32_t y = task->min_y; y < task->min_y + (int32_t)task->layers; y++) {
        if (y > ground)
            *cell = y <= GENERATOR_SEA_LEVEL ? own->water : own->air;
        else if (y <= roof && abs(shaft_noise(maker, &one, y)) < TUNNEL_WIDTH &&
                 abs(shaft_noise(maker, &two, y + 8)) < TUNNEL_WIDTH)
            *cell = own->cave_air;
        else if (chance_at(maker, ORES, x >> 1, y >> 1, z >> 1) % 40 == 0)
            *cell = own->ore;
        else
            *cell = y < deep ? own->deepslate : own->stone;
        cell += task->side * task->side;
    }
}

wick_status make_terrain(void *context, const wick_gen_task *task, wick_error *error) {
    (void)error;
    uint32_t *blocks = task->blocks(task);
    for (uint32_t i = 0; blocks && i < task->side * task->side; i++)
        raise_column(context, task, task->min_x + (int32_t)(i % task->side),
                     task->min_z + (int32_t)(i / task->side), &blocks[i]);
    return blocks ? WICK_OK : WICK_NO_MEMORY;
}

// What the carver remembers on its way down a column of terrain.
typedef struct descent {
    int32_t cave_height; // that a tunnel opens under it, at most SLAB_LAYERS
    int32_t to_carve, soil_left;
} descent;

static uint32_t carve_cell(const struct generator_blocks *own, descent *down, int32_t y,
                           uint32_t terrain) {
    if (terrain == own->air || terrain == own->water) {
        down->soil_left = SOIL;
        return terrain;
    }
    const int32_t soil = down->soil_left--;
    const bool hollow = terrain == own->cave_air || down->to_carve > 0;
    down->to_carve = terrain == own->cave_air ? down->cave_height : down->to_carve - 1;
    if (hollow && y > GENERATOR_MIN_Y)
        return y <= LAVA_LEVEL ? own->lava : own->cave_air;
    if (soil <= 0)
        return hollow ? own->deepslate : terrain;
    if (y + SOIL - soil <= GENERATOR_SEA_LEVEL)
        return own->sand;
    return soil == SOIL ? own->grass : own->dirt;
}

// Each column starts in the slab of the cube above, so that soil and caves go on across the border.
wick_status carve_ground(void *context, const wick_gen_task *task, wick_error *error) {
    (void)error;
    const generator *maker = context;
    const wick_gen_input *above = task->inputs;
    const uint32_t area = task->side * task->side;
    uint32_t *blocks = task->blocks(task);
    for (uint32_t i = 0; blocks && i < area; i++) {
        const int32_t height =
            sheet_noise(maker, CAVE_HEIGHTS, task->min_x + (int32_t)(i % task->side), 0,
                        task->min_z + (int32_t)(i / task->side), 4);
        descent down = {.cave_height = (height + 1024) * (SLAB_LAYERS + 1) / 2048};
        for (uint32_t layer = above->layers; layer-- > 0;)
            carve_cell(&maker->blocks, &down, above->min_y + (int32_t)layer,
                       above->slab[layer * area + i]);
        for (uint32_t layer = task->layers; layer-- > 0;)
            blocks[layer * area + i] = carve_cell(
                &maker->blocks, &down, task->min_y + (int32_t)layer, blocks[layer * area + i]);
    }
    return blocks ? WICK_OK : WICK_NO_MEMORY;
}
