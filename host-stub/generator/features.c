// The last stage: what grows and stands on the ground. All of it goes through `write`, within the
// cube too, so that two features meet alike on both sides of a border.

#include <stdlib.h>

#include "generator/stages.h"

enum { SPOTS = 100, CABINS, WOODS, VINES };
enum { CABIN_RADIUS = 3, CABIN_WALL = 4, CABIN_PLOT = 64, CABIN_CLEARING = 8 };

typedef struct site {
    const generator *maker;
    const wick_gen_task *task;
    int32_t x, y, z; // of the ground
} site;

// The task remembers a failure, so the stage need not.
static void put(const site *at, int dx, int dy, int dz, uint32_t state, uint32_t flags) {
    const wick_gen_write one = {at->x + dx, at->y + dy, at->z + dz,
                                state,      flags,      at->maker->blocks.air};
    at->task->write(at->task, &one, 1, sizeof one);
}

static void grow_tree(const site *at, uint32_t luck) {
    static const int round[] = {5, 10, 8, 2, -1}, pointed[] = {5, 2, 4, 1, 1, 0, 0, -1};
    const struct generator_blocks *own = &at->maker->blocks;
    const bool spruce = at->y > GENERATOR_SEA_LEVEL + 7;
    const int *squared_radii = spruce ? pointed : round, crown = 3 + (int)(luck % 2) + !spruce;
    const uint32_t leaves = own->leaves[spruce ? 1 : luck % 5 ? 0 : 2];
    for (int dy = 1; dy <= crown + 1; dy++)
        put(at, 0, dy, 0, own->log, 0);
    for (int layer = 0; squared_radii[layer] >= 0; layer++)
        for (int dz = -3; dz <= 3; dz++)
            for (int dx = -3; dx <= 3; dx++)
                if (dx * dx + dz * dz <= squared_radii[layer])
                    put(at, dx, crown + layer, dz, leaves, WICK_WRITE_ONLY_OVER);
}

static void raise_lamp(const site *at, int dx, int dz) {
    for (int dy = 1; dy <= 3; dy++)
        put(at, dx, dy, dz, dy < 3 ? at->maker->blocks.post : at->maker->blocks.lantern, 0);
}

static uint32_t cabin_block(const struct generator_blocks *own, int dx, int dy, int dz) {
    const int across = abs(dx), along = abs(dz), roof = CABIN_WALL + CABIN_RADIUS + 1 - along;
    if (dy <= 0)
        return own->footing;
    if (dy >= roof || across > CABIN_RADIUS || along > CABIN_RADIUS)
        return dy == roof ? own->roof : own->air;
    if (across < CABIN_RADIUS && along < CABIN_RADIUS)
        return dy == 1 && across == 2 && along == 1 ? own->glowstone : own->air;
    if (across == along)
        return own->log;
    if (dx == 0 && dz > 0 && dy <= 2)
        return own->air;
    return across == CABIN_RADIUS && along <= 1 && dy / 2 == 1 ? own->window : own->wall;
}

static void build_cabin(const site *at) {
    const int eaves = CABIN_RADIUS + 1;
    for (int dy = -FEATURE_REACH_DOWN; dy <= CABIN_WALL + eaves; dy++)
        for (int dz = -eaves; dz <= eaves; dz++)
            for (int dx = -eaves; dx <= eaves; dx++)
                put(at, dx, dy, dz, cabin_block(&at->maker->blocks, dx, dy, dz), 0);
    raise_lamp(at, eaves, eaves);
}

// The distance to the one column of this plot where a cabin stands, if grass grows there.
static int32_t distance_to_cabin(const site *at) {
    const int32_t x = at->x & -CABIN_PLOT, z = at->z & -CABIN_PLOT;
    const uint32_t luck = chance_at(at->maker, CABINS, x, 0, z);
    const uint32_t room = CABIN_PLOT - 2 * CABIN_CLEARING;
    const int32_t dx = abs(at->x - x - CABIN_CLEARING - (int32_t)(luck % room));
    const int32_t dz = abs(at->z - z - CABIN_CLEARING - (int32_t)(luck / room % room));
    return dx > dz ? dx : dz;
}

static void decorate_grass(const site *at) {
    const int32_t cabin = distance_to_cabin(at);
    if (cabin == 0)
        build_cabin(at);
    if (cabin < CABIN_CLEARING)
        return;
    const uint32_t luck = chance_at(at->maker, SPOTS, at->x, 0, at->z), roll = luck % 1024;
    const bool wood = sheet_noise(at->maker, WOODS, at->x, 0, at->z, 5) > 0;
    if (roll < 3)
        raise_lamp(at, 0, 0);
    else if (roll < (wood ? 19U : 6U))
        grow_tree(at, luck >> 10);
    else if (roll < 44)
        put(at, 0, 1, 0, at->maker->blocks.flowers[luck >> 31], WICK_WRITE_ONLY_OVER);
}

wick_status place_features(void *context, const wick_gen_task *task, wick_error *error) {
    (void)error;
    const generator *maker = context;
    const struct generator_blocks *own = &maker->blocks;
    const uint32_t side = task->side, area = side * side, count = area * task->layers;
    const uint32_t *blocks = task->blocks(task);
    for (uint32_t i = 0; blocks && i < count; i++) {
        const bool ceiling = blocks[i] == own->cave_air && i + area < count &&
                             (blocks[i + area] == own->stone || blocks[i + area] == own->deepslate);
        if (blocks[i] != own->grass && !ceiling)
            continue;
        const site at = {maker, task, task->min_x + (int32_t)(i % side),
                         task->min_y + (int32_t)(i / area),
                         task->min_z + (int32_t)(i / side % side)};
        if (!ceiling)
            decorate_grass(&at);
        else if (chance_at(maker, VINES, at.x, at.y, at.z) % 48 == 0)
            put(&at, 0, 0, 0, own->berries, 0);
    }
    return blocks ? WICK_OK : WICK_NO_MEMORY;
}
