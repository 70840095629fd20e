// The last stage: what grows and stands on the ground. All of it goes through `write`, within the
// cube too, so that two features meet alike on both sides of a border.

#include <stdlib.h>

#include "generator/stages.h"

// Salts, apart from those of ground.c.
enum { SPOTS = 100, CABINS, WOODS, VINES };
enum { CABIN_RADIUS = 3, CABIN_WALL = 4, CABIN_PLOT = 64, CABIN_CLEARING = 8 };

typedef struct feature_origin {
    const generator *self;
    const wick_gen_task *task;
    int32_t x, y, z; // of the ground
} feature_origin;

// A failed write fails the whole task, so its result needs no check here.
static void put(const feature_origin *at, int dx, int dy, int dz, uint32_t state, uint32_t flags) {
    const wick_gen_write one = {at->x + dx, at->y + dy, at->z + dz,
                                state,      flags,      at->self->blocks.air};
    at->task->write(at->task, &one, 1, sizeof one);
}

static void grow_tree(const feature_origin *at, uint32_t hash) {
    static const int round[] = {5, 10, 8, 2, -1}, pointed[] = {5, 2, 4, 1, 1, 0, 0, -1};
    const struct generator_blocks *states = &at->self->blocks;
    const bool spruce = at->y > GENERATOR_SEA_LEVEL + 7;
    const int *squared_radii = spruce ? pointed : round, crown = 3 + (int)(hash % 2) + !spruce;
    const uint32_t leaves = states->leaves[spruce ? 1 : hash % 5 ? 0 : 2];
    for (int dy = 1; dy <= crown + 1; dy++)
        put(at, 0, dy, 0, states->log, 0);
    for (int layer = 0; squared_radii[layer] >= 0; layer++)
        for (int dz = -3; dz <= 3; dz++)
            for (int dx = -3; dx <= 3; dx++)
                if (dx * dx + dz * dz <= squared_radii[layer])
                    put(at, dx, crown + layer, dz, leaves, WICK_WRITE_ONLY_OVER);
}

static void place_lamp(const feature_origin *at, int dx, int dz) {
    for (int dy = 1; dy <= 3; dy++)
        put(at, dx, dy, dz, dy < 3 ? at->self->blocks.post : at->self->blocks.lantern, 0);
}

static uint32_t cabin_block(const struct generator_blocks *states, int dx, int dy, int dz) {
    const int across = abs(dx), along = abs(dz), roof = CABIN_WALL + CABIN_RADIUS + 1 - along;
    if (dy <= 0)
        return states->footing;
    if (dy >= roof || across > CABIN_RADIUS || along > CABIN_RADIUS)
        return dy == roof ? states->roof : states->air;
    if (across < CABIN_RADIUS && along < CABIN_RADIUS)
        return dy == 1 && across == 2 && along == 1 ? states->glowstone : states->air;
    if (across == along)
        return states->log;
    if (dx == 0 && dz > 0 && dy <= 2)
        return states->air;
    return across == CABIN_RADIUS && along <= 1 && dy / 2 == 1 ? states->window : states->wall;
}

static void build_cabin(const feature_origin *at) {
    const int eaves = CABIN_RADIUS + 1;
    for (int dy = -FEATURE_REACH_DOWN; dy <= CABIN_WALL + eaves; dy++)
        for (int dz = -eaves; dz <= eaves; dz++)
            for (int dx = -eaves; dx <= eaves; dx++)
                put(at, dx, dy, dz, cabin_block(&at->self->blocks, dx, dy, dz), 0);
    place_lamp(at, eaves, eaves);
}

// Each square of CABIN_PLOT blocks has one column for a cabin, which is built if grass grows there.
static int32_t distance_to_cabin(const feature_origin *at) {
    const int32_t x = at->x & -CABIN_PLOT, z = at->z & -CABIN_PLOT;
    const uint32_t hash = hash_at(at->self, CABINS, x, 0, z);
    const uint32_t room = CABIN_PLOT - 2 * CABIN_CLEARING;
    const int32_t dx = abs(at->x - x - CABIN_CLEARING - (int32_t)(hash % room));
    const int32_t dz = abs(at->z - z - CABIN_CLEARING - (int32_t)(hash / room % room));
    return dx > dz ? dx : dz;
}

static void decorate_grass(const feature_origin *at) {
    const int32_t cabin = distance_to_cabin(at);
    if (cabin == 0)
        build_cabin(at);
    if (cabin < CABIN_CLEARING)
        return;
    const uint32_t hash = hash_at(at->self, SPOTS, at->x, 0, at->z), roll = hash % 1024;
    const bool wood = value_noise(at->self, WOODS, at->x, 0, at->z, 5) > 0;
    if (roll < 3)
        place_lamp(at, 0, 0);
    else if (roll < (wood ? 19U : 6U))
        grow_tree(at, hash >> 10);
    else if (roll < 44)
        put(at, 0, 1, 0, at->self->blocks.flowers[hash >> 31], WICK_WRITE_ONLY_OVER);
}

wick_status place_features(void *context, const wick_gen_task *task, wick_error *error) {
    (void)error;
    const generator *self = context;
    const struct generator_blocks *states = &self->blocks;
    const uint32_t side = task->side, area = side * side, count = area * task->layers;
    const uint32_t *blocks = task->blocks(task);
    for (uint32_t i = 0; blocks && i < count; i++) {
        const bool ceiling =
            blocks[i] == states->cave_air && i + area < count &&
            (blocks[i + area] == states->stone || blocks[i + area] == states->deepslate);
        if (blocks[i] != states->grass && !ceiling)
            continue;
        const feature_origin at = {self, task, task->min_x + (int32_t)(i % side),
                                   task->min_y + (int32_t)(i / area),
                                   task->min_z + (int32_t)(i / side % side)};
        if (!ceiling)
            decorate_grass(&at);
        else if (hash_at(self, VINES, at.x, at.y, at.z) % 48 == 0)
            put(&at, 0, 0, 0, states->berries, 0);
    }
    return blocks ? WICK_OK : WICK_NO_MEMORY;
}
