#include "callbacks.h"

#include "support/toy_blocks.h"

// Returns from a callback if its trap says so.
#define MAY_FAIL(at)                                                                               \
    do {                                                                                           \
        if (trap_springs(at))                                                                      \
            return WICK_SYSTEM;                                                                    \
    } while (0)

// Services.

static void *allocate(void *context, uint64_t bytes, uint64_t alignment) {
    ledger *book = &((host *)context)->book;
    return trap_springs(AT_ALLOCATE) ? NULL
                                     : ledger_services(book).allocate(book, bytes, alignment);
}

static void deallocate(void *context, void *memory, uint64_t bytes, uint64_t alignment) {
    ledger *book = &((host *)context)->book;
    trap_springs(AT_DEALLOCATE);
    ledger_services(book).deallocate(book, memory, bytes, alignment);
}

static void log_line(void *context, uint32_t level, const char *message) {
    (void)context, (void)level, (void)message;
    trap_springs(AT_LOG);
}

// It stands still, so that no choice of the module's depends on the machine's speed.
static uint64_t now(void *context) {
    (void)context;
    trap_springs(AT_CLOCK);
    return 1;
}

typedef struct errand {
    void (*run)(void *task);
    void *task;
} errand;

static void *run_errand(void *context) {
    const errand mine = *(errand *)context;
    free(context);
    mine.run(mine.task);
    return NULL;
}

static wick_status submit(void *executor, void (*run)(void *task), void *task) {
    MAY_FAIL(AT_SUBMIT);
    if (executor)
        return late_submit(executor, run, task);
    errand *next = must_allocate(1, sizeof *next);
    *next = (errand){run, task};
    start_host_thread(run_errand, next);
    return WICK_OK;
}

wick_services trapped_services(host *h) {
    return *SIZED(wick_services, h, allocate, deallocate, log_line, now,
                  .submit = h->workers == HOST_EXECUTOR ? submit : NULL,
                  .executor = h->holds_tasks);
}

// The registry. A name is its id's four bytes.

static wick_status describe(void *context, uint32_t state, wick_block_info *info) {
    MAY_FAIL(AT_DESCRIBE);
    return state == UNKNOWN_STATE ? WICK_ABSENT : toy_registry.describe(context, state, info);
}

static wick_status name_of(void *context, uint32_t kind, uint32_t id, char *name, uint32_t capacity,
                           uint32_t *length) {
    (void)context, (void)kind;
    MAY_FAIL(AT_NAME_OF);
    *length = sizeof id;
    memcpy(name, &id, capacity < sizeof id ? capacity : sizeof id);
    return WICK_OK;
}

static wick_status id_of(void *context, uint32_t kind, const char *name, uint32_t length,
                         uint32_t *id) {
    (void)kind, (void)length;
    MAY_FAIL(AT_ID_OF);
    memcpy(id, name, sizeof *id);
    return ((host *)context)->forgetful && *id == FORGOTTEN_STATE ? WICK_ABSENT : WICK_OK;
}

wick_registry trapped_registry(host *h) {
    return (wick_registry){sizeof(wick_registry), h, describe, name_of, id_of};
}

// The supplier.

static wick_status acquire(void *context, int32_t x, int32_t z, uint32_t access, void **chunk) {
    (void)access;
    host *h = context;
    MAY_FAIL(AT_ACQUIRE);
    h->loans++;
    *chunk = &h->chunks[(z + SIDE) % SIDE * SIDE + (x + SIDE) % SIDE];
    return WICK_OK;
}

static void release(void *context, void *chunk) {
    (void)chunk;
    trap_springs(AT_RELEASE);
    ((host *)context)->loans--;
}

static host_section *section_of(void *context, void *chunk, int32_t section_y) {
    (void)context;
    return &((host_chunk *)chunk)->sections[section_y];
}

static wick_status view_blocks(void *context, void *chunk, int32_t section_y, wick_view *view) {
    MAY_FAIL(AT_VIEW_BLOCKS);
    view->bits = 16;
    view->data = section_of(context, chunk, section_y)->states;
    return WICK_OK;
}

static wick_status view_light(void *context, void *chunk, uint32_t kind, int32_t section_y,
                              const uint8_t **array, uint32_t *level) {
    (void)context, (void)level;
    MAY_FAIL(AT_VIEW_LIGHT);
    *array = ((host_chunk *)chunk)->light[kind][section_y + 1];
    return WICK_OK;
}

// When the two writes of blocks fail, they have set half of their cells.

static wick_status write_section(void *context, void *chunk, int32_t section_y,
                                 const wick_view *blocks) {
    const bool fails = trap_springs(AT_WRITE_SECTION);
    uint16_t *states = section_of(context, chunk, section_y)->states;
    const uint32_t count = WICK_SECTION_CELLS >> fails;
    if (blocks->bits)
        memcpy(states, blocks->data, count * sizeof *states);
    for (uint32_t i = 0; !blocks->bits && i < count; i++)
        states[i] = (uint16_t)blocks->state;
    return fails ? WICK_SYSTEM : WICK_OK;
}

static wick_status write_cells(void *context, void *chunk, int32_t section_y, const uint16_t *cells,
                               const uint32_t *states, uint32_t count) {
    const bool fails = trap_springs(AT_WRITE_CELLS);
    for (uint32_t i = 0; i < count >> fails; i++)
        section_of(context, chunk, section_y)->states[cells[i]] = (uint16_t)states[i];
    return fails ? WICK_SYSTEM : WICK_OK;
}

static wick_status read_biomes(void *context, void *chunk, int32_t section_y, uint32_t *biomes) {
    MAY_FAIL(AT_READ_BIOMES);
    const host_section *section = section_of(context, chunk, section_y);
    memcpy(biomes, section->biomes, sizeof section->biomes);
    return WICK_OK;
}

static wick_status write_biomes(void *context, void *chunk, int32_t section_y,
                                const uint32_t *biomes) {
    MAY_FAIL(AT_WRITE_BIOMES);
    host_section *section = section_of(context, chunk, section_y);
    memcpy(section->biomes, biomes, sizeof section->biomes);
    return WICK_OK;
}

static wick_status list_payloads(void *context, void *chunk, int32_t section_y,
                                 wick_payload_fn take, void *taker) {
    const uint32_t *payloads = section_of(context, chunk, section_y)->payloads;
    wick_status status = WICK_OK;
    for (uint32_t cell = 0; cell < MOST_PAYLOADS && status == WICK_OK; cell++)
        if (payloads[cell])
            status = take(taker, cell, &payloads[cell], sizeof *payloads);
    MAY_FAIL(AT_LIST_PAYLOADS);
    return status;
}

static wick_status write_payload(void *context, void *chunk, int32_t section_y, uint32_t cell,
                                 const void *bytes, uint32_t length) {
    MAY_FAIL(AT_WRITE_PAYLOAD);
    uint32_t *payload = &section_of(context, chunk, section_y)->payloads[cell];
    *payload = 0;
    if (length)
        memcpy(payload, bytes, sizeof *payload);
    return WICK_OK;
}

wick_supplier trapped_supplier(host *h) {
    return *SIZED(wick_supplier, WICK_SUPPLIER_CONCURRENT | WICK_SUPPLIER_CONCURRENT_WRITES, h,
                  acquire, release, view_blocks, view_light, write_section, write_cells,
                  read_biomes, write_biomes, list_payloads, write_payload,
                  .most_bits = WICK_NO_PALETTE, .direct_bits = 16,
                  .heightmaps = WICK_BLOCK_HEIGHTMAP(1));
}

// The codec compresses nothing.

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

wick_codec trapped_codec(host *h) {
    return (wick_codec){sizeof(wick_codec), "plain", h, encode, decode};
}

// Results. A call that is tried again gives them again, so they replace what it gave before.

wick_status trapped_deliver(void *context, const wick_chunk_light *light) {
    MAY_FAIL(AT_DELIVER);
    host_chunk *chunk = &((host *)context)->chunks[light->z * SIDE + light->x % SIDE];
    for (uint32_t kind = 0; kind < 2; kind++)
        for (uint32_t i = 0; i < light->section_count; i++)
            keep_light(chunk->light[kind][i], light->arrays[kind][i], light->levels[kind][i]);
    return WICK_OK;
}

wick_status trapped_take(void *context, uint32_t cell, const void *bytes, uint32_t length) {
    MAY_FAIL(AT_TAKE);
    memcpy(&((host *)context)->chunks[0].sections[0].payloads[cell], bytes, length);
    return WICK_OK;
}

void trapped_missing(void *context, uint32_t kind, const char *name, uint32_t length,
                     uint32_t stand_in) {
    (void)name, (void)length;
    trap_springs(AT_MISSING);
    ((host *)context)->chunks[0].sections[0].biomes[kind] = stand_in;
}

void *start_saving(host *h) {
    h->saved.length = 0;
    return &h->saved;
}

wick_status trapped_write(void *context, const void *bytes, uint64_t length) {
    saved_bytes *saved = context;
    MAY_FAIL(AT_WRITE);
    require(length <= sizeof saved->bytes - saved->length, "too many bytes to save");
    memcpy(saved->bytes + saved->length, bytes, length);
    saved->length += length;
    return WICK_OK;
}

// Stages. Each fails once it has spoiled its blocks, and ignores what the task's calls return.

static wick_status spoil_or_pass(const wick_gen_task *task) {
    if (!trap_springs(AT_STAGE))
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
    return spoil_or_pass(task);
}

static wick_status plan_lamps(void *context, const wick_gen_task *task, wick_error *error) {
    (void)context, (void)error;
    const uint32_t lamp = toy_plain(8 + task->x % 4, (int)task->inputs[0].slab[0]);
    uint32_t *biomes = task->biomes(task);
    if (biomes)
        biomes[5] = lamp;
    task->publish(task, &lamp, sizeof lamp);
    return spoil_or_pass(task);
}

static wick_status place_lamps(void *context, const wick_gen_task *task, wick_error *error) {
    (void)context, (void)error;
    const wick_gen_write lamp = {task->min_x - 1, task->min_y + 5, task->min_z + 3,
                                 .state = *(const uint32_t *)task->inputs[0].note};
    task->write(task, &lamp, 1, sizeof lamp);
    return spoil_or_pass(task);
}

static const wick_stage_need ground_above = {.stage = 0, .min_y = 1, .max_y = 1};
static const wick_stage_need own_plan = {.stage = 1};

const wick_stage trapped_stages[STAGES] = {
    {"ground", lay_ground, .flags = WICK_STAGE_LAYERED, .slab_layers = 4},
    {"plans", plan_lamps, .needs = &ground_above, 1, sizeof ground_above},
    {"lamps", place_lamps, .needs = &own_plan, 1, sizeof own_plan, .reach_x = 1},
};
