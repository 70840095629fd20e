#include "callbacks.h"

static wick_status encode(void *context, const void *plain, uint64_t length, wick_write_fn write,
                          void *writer) {
    (void)context;
    const wick_status status = write(writer, plain, length);
    MAY_FAIL(AT_ENCODE);
    return status;
}

static wick_status decode(void *context, const void *encoded, uint64_t length, void *plain,
                          uint64_t plain_length) {
    (void)context, (void)length;
    MAY_FAIL(AT_DECODE);
    memcpy(plain, encoded, plain_length);
    return WICK_OK;
}

const wick_codec copying_codec = {sizeof copying_codec, "plain", NULL, encode, decode};

// Results. A call that is tried again gives them again, so they replace what it gave before.

wick_status deliver_light(void *context, const wick_chunk_light *light) {
    MAY_FAIL(AT_DELIVER);
    const test_world *w = ((driver *)context)->world;
    for (uint32_t kind = 0; kind < 2; kind++)
        for (uint32_t i = 0; i < light->section_count; i++) {
            uint8_t *kept = world_light(w, kind, light->x % SIDE, (int32_t)i - 1, light->z);
            if (light->arrays[kind][i])
                memcpy(kept, light->arrays[kind][i], WICK_LIGHT_BYTES);
            else
                memset(kept, light->levels[kind][i] * 0x11, WICK_LIGHT_BYTES);
        }
    return WICK_OK;
}

wick_status take_payload(void *context, uint32_t cell, const void *bytes, uint32_t length) {
    MAY_FAIL(AT_TAKE);
    memcpy(&((driver *)context)->taken[cell], bytes, length);
    return WICK_OK;
}

void note_missing(void *context, uint32_t kind, const char *name, uint32_t length,
                  uint32_t stand_in) {
    (void)name, (void)length;
    must_fail(AT_MISSING);
    ((driver *)context)->stand_ins[kind] = stand_in;
}

void *start_saving(driver *d) {
    d->saved.length = 0;
    return &d->saved;
}

// Stages. Each fails once it has spoiled its blocks, and ignores what the task's calls return.

static wick_status maybe_fail(const wick_gen_task *task) {
    if (!must_fail(AT_STAGE))
        return WICK_OK;
    uint32_t *blocks = task->blocks(task);
    if (blocks)
        blocks[task->side * task->side * task->layers - 1] = TOY_LAMP;
    return WICK_SYSTEM;
}

static wick_status lay_ground(void *context, const wick_gen_task *task, wick_error *error) {
    (void)context, (void)error;
    uint32_t *blocks = task->blocks(task);
    const uint32_t area = task->side * task->side;
    for (uint32_t layer = 0; blocks && layer < task->layers; layer++)
        for (uint32_t i = 0; (task->min_y + (int32_t)layer) % 16 < 2 && i < area; i++)
            blocks[layer * area + i] = TOY_STONE + (i % 7 == 0);
    return maybe_fail(task);
}

static wick_status plan_lamps(void *context, const wick_gen_task *task, wick_error *error) {
    (void)context, (void)error;
    const uint32_t lamp = toy_plain(8 + task->x % 4, (int)task->inputs[0].slab[0]);
    uint32_t *biomes = task->biomes(task);
    if (biomes)
        biomes[5] = lamp;
    task->publish(task, &lamp, sizeof lamp);
    return maybe_fail(task);
}

static wick_status place_lamps(void *context, const wick_gen_task *task, wick_error *error) {
    (void)context, (void)error;
    const wick_gen_write lamp = {task->min_x - 1, task->min_y + 5, task->min_z + 3,
                                 .state = *(const uint32_t *)task->inputs[0].note};
    task->write(task, &lamp, 1, sizeof lamp);
    return maybe_fail(task);
}

static const wick_stage_need ground_above = {.stage = 0, .min_y = 1, .max_y = 1};
static const wick_stage_need own_plan = {.stage = 1};

const wick_stage test_stages[STAGES] = {
    {"ground", lay_ground, .flags = WICK_STAGE_LAYERED, .slab_layers = 4},
    {"plans", plan_lamps, .needs = &ground_above, 1, sizeof ground_above},
    {"lamps", place_lamps, .needs = &own_plan, 1, sizeof own_plan, .reach_x = 1},
};
