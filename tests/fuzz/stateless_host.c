#include "fuzz/stateless_host.h"

#include <stdio.h>

#include "fuzz/fuzz.h"
#include "minecraft/base/text.h"
#include "support/toy_blocks.h"

// A sanitizer checks a copy as a whole, which is far quicker than byte by byte.
void stateless_read(const void *bytes, uint64_t length) {
    static uint8_t room[1 << 16];
    for (uint64_t at = 0; at < length; at += sizeof room) {
        memcpy(room, (const uint8_t *)bytes + at,
               length - at < sizeof room ? length - at : sizeof room);
        __asm__ volatile("" : : "r"(room) : "memory");
    }
}

wick_status stateless_take_payload(void *taker, uint32_t cell, const void *bytes, uint32_t length) {
    (void)taker;
    fuzz_require(cell < WICK_SECTION_CELLS && length <= WICK_MAX_PAYLOAD_BYTES);
    stateless_read(bytes, length);
    return WICK_OK;
}

static wick_status acquire(void *context, int32_t x, int32_t z, uint32_t access, void **chunk) {
    (void)context, (void)x, (void)z, (void)access;
    *chunk = NULL;
    return WICK_OK;
}

static void release(void *context, void *chunk) {
    (void)context, (void)chunk;
}

static wick_status view_blocks(void *context, void *chunk, int32_t section_y, wick_view *view) {
    (void)context, (void)chunk;
    static const uint8_t cells[WICK_SECTION_CELLS] = {[300] = TOY_STONE, [2000] = TOY_TORCH};
    view->bits = section_y == 0 ? 8 : 0;
    view->data = section_y == 0 ? cells : NULL;
    return WICK_OK;
}

static wick_status view_light(void *context, void *chunk, uint32_t kind, int32_t section_y,
                              const uint8_t **array, uint32_t *level) {
    (void)context, (void)chunk, (void)section_y, (void)array;
    *level = kind == WICK_SKY_LIGHT ? 15 : 0;
    return WICK_OK;
}

static wick_status write_section(void *context, void *chunk, int32_t section_y,
                                 const wick_view *blocks) {
    (void)context, (void)chunk, (void)section_y;
    stateless_read(blocks->data, blocks->data_bytes);
    stateless_read(blocks->palette, (uint64_t)blocks->palette_count * blocks->palette_entry_bytes);
    return WICK_OK;
}

static wick_status write_cells(void *context, void *chunk, int32_t section_y, const uint16_t *cells,
                               const uint32_t *states, uint32_t count) {
    (void)context, (void)chunk, (void)section_y;
    for (uint32_t i = 0; i < count; i++)
        fuzz_require(cells[i] < WICK_SECTION_CELLS);
    stateless_read(states, count * sizeof *states);
    return WICK_OK;
}

static wick_status read_biomes(void *context, void *chunk, int32_t section_y, uint32_t *biomes) {
    (void)context, (void)chunk, (void)section_y;
    memset(biomes, 0, WICK_SECTION_BIOMES * sizeof *biomes);
    return WICK_OK;
}

static wick_status write_biomes(void *context, void *chunk, int32_t section_y,
                                const uint32_t *biomes) {
    (void)context, (void)chunk, (void)section_y;
    stateless_read(biomes, WICK_SECTION_BIOMES * sizeof *biomes);
    return WICK_OK;
}

static wick_status list_payloads(void *context, void *chunk, int32_t section_y,
                                 wick_payload_fn take, void *taker) {
    (void)context, (void)chunk, (void)section_y;
    return take(taker, 0, "old", 3);
}

static wick_status write_payload(void *context, void *chunk, int32_t section_y, uint32_t cell,
                                 const void *bytes, uint32_t length) {
    (void)chunk, (void)section_y;
    return stateless_take_payload(context, cell, bytes, length);
}

static wick_status encode(void *context, const void *plain, uint64_t length, wick_write_fn write,
                          void *writer) {
    (void)context;
    return write(writer, plain, length);
}

// Any length will do, so that one mutation can add or remove a field.
static wick_status decode(void *context, const void *encoded, uint64_t length, void *plain,
                          uint64_t plain_length) {
    (void)context;
    memset(plain, 0, plain_length);
    memcpy(plain, encoded, length < plain_length ? length : plain_length);
    return WICK_OK;
}

// Stage 1 publishes, stage 2 writes to a neighbour, and all fail at an x of -5. Only cubes at a z
// of 1 have blocks, as those make a state large.
static wick_status run_stage(void *context, const wick_gen_task *task, wick_error *error) {
    (void)context, (void)error;
    for (uint32_t i = 0; i < task->input_count; i++) {
        const wick_gen_input *input = &task->inputs[i];
        stateless_read(input->note, input->note_bytes);
        if (input->slab)
            stateless_read(input->slab, sizeof(uint32_t) * task->side * task->side * input->layers);
    }
    if (task->x == -5)
        return WICK_HOST_FAILED;
    const wick_gen_write lamp = {task->min_x - 1, task->min_y, task->min_z, .state = TOY_LAMP};
    if (task->stage == 2)
        return task->write(task, &lamp, 1, sizeof lamp);
    if (task->stage == 1)
        return task->publish(task, "plan", 4);
    uint32_t *blocks = task->z == 1 ? task->blocks(task) : NULL;
    if (blocks)
        blocks[0] = TOY_STONE;
    return WICK_OK;
}

const fuzz_callbacks stateless_callbacks = {
    .supplier = {.size = sizeof(wick_supplier),
                 .acquire = acquire,
                 .release = release,
                 .view_blocks = view_blocks,
                 .view_light = view_light,
                 .write_section = write_section,
                 .write_cells = write_cells,
                 .read_biomes = read_biomes,
                 .write_biomes = write_biomes,
                 .list_payloads = list_payloads,
                 .write_payload = write_payload,
                 .heightmaps = WICK_BLOCK_HEIGHTMAP(0)},
    .codec = {.size = sizeof(wick_codec), .name = "copy", .encode = encode, .decode = decode},
    .stage = {.run = run_stage},
};

static wick_status name_of(void *context, uint32_t kind, uint32_t id, char *name, uint32_t capacity,
                           uint32_t *length) {
    (void)context, (void)kind;
    char digits[16];
    *length = (uint32_t)snprintf(digits, sizeof digits, "%u", id);
    if (capacity > 0)
        memcpy(name, digits, *length < capacity ? *length : capacity);
    return mc_text_number(mc_text_of(digits)) < 0 ? WICK_ABSENT : WICK_OK;
}

static wick_status id_of(void *context, uint32_t kind, const char *name, uint32_t length,
                         uint32_t *id) {
    (void)context, (void)kind;
    stateless_read(name, length);
    const int number = mc_text_number((mc_text){name, length});
    *id = (uint32_t)number;
    return number < 0 ? WICK_ABSENT : WICK_OK;
}

wick_registry stateless_registry(void) {
    wick_registry registry = toy_registry;
    registry.name_of = name_of;
    registry.id_of = id_of;
    return registry;
}
