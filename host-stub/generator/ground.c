// The first two stages: rock, sea and narrow tunnels, and then soil and the caves under the
// tunnels.

#include <stdlib.h>

#include "generator/stages.h"

// Salts.
enum { HILLS, KNOLLS, BUMPS, TUNNELS_ONE, TUNNELS_TWO, ORES, DEPTHS, CAVE_HEIGHTS };
enum { TUNNEL_WIDTH = 130, TUNNEL_SCALE = 4, SEA_FLOOR = 5, SOIL = 3, LAVA_LEVEL = 3 };

int32_t generator_ground(const generator *self, int32_t x, int32_t z) {
    const int32_t hills = value_noise(self, HILLS, x, 0, z, 6);
    const int32_t sum = 13 * hills + 6 * value_noise(self, KNOLLS, x + 11, 0, z + 7, 5) +
                        value_noise(self, BUMPS, x, 0, z, 3);
    return GENERATOR_SEA_LEVEL + 3 + (sum >> 10);
}

// Value noise in three dimensions, for one column. It caches the two slices around the last y.
typedef struct column_noise {
    uint32_t salt;
    int32_t x, z;
    int32_t slice, below, above;
} column_noise;

static int32_t column_noise_at(const generator *self, column_noise *noise, int32_t y) {
    const int32_t slice = y >> TUNNEL_SCALE;
    if (slice != noise->slice) {
        noise->slice = slice;
        noise->below = value_noise(self, noise->salt, noise->x, slice, noise->z, TUNNEL_SCALE + 1);
        noise->above =
            value_noise(self, noise->salt, noise->x, slice + 1, noise->z, TUNNEL_SCALE + 1);
    }
    return smoothstep(noise->below, noise->above, y, TUNNEL_SCALE);
}

static void fill_column(const generator *self, const wick_gen_task *task, int32_t x, int32_t z,
                        uint32_t *cell) {
    const struct generator_blocks *states = &self->blocks;
    const int32_t ground = generator_ground(self, x, z);
    const int32_t roof = ground <= GENERATOR_SEA_LEVEL + 2 ? ground - SEA_FLOOR : ground;
    const int32_t deep = 9 + value_noise(self, DEPTHS, x, 0, z, 3) / 300;
    column_noise one = {TUNNELS_ONE, x, z, .slice = INT32_MAX};
    column_noise two = {TUNNELS_TWO, x + 13, z + 19, .slice = INT32_MAX};
    for (int32_t y = task->min_y; y < task->min_y + (int32_t)task->layers; y++) {
        if (y > ground)
            *cell = y <= GENERATOR_SEA_LEVEL ? states->water : states->air;
        else if (y <= roof && abs(column_noise_at(self, &one, y)) < TUNNEL_WIDTH &&
                 abs(column_noise_at(self, &two, y + 8)) < TUNNEL_WIDTH)
            *cell = states->cave_air;
        else if (hash_at(self, ORES, x >> 1, y >> 1, z >> 1) % 40 == 0)
            *cell = states->ore;
        else
            *cell = y < deep ? states->deepslate : states->stone;
        cell += task->side * task->side;
    }
}

wick_status make_terrain(void *context, const wick_gen_task *task, wick_error *error) {
    (void)error;
    uint32_t *blocks = task->blocks(task);
    for (uint32_t i = 0; blocks && i < task->side * task->side; i++)
        fill_column(context, task, task->min_x + (int32_t)(i % task->side),
                    task->min_z + (int32_t)(i / task->side), &blocks[i]);
    return blocks ? WICK_OK : WICK_NO_MEMORY;
}

// The state of carving one column, from the top down.
typedef struct carver {
    int32_t cave_height; // of the cave that is carved under a tunnel, at most SLAB_LAYERS
    int32_t to_carve, soil_left;
} carver;

static uint32_t carve_cell(const struct generator_blocks *states, carver *carving, int32_t y,
                           uint32_t terrain) {
    if (terrain == states->air || terrain == states->water) {
        carving->soil_left = SOIL;
        return terrain;
    }
    const int32_t soil = carving->soil_left--;
    const bool hollow = terrain == states->cave_air || carving->to_carve > 0;
    carving->to_carve = terrain == states->cave_air ? carving->cave_height : carving->to_carve - 1;
    if (hollow && y > GENERATOR_MIN_Y)
        return y <= LAVA_LEVEL ? states->lava : states->cave_air;
    if (soil <= 0)
        return hollow ? states->deepslate : terrain;
    if (y + SOIL - soil <= GENERATOR_SEA_LEVEL)
        return states->sand;
    return soil == SOIL ? states->grass : states->dirt;
}

// Each column starts in the slab of the cube above, so that soil and caves go on across the border.
wick_status carve_ground(void *context, const wick_gen_task *task, wick_error *error) {
    (void)error;
    const generator *self = context;
    const wick_gen_input *above = task->inputs;
    const uint32_t area = task->side * task->side;
    uint32_t *blocks = task->blocks(task);
    for (uint32_t i = 0; blocks && i < area; i++) {
        const int32_t height =
            value_noise(self, CAVE_HEIGHTS, task->min_x + (int32_t)(i % task->side), 0,
                        task->min_z + (int32_t)(i / task->side), 4);
        carver carving = {.cave_height = (height + 1024) * (SLAB_LAYERS + 1) / 2048};
        for (uint32_t layer = above->layers; layer-- > 0;)
            carve_cell(&self->blocks, &carving, above->min_y + (int32_t)layer,
                       above->slab[layer * area + i]);
        for (uint32_t layer = task->layers; layer-- > 0;)
            blocks[layer * area + i] = carve_cell(
                &self->blocks, &carving, task->min_y + (int32_t)layer, blocks[layer * area + i]);
    }
    return blocks ? WICK_OK : WICK_NO_MEMORY;
}
