// The rules of base.h and event.h that hold in every table.

#include "support/world.h"

// A struct as a newer host has it.
#define LONGER(type)                                                                               \
    struct {                                                                                       \
        type known;                                                                                \
        uint32_t later[2];                                                                         \
    }

static void an_unknown_option_is_refused_unless_it_is_zero(void **state) {
    (void)state;
    test_world *w = world_open(1, 1, 16, (host_options){0});
    LONGER(wick_tick) tick = {.known.size = sizeof tick};
    assert_ok(WORLD_CALL(w, worlds.tick, &tick.known, NULL));
    tick.later[1] = 1U << 31;
    assert_refused(WORLD_CALL(w, worlds.tick, &tick.known, NULL), WICK_UNSUPPORTED,
                   "sets a field past");

    LONGER(wick_block_change) changes[2] = {0};
    assert_ok(WORLD_CALL(w, worlds.blocks_changed, &changes->known, 2, sizeof *changes));
    changes[1].later[0] = 1;
    assert_refused(WORLD_CALL(w, worlds.blocks_changed, &changes->known, 2, sizeof *changes),
                   WICK_UNSUPPORTED, "element 1");
    world_close(w);
}

static void the_loader_drops_no_option(void **state) {
    (void)state;
    LONGER(wick_engine_options) *options = must_allocate(1, sizeof *options);
    options->known.size = sizeof *options;
    wick_loader wick;
    assert_ok(wick_open(&wick, required_env("WICK_MODULE"), &options->known, &error));
    ((uint8_t *)options->later)[0] = 1;
    wick_engine *second;
    assert_refused(wick.core.create_engine(&options->known, &second, &error), WICK_UNSUPPORTED,
                   "this module knows");
    wick_close(&wick);
    assert_refused(wick_open(&wick, required_env("WICK_MODULE"), &options->known, &error),
                   WICK_UNSUPPORTED, "this loader knows");
    free(options);
}

static wick_status refuse_to_encode(void *context, const void *plain, uint64_t length,
                                    wick_write_fn write, void *writer) {
    (void)context, (void)plain, (void)length, (void)write, (void)writer;
    return WICK_SYSTEM;
}

static wick_status refuse_to_decode(void *context, const void *encoded, uint64_t length,
                                    void *plain, uint64_t plain_length) {
    (void)context, (void)encoded, (void)length, (void)plain, (void)plain_length;
    return WICK_SYSTEM;
}

static void unknown_callbacks_are_ignored(void **state) {
    (void)state;
    test_world *w = world_open(1, 1, 16, (host_options){0});
    LONGER(wick_supplier) supplier = {model_supplier(&w->blocks), {1, 1}};
    supplier.known.size = sizeof supplier;
    assert_ok(WORLD_CALL(w, worlds.set_supplier, &supplier.known));

    LONGER(wick_registry) registry = {toy_registry, {1, 1}};
    registry.known.size = sizeof registry;
    LONGER(wick_services) services = {{.size = sizeof services}, {1, 1}};
    const wick_engine_options options = {
        .size = sizeof options, .registry = &registry.known, .services = &services.known};
    wick_engine *engine;
    assert_ok(w->host->loader.core.create_engine(&options, &engine, &error));
    LONGER(wick_codec)
    codec = {{sizeof codec, "none", NULL, refuse_to_encode, refuse_to_decode}, {1, 1}};
    const wick_store_options coded = {.size = sizeof coded, .height = 16, .codec = &codec.known};
    wick_handle store;
    assert_ok(w->host->stores.create_store(engine, &coded, &store, &error));
    assert_ok(w->host->loader.core.destroy_engine(engine, &error));
    world_close(w);
}

static void a_filled_struct_keeps_its_size_and_gets_a_zero_tail(void **state) {
    (void)state;
    test_world *w = world_open(1, 1, 16, (host_options){0});
    world_load_all(w);
    LONGER(wick_world_stats) stats = {{.size = sizeof stats}, {7, 7}};
    assert_ok(WORLD_CALL(w, worlds.world_stats, &stats.known));
    assert_int_equal(stats.known.size, sizeof stats);
    assert_int_equal(stats.later[0] | stats.later[1], 0);

    wick_world_stats shorter = {.size = offsetof(wick_world_stats, pending), .pending = 77};
    assert_ok(WORLD_CALL(w, worlds.world_stats, &shorter));
    assert_int_equal(shorter.loaded_chunks, 1);
    assert_int_equal(shorter.pending, 77);
    world_close(w);
}

static wick_status describe_with_a_new_flag(void *context, uint32_t block, wick_block_info *info) {
    (void)context, (void)block;
    info->flags = WICK_BLOCK_AIR << 1;
    return WICK_OK;
}

static void unknown_flags_of_blocks_are_unsupported(void **state) {
    (void)state;
    test_world *w = world_open(1, 1, 16, (host_options){0});
    wick_supplier supplier = model_supplier(&w->blocks);
    supplier.flags = 64;
    assert_refused(WORLD_CALL(w, worlds.set_supplier, &supplier), WICK_UNSUPPORTED,
                   "supplier flags 0x40");
    supplier.flags = 0;
    supplier.heightmaps = WICK_BLOCK_HEIGHTMAP(WICK_HEIGHTMAP_KINDS);
    assert_refused(WORLD_CALL(w, worlds.set_supplier, &supplier), WICK_UNSUPPORTED,
                   "heightmaps 0x100");
    const wick_block_change change = {.flags = WICK_CHANGE_STATES | 2};
    assert_refused(WORLD_CALL(w, worlds.blocks_changed, &change, 1, sizeof change),
                   WICK_UNSUPPORTED, "change flags 0x3");
    world_close(w);

    const wick_registry newer = {.size = sizeof newer, .describe = describe_with_a_new_flag};
    test_host *host = host_open((host_options){.registry = &newer});
    const wick_view view = {.size = sizeof view, .state = 5};
    uint8_t array[WICK_LIGHT_BYTES];
    uint32_t level;
    assert_refused(CALL(host, light.light_section, &view, 0, 0, array, &level), WICK_UNSUPPORTED,
                   "flags 0x200 of state 5");
    host_close(host);
}

static void unknown_flags_of_stores_are_unsupported(void **state) {
    (void)state;
    test_world *w = world_open(1, 1, 16, (host_options){0});
    wick_store_options options = {.size = sizeof options, .height = 16, .heightmaps = 0x100};
    wick_handle store, world;
    assert_refused(CALL(w->host, stores.create_store, &options, &store), WICK_UNSUPPORTED,
                   "heightmaps 0x100");
    options.heightmaps = 0;
    assert_ok(CALL(w->host, stores.create_store, &options, &store));
    assert_refused(CALL(w->host, stores.set_light, store, 2, 0, 0, 0, NULL, 0), WICK_UNSUPPORTED,
                   "kind of light");
    const wick_world_options live = {.size = sizeof live, .flags = 0x8000, .store = store};
    assert_refused(CALL(w->host, worlds.create_world, &live, &world), WICK_UNSUPPORTED,
                   "world flags 0x8000");
    world_close(w);
}

static wick_status write_with_a_new_flag(void *context, const wick_gen_task *task,
                                         wick_error *error) {
    (void)context, (void)error;
    const wick_gen_write block = {.flags = 2};
    return task->write(task, &block, 1, sizeof block);
}

static void unknown_flags_of_pipelines_are_unsupported(void **state) {
    (void)state;
    test_world *w = world_open(1, 1, 16, (host_options){0});
    wick_stage stage = {.run = write_with_a_new_flag, .reach_x = 1};
    wick_pipeline_options options = {
        sizeof options, WICK_PIPELINE_NO_WRITE | 0x80, 16, 1, sizeof stage, .stages = &stage};
    wick_handle pipeline;
    assert_refused(WORLD_CALL(w, gen.create_pipeline, &options, &pipeline), WICK_UNSUPPORTED,
                   "flags 0x88");
    options.flags = WICK_PIPELINE_NO_WRITE;
    stage.flags = 0x40;
    assert_refused(WORLD_CALL(w, gen.create_pipeline, &options, &pipeline), WICK_UNSUPPORTED,
                   "flags 0x40");
    stage.flags = 0;
    assert_ok(WORLD_CALL(w, gen.create_pipeline, &options, &pipeline));
    wick_cube_request request = {.stage = WICK_LAST_STAGE, .flags = 0x20};
    assert_refused(CALL(w->host, gen.request, pipeline, &request, 1, sizeof request),
                   WICK_UNSUPPORTED, "flags 0x20");
    request.flags = 0;
    assert_ok(CALL(w->host, gen.request, pipeline, &request, 1, sizeof request));
    world_tick(w, 0);
    assert_int_equal(world_poll(w, 1), 1);
    assert_int_equal(TALLY(w, WICK_EVENT_CUBE_FAILED).count, 1);
    assert_int_equal(TALLY(w, WICK_EVENT_CUBE_FAILED).last.value, WICK_UNSUPPORTED);
    world_close(w);
}

static wick_status list_a_huge_payload(void *context, void *chunk, int32_t section_y,
                                       wick_payload_fn take, void *taker) {
    (void)context, (void)chunk, (void)section_y;
    void *bytes = must_allocate(WICK_MAX_PAYLOAD_BYTES + 1, 1);
    const wick_status status = take(taker, 0, bytes, WICK_MAX_PAYLOAD_BYTES + 1);
    free(bytes);
    return status;
}

static wick_status drop_payload(void *context, void *chunk, int32_t section_y, uint32_t cell,
                                const void *bytes, uint32_t length) {
    (void)context, (void)chunk, (void)section_y, (void)cell, (void)bytes, (void)length;
    return WICK_OK;
}

static void a_size_above_its_limit_says_so(void **state) {
    (void)state;
    test_world *w = world_open(1, 1, 16, (host_options){0});
    wick_handle audience, buffer;
    wick_message far = {.to = WICK_TO_RADIUS, .radius = WICK_MAX_MESSAGE_RADIUS + 1};
    assert_ok(CALL(w->host, layers.create_audience, NULL, &audience));
    assert_ok(CALL(w->host, layers.create_layer, audience, WICK_LAYER_CHUNKS, &far.layer));
    assert_refused(CALL(w->host, layers.send, audience, &far, 1, sizeof far), WICK_LIMIT,
                   "radius is 2001");

    wick_supplier supplier = model_supplier(&w->blocks);
    supplier.list_payloads = list_a_huge_payload;
    supplier.write_payload = drop_payload;
    assert_ok(WORLD_CALL(w, worlds.set_supplier, &supplier));
    world_load_all(w);
    assert_ok(CALL(w->host, edits.create_buffer, NULL, &buffer));
    assert_refused(CALL(w->host, edits.copy, buffer, w->handle, &(wick_box){0}, 0), WICK_LIMIT,
                   "a payload of 16777217 bytes");
    world_close(w);
}

// A store takes memory to keep each chunk's light, so a poll of its world can run out midway.
static void a_poll_that_gives_events_succeeds_and_loses_none(void **state) {
    (void)state;
    enum { CHUNKS = 3, EVENTS = CHUNKS * (2 * 3 + 1) };
    int cut_short = 0;
    for (int nth = 1, refused = 1; refused; nth++) {
        test_world *w = world_open(1, 1, 16, (host_options){0});
        const wick_handle store = store_of(w->host, (wick_store_options){.height = 16});
        const wick_handle world = world_of(w->host, store);
        for (int32_t x = 0; x < CHUNKS; x++)
            assert_ok(CALL(w->host, worlds.load_chunk, world, x, 0, 0, 0));
        assert_ok(CALL(w->host, worlds.tick, world, NULL, NULL));

        fail_allocation(nth, true);
        wick_event events[EVENTS + 1];
        uint32_t total = 0, count;
        wick_status status;
        do {
            status = w->host->worlds.poll_events(w->host->loader.engine, world, events, EVENTS + 1,
                                                 sizeof *events, &count, NULL);
            assert_true(status == WICK_OK || count == 0);
            total += count;
        } while (count > 0);
        assert_int_equal(status, total == EVENTS ? WICK_OK : WICK_NO_MEMORY);
        cut_short += total > 0 && total < EVENTS;
        refused = faults.injected > 0;
        stop_faults();
        assert_ok(
            CALL(w->host, worlds.poll_events, world, events, EVENTS + 1, sizeof *events, &count));
        assert_int_equal(total + count, EVENTS);
        world_close(w);
    }
    assert_true(cut_short > 0);
}

_Static_assert(offsetof(wick_core_api, prepare_engine) == 8 + 7 * sizeof(void *) &&
                   offsetof(wick_core_api, take_over) == 8 + 8 * sizeof(void *),
               "the calls of minor 1 keep their places");

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unknown_option_is_refused_unless_it_is_zero),
        cmocka_unit_test(the_loader_drops_no_option),
        cmocka_unit_test(unknown_callbacks_are_ignored),
        cmocka_unit_test(a_filled_struct_keeps_its_size_and_gets_a_zero_tail),
        cmocka_unit_test(unknown_flags_of_blocks_are_unsupported),
        cmocka_unit_test(unknown_flags_of_stores_are_unsupported),
        cmocka_unit_test(unknown_flags_of_pipelines_are_unsupported),
        cmocka_unit_test(a_size_above_its_limit_says_so),
        cmocka_unit_test(a_poll_that_gives_events_succeeds_and_loses_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
