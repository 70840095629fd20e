// One past each of the module's limits is refused before any memory is taken for it.

#include "support/allocator.h"
#include "support/host.h"

static test_host *host;
static wick_handle store, world, made;

// Calls that pass a limit of length get this, and must not read past it.
static const uint64_t few_bytes[1];

// page_test.py compares the first two arguments of these with docs/limits.md. The message must
// give the limit.
#define REFUSED(limit, status, call) REFUSED_AFTER(limit, status, 0, call)
#define REFUSED_AFTER(limit, status, allocations, call)                                            \
    do {                                                                                           \
        char digits[24];                                                                           \
        snprintf(digits, sizeof digits, "%llu", (unsigned long long)(limit));                      \
        const long long calls_before = faults.calls[AT_ALLOCATE];                                  \
        assert_refused(call, status, digits);                                                      \
        assert_true(faults.calls[AT_ALLOCATE] - calls_before <= (allocations));                    \
    } while (0)

// Each state below 65,536 has a shape of its own, and 0 has none.
static wick_status describe(void *context, uint32_t state, wick_block_info *info) {
    (void)context;
    info->faces[WICK_FACE_EAST][15] = (uint16_t)state;
    return WICK_OK;
}

static wick_status name_of(void *context, uint32_t kind, uint32_t id, char *name, uint32_t capacity,
                           uint32_t *length) {
    (void)context, (void)kind;
    *length = id + 1;
    memset(name, 'a', capacity < *length ? capacity : *length);
    return WICK_OK;
}

static int open_engine(void **state) {
    (void)state;
    static const wick_registry registry = {
        .size = sizeof registry, .describe = describe, .name_of = name_of};
    host = host_open((host_options){.registry = &registry});
    store = store_of(host, (wick_store_options){.height = 16});
    world = world_of(host, store);
    return 0;
}

static int close_engine(void **state) {
    (void)state;
    host_close(host);
    return 0;
}

static void limits_of_an_engine(void **state) {
    (void)state;
    const wick_services services = counting_services(&host->live_bytes);
    const wick_engine_options options = {
        .size = sizeof options, .workers = WICK_MAX_WORKERS + 1, .services = &services};
    wick_engine *other;
    REFUSED(WICK_MAX_WORKERS, WICK_LIMIT,
            host->loader.core.create_engine(&options, &other, &error));

    uint8_t array[WICK_LIGHT_BYTES];
    uint32_t level;
    wick_view view = {.size = sizeof view};
    for (view.state = 1; view.state <= WICK_MAX_SHAPES; view.state++)
        assert_ok(CALL(host, light.light_section, &view, WICK_BLOCK_LIGHT, 0, array, &level));
    REFUSED(WICK_MAX_SHAPES, WICK_LIMIT,
            CALL(host, light.light_section, &view, WICK_BLOCK_LIGHT, 0, array, &level));
    view.state = 0x10001; // with the shape of state 1
    assert_ok(CALL(host, light.light_section, &view, WICK_BLOCK_LIGHT, 0, array, &level));
}

static void the_limit_of_a_loader(void **state) {
    (void)state;
    static wick_light_api tables[WICK_LOADER_TABLES];
    for (uint32_t i = host->loader.binding_count; i < WICK_LOADER_TABLES; i++)
        assert_ok(wick_bind(&host->loader, WICK_LIGHT_API, &tables[i], sizeof *tables, &error));
    assert_refused(wick_bind(&host->loader, WICK_LIGHT_API, tables, sizeof *tables, &error),
                   WICK_LIMIT, "no room");
}

// Options are read into the store's or the world's record, which has a fixed size.
static void limits_of_a_world(void **state) {
    (void)state;
    assert_ok(
        CALL(host, worlds.load_chunk, world, WICK_MAX_CHUNK_COORDINATE, 0, 0, WICK_MAX_PRIORITY));
    REFUSED(WICK_MAX_CHUNK_COORDINATE, WICK_INVALID,
            CALL(host, worlds.load_chunk, world, 0, -WICK_MAX_CHUNK_COORDINATE - 1, 0, 0));
    REFUSED(WICK_MAX_PRIORITY, WICK_INVALID,
            CALL(host, worlds.load_chunk, world, 0, 0, 0, WICK_MAX_PRIORITY + 1));

    wick_store_options shape = {.size = sizeof shape, .height = WICK_MAX_HEIGHT + 16};
    REFUSED_AFTER(WICK_MAX_HEIGHT, WICK_LIMIT, 1, CALL(host, stores.create_store, &shape, &made));
    shape.height = WICK_MAX_HEIGHT;
    assert_ok(CALL(host, stores.create_store, &shape, &made));
    wick_world_options options = {
        .size = sizeof options, .store = made, .area_chunks = WICK_MAX_AREA_CHUNKS + 1};
    REFUSED_AFTER(WICK_MAX_AREA_CHUNKS, WICK_LIMIT, 1,
                  CALL(host, worlds.create_world, &options, &made));
    options.area_chunks--;
    assert_ok(CALL(host, worlds.create_world, &options, &made));
}

static void limits_of_a_buffer(void **state) {
    (void)state;
    wick_handle buffer;
    assert_ok(CALL(host, edits.create_buffer, NULL, &buffer));
    assert_ok(
        CALL(host, edits.fill, buffer, &(wick_box){0}, 1)); // takes the engine's scratch memory
    const wick_box thick = {0, 0, 0, 4095, WICK_MAX_BOX_CELLS / 4096 / 4096, 4095};
    const wick_box wide = {0, 0, 0, WICK_MAX_BUFFER_CHUNKS * 16, 0, 0};
    const wick_box tall = {0, 0, 0, 0, WICK_MAX_BUFFER_SECTIONS * 16, 0};
    REFUSED(WICK_MAX_BOX_CELLS, WICK_LIMIT, CALL(host, edits.fill, buffer, &thick, 1));
    REFUSED(WICK_MAX_BUFFER_CHUNKS, WICK_LIMIT, CALL(host, edits.fill, buffer, &wide, 1));
    REFUSED(WICK_MAX_BUFFER_SECTIONS, WICK_LIMIT, CALL(host, edits.fill, buffer, &tall, 1));
    REFUSED(WICK_MAX_PAYLOAD_BYTES, WICK_LIMIT,
            CALL(host, edits.set_payload, buffer, 0, 0, 0, few_bytes, WICK_MAX_PAYLOAD_BYTES + 1));
    REFUSED(WICK_MAX_PAYLOAD_BYTES, WICK_LIMIT,
            CALL(host, edits.add_entity, buffer, 0, 0, 0, few_bytes, WICK_MAX_PAYLOAD_BYTES + 1));
    const wick_region ball = {sizeof ball, WICK_REGION_SPHERE, .radius = 1};
    const wick_region huge = {sizeof huge, WICK_REGION_SPHERE, .radius = WICK_MAX_RADIUS + 1};
    const wick_brush plain = {.size = sizeof plain};
    const wick_brush mixed = {.size = sizeof mixed, .pattern_count = WICK_MAX_PATTERN_STATES + 1};
    const wick_brush masked = {.size = sizeof masked, .mask_count = WICK_MAX_MASK_TERMS + 1};
    REFUSED(WICK_MAX_RADIUS, WICK_LIMIT, CALL(host, edits.paint, buffer, 0, &huge, &plain));
    REFUSED(WICK_MAX_PATTERN_STATES, WICK_LIMIT, CALL(host, edits.paint, buffer, 0, &ball, &mixed));
    REFUSED(WICK_MAX_MASK_TERMS, WICK_LIMIT, CALL(host, edits.paint, buffer, 0, &ball, &masked));
    assert_ok(CALL(host, edits.add_entity, buffer, 0, 0, 0, few_bytes, 1));
    for (uint32_t count = 1; count < WICK_MAX_BUFFER_ENTITIES; count *= 2)
        assert_ok(CALL(host, edits.paste, buffer, buffer, 0, 0, 0, 0));
    REFUSED_AFTER(WICK_MAX_BUFFER_ENTITIES, WICK_LIMIT, 1,
                  CALL(host, edits.add_entity, buffer, 0, 0, 0, few_bytes, 1));
}

static void limits_of_a_store(void **state) {
    (void)state;
    REFUSED(WICK_MAX_PAYLOAD_BYTES, WICK_LIMIT,
            CALL(host, stores.set_payload, store, 0, 0, 0, few_bytes, WICK_MAX_PAYLOAD_BYTES + 1));
    REFUSED(WICK_MAX_DATA_BYTES, WICK_LIMIT,
            CALL(host, stores.set_chunk_data, store, 0, 0, few_bytes, WICK_MAX_DATA_BYTES + 1));
    REFUSED(WICK_MAX_DATA_BYTES, WICK_LIMIT,
            CALL(host, stores.set_store_data, store, few_bytes, WICK_MAX_DATA_BYTES + 1));

    // A state's name is one byte longer than its number.
    assert_ok(CALL(host, stores.set_block, store, 0, 0, 0, UINT16_MAX));
    assert_refused(CALL(host, stores.pack, store, WICK_PACK_FAST, discard_bytes, NULL), WICK_LIMIT,
                   "65535");
    assert_ok(CALL(host, stores.set_block, store, 0, 0, 0, UINT16_MAX - 1));
    assert_ok(CALL(host, stores.pack, store, WICK_PACK_FAST, discard_bytes, NULL));

    // A chunk's size is known only once it has been laid out.
    void *largest = must_allocate(WICK_MAX_PAYLOAD_BYTES, 1);
    assert_ok(CALL(host, stores.pin_chunk, store, 0, 0));
    for (int32_t x = 0; x < (int32_t)(WICK_MAX_CHUNK_BYTES / WICK_MAX_PAYLOAD_BYTES); x++)
        assert_ok(CALL(host, stores.set_payload, store, x, 0, 0, largest, WICK_MAX_PAYLOAD_BYTES));
    free(largest);
    REFUSED_AFTER(WICK_MAX_CHUNK_BYTES, WICK_LIMIT, 32,
                  CALL(host, stores.pack, store, WICK_PACK_FAST, discard_bytes, NULL));
    assert_ok(CALL(host, stores.remove_chunk, store, 0, 0));
    assert_ok(CALL(host, stores.pack, store, WICK_PACK_FAST, discard_bytes, NULL));
}

static void the_limits_of_the_games_files(void **state) {
    (void)state;
    test_host *game = host_open((host_options){.minecraft_data_version = WICK_NEWEST_DATA_VERSION});
    REFUSED(WICK_MAX_NBT_BYTES, WICK_LIMIT,
            CALL(game, minecraft.import_chunk, 0, 0, 0, few_bytes, WICK_MAX_NBT_BYTES + 1, NULL));
    wick_handle buffer;
    REFUSED(WICK_MAX_SCHEMATIC_BYTES, WICK_LIMIT,
            CALL(game, minecraft.load_schematic, few_bytes, WICK_MAX_SCHEMATIC_BYTES + 1, NULL,
                 NULL, &buffer));
    // A structure of 1,024 on each side.
    static const char huge[] = "\n\0\0\t\0\4size\3\0\0\0\3\0\0\4\0\0\0\4\0\0\0\4\0";
    REFUSED(WICK_MAX_SCHEMATIC_CELLS, WICK_LIMIT,
            CALL(game, minecraft.load_schematic, huge, sizeof huge, NULL, NULL, &buffer));
    host_close(game);
}

static wick_status pass_a_limit(void *context, const wick_gen_task *task, wick_error *error) {
    (void)error;
    const long long calls_before = faults.calls[AT_ALLOCATE];
    const wick_status status = *(const bool *)context
                                   ? task->publish(task, few_bytes, WICK_MAX_NOTE_BYTES + 1)
                                   : task->write(task, (const wick_gen_write *)few_bytes,
                                                 WICK_MAX_TASK_WRITES + 1, sizeof(wick_gen_write));
    assert_int_equal(faults.calls[AT_ALLOCATE], calls_before);
    return status;
}

static wick_status create_pipeline(const wick_stage *stages, uint32_t count, wick_error *error) {
    const wick_pipeline_options options = {.size = sizeof options,
                                           .flags = WICK_PIPELINE_NO_WRITE,
                                           .stages = stages,
                                           .stage_count = count,
                                           .stage_stride = sizeof *stages};
    return host->gen.create_pipeline(host->loader.engine, world, &options, &made, error);
}

// The stages are read into the pipeline's record, which has a fixed size.
static void limits_of_a_pipeline(void **state) {
    (void)state;
    wick_stage_need need = {.max_x = WICK_MAX_MARGIN + 1};
    wick_stage stages[] = {
        {.run = pass_a_limit},
        {.run = pass_a_limit, .needs = &need, .need_count = 1, .need_stride = sizeof need}};
    REFUSED_AFTER(WICK_MAX_STAGES, WICK_LIMIT, 1,
                  create_pipeline(stages, WICK_MAX_STAGES + 1, &error));
    REFUSED_AFTER(WICK_MAX_MARGIN, WICK_LIMIT, 1, create_pipeline(stages, 2, &error));
    const int32_t far = WICK_MAX_MARGIN;
    need = (wick_stage_need){0, -far, -far, -far, far, far, far};
    REFUSED_AFTER(WICK_MAX_DRAWN_CUBES, WICK_LIMIT, 1, create_pipeline(stages, 2, &error));
    stages[1].need_count = WICK_MAX_STAGE_NEEDS + 1;
    REFUSED_AFTER(WICK_MAX_STAGE_NEEDS, WICK_LIMIT, 1, create_pipeline(stages, 2, &error));

    assert_ok(create_pipeline(stages, 1, &error));
    const wick_cube_request high = {.y = WICK_MAX_CUBE_Y + 1};
    REFUSED(WICK_MAX_CUBE_Y, WICK_INVALID, CALL(host, gen.request, made, &high, 1, sizeof high));
}

// Runs a stage that passes a limit, and gives the failure that the host is told of.
static wick_status failure_of_stage(bool publishes, wick_error *failure) {
    const wick_stage stage = {.run = pass_a_limit, .context = &publishes, .reach_x = 1};
    const wick_cube_request cube = {.stage = WICK_LAST_STAGE};
    assert_ok(create_pipeline(&stage, 1, &error));
    assert_ok(CALL(host, gen.request, made, &cube, 1, sizeof cube));
    assert_ok(CALL(host, worlds.tick, world, NULL, NULL));
    wick_event event;
    uint32_t count;
    assert_ok(CALL(host, worlds.poll_events, world, &event, 1, sizeof event, &count));
    require(count == 1 && event.kind == WICK_EVENT_CUBE_FAILED, "the cube did not fail");
    snprintf(failure->message, sizeof failure->message, "%s", (const char *)event.data);
    assert_ok(CALL(host, gen.destroy_pipeline, made));
    return failure->status = (wick_status)event.value;
}

// The stage itself checks that the refusal takes no memory.
static void limits_of_a_task(void **state) {
    (void)state;
    REFUSED_AFTER(WICK_MAX_NOTE_BYTES, WICK_LIMIT, INT32_MAX, failure_of_stage(true, &error));
    REFUSED_AFTER(WICK_MAX_TASK_WRITES, WICK_LIMIT, INT32_MAX, failure_of_stage(false, &error));
}

static void limits_of_an_audience(void **state) {
    (void)state;
    wick_handle crowd, layer = 0;
    wick_audience_options options = {.size = sizeof options, .tick_bytes = WICK_MAX_TICK_BYTES + 1};
    REFUSED(WICK_MAX_TICK_BYTES, WICK_LIMIT, CALL(host, layers.create_audience, &options, &crowd));
    options.tick_bytes--;
    assert_ok(CALL(host, layers.create_audience, &options, &crowd));
    for (uint32_t i = 0; i < WICK_MAX_LAYERS; i++)
        assert_ok(CALL(host, layers.create_layer, crowd, WICK_LAYER_CHUNKS, &layer));
    REFUSED(WICK_MAX_LAYERS, WICK_LIMIT,
            CALL(host, layers.create_layer, crowd, WICK_LAYER_CHUNKS, &made));

    wick_sight sight = {.size = sizeof sight, .distance = WICK_MAX_VIEW_DISTANCE};
    assert_ok(CALL(host, layers.create_viewer, crowd, &sight, 0, &made));
    sight.distance++;
    REFUSED(WICK_MAX_VIEW_DISTANCE, WICK_LIMIT, CALL(host, layers.set_sight, crowd, made, &sight));

    wick_message shout = {.to = WICK_TO_RADIUS,
                          .length = 1,
                          .bytes = few_bytes,
                          .layer = layer,
                          .radius = WICK_MAX_MESSAGE_RADIUS};
    assert_ok(CALL(host, layers.send, crowd, &shout, 1, sizeof shout));
    REFUSED(WICK_MAX_TICK_MESSAGES, WICK_LIMIT,
            CALL(host, layers.send, crowd, &shout, WICK_MAX_TICK_MESSAGES, sizeof shout));
    shout.radius++;
    REFUSED(WICK_MAX_MESSAGE_RADIUS, WICK_LIMIT,
            CALL(host, layers.send, crowd, &shout, 1, sizeof shout));
}

static void limits_of_a_plane(void **state) {
    (void)state;
    wick_handle plane;
    wick_plane_options options = {.size = sizeof options,
                                  .width = 32768,
                                  .height = WICK_MAX_PLANE_CELLS / 32768 + 1,
                                  .cells_per_tile = 1};
    REFUSED(WICK_MAX_PLANE_CELLS, WICK_LIMIT, CALL(host, planes.create_plane, &options, &plane));
    options.width = options.height = 1;
    assert_ok(CALL(host, planes.create_plane, &options, &plane));
    wick_plane_light_options lamp = {.size = sizeof lamp, .radius = WICK_MAX_PLANE_RADIUS + 1};
    REFUSED(WICK_MAX_PLANE_RADIUS, WICK_LIMIT, CALL(host, planes.add_light, plane, &lamp, &made));
    lamp.radius--;
    assert_ok(CALL(host, planes.add_light, plane, &lamp, &made));
}

#define engine_test(test) cmocka_unit_test_setup_teardown(test, open_engine, close_engine)

int main(void) {
    const struct CMUnitTest tests[] = {
        engine_test(limits_of_an_engine),   engine_test(limits_of_a_world),
        engine_test(limits_of_a_buffer),    engine_test(limits_of_a_store),
        engine_test(limits_of_a_pipeline),  engine_test(limits_of_a_task),
        engine_test(limits_of_an_audience), engine_test(limits_of_a_plane),
        engine_test(the_limit_of_a_loader), engine_test(the_limits_of_the_games_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
