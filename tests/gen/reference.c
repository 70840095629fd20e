// Runs stages by memoised recursion.

#include "gen/reference.h"

#include "support/check.h"

enum { RANGE = 32, MAX_WRITES = 64, MAX_INPUTS = 128 };

typedef struct stage_result {
    wick_gen_task task;
    uint32_t contents[REFERENCE_CONTENTS];
    wick_gen_write writes[MAX_WRITES];
    uint32_t write_count, note_bytes;
    uint8_t note[64];
    bool took_writes;
} stage_result;

struct gen_reference {
    const wick_stage *stages;
    stage_result *results[REFERENCE_STAGES * RANGE * RANGE * RANGE];
};

gen_reference *reference_create(const wick_stage *stages) {
    gen_reference *reference = must_allocate(1, sizeof *reference);
    reference->stages = stages;
    return reference;
}

void reference_destroy(gen_reference *reference) {
    for (size_t i = 0; i < COUNT_OF(reference->results); i++)
        free(reference->results[i]);
    free(reference);
}

static uint32_t *blocks_of(const wick_gen_task *task) {
    return ((stage_result *)task)->contents;
}

static uint32_t *biomes_of(const wick_gen_task *task) {
    return blocks_of(task) + REFERENCE_CELLS;
}

static wick_status keep_writes(const wick_gen_task *task, const wick_gen_write *writes,
                               uint32_t count, uint32_t stride) {
    stage_result *own = (stage_result *)task;
    memcpy(own->writes + own->write_count, writes, (size_t)count * stride);
    own->write_count += count;
    return WICK_OK;
}

static wick_status keep_note(const wick_gen_task *task, const void *bytes, uint32_t length) {
    stage_result *own = (stage_result *)task;
    memcpy(own->note + own->note_bytes, bytes, length);
    own->note_bytes += length;
    return WICK_OK;
}

static stage_result *run_stage(gen_reference *reference, uint32_t index, int32_t x, int32_t y,
                               int32_t z);

static uint32_t add_inputs(gen_reference *reference, const wick_gen_task *task, uint32_t need_index,
                           wick_gen_input *inputs, uint32_t count) {
    const wick_stage_need *need = &reference->stages[task->stage].needs[need_index];
    const wick_stage *maker = &reference->stages[need->stage];
    const uint32_t first = maker->flags & WICK_STAGE_TOP_SLAB ? 16 - maker->slab_layers : 0;
    for (int32_t y = task->y + need->min_y; y <= task->y + need->max_y; y++)
        for (int32_t z = task->z + need->min_z; z <= task->z + need->max_z; z++)
            for (int32_t x = task->x + need->min_x; x <= task->x + need->max_x; x++) {
                const stage_result *made = run_stage(reference, need->stage, x, y, z);
                if (maker->slab_layers || made->note_bytes)
                    inputs[count++] =
                        (wick_gen_input){need_index,
                                         x,
                                         y,
                                         z,
                                         .slab = made->contents + first * 256,
                                         .min_y = maker->slab_layers ? y * 16 + (int32_t)first : 0,
                                         .layers = maker->slab_layers,
                                         .note = made->note,
                                         .note_bytes = made->note_bytes};
            }
    return count;
}

static stage_result *run_stage(gen_reference *reference, uint32_t index, int32_t x, int32_t y,
                               int32_t z) {
    stage_result **slot =
        &reference->results[((index * RANGE + (uint32_t)x % RANGE) * RANGE + (uint32_t)y % RANGE) *
                                RANGE +
                            (uint32_t)z % RANGE];
    if (*slot)
        return *slot;
    const wick_stage *stage = &reference->stages[index];
    stage_result *own = *slot = must_allocate(1, sizeof *own);
    if (index > 0)
        memcpy(own->contents, reference_cube(reference, index - 1, x, y, z), sizeof own->contents);
    if (stage->flags & WICK_STAGE_LAYERED)
        memset(own->contents, 0, REFERENCE_CELLS * sizeof *own->contents);
    wick_gen_input inputs[MAX_INPUTS];
    own->task =
        (wick_gen_task){sizeof own->task, index,     x,         y,           z,        x * 16,
                        y * 16,           z * 16,    16,        16,          inputs,   0,
                        sizeof *inputs,   blocks_of, biomes_of, keep_writes, keep_note};
    for (uint32_t i = 0; i < stage->need_count; i++)
        own->task.input_count = add_inputs(reference, &own->task, i, inputs, own->task.input_count);
    assert_ok(stage->run(stage->context, &own->task, &error));
    own->task.inputs = NULL;
    return own;
}

static void take_writes(stage_result *own, const stage_result *writer) {
    for (uint32_t i = 0; i < writer->write_count; i++) {
        const wick_gen_write *next = &writer->writes[i];
        uint32_t *cell =
            &own->contents[(next->y & 15) * 256 + (next->z & 15) * 16 + (next->x & 15)];
        if (next->x >> 4 == own->task.x && next->y >> 4 == own->task.y &&
            next->z >> 4 == own->task.z && (!next->flags || *cell == next->over))
            *cell = next->state;
    }
}

const uint32_t *reference_cube(gen_reference *reference, uint32_t stage, int32_t x, int32_t y,
                               int32_t z) {
    const wick_stage *given = &reference->stages[stage];
    stage_result *own = run_stage(reference, stage, x, y, z);
    if (own->took_writes)
        return own->contents;
    own->took_writes = true;
    for (int32_t dy = -(given->reach_up > 0); dy <= (given->reach_down > 0); dy++)
        for (int32_t dz = -(given->reach_z > 0); dz <= (given->reach_z > 0); dz++)
            for (int32_t dx = -(given->reach_x > 0); dx <= (given->reach_x > 0); dx++)
                take_writes(own, run_stage(reference, stage, x + dx, y + dy, z + dz));
    return own->contents;
}
