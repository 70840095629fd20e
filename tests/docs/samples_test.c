// Runs the C samples of the docs, which blocks_test.py finds here word for word. They ignore
// statuses for brevity, but any failure stays in `error`.

#include "store/fixture.h"
#include "support/toy_blocks.h"

static const uint32_t stone = TOY_STONE, torch = TOY_TORCH;

static test_host *host;
static wick_engine *engine;
static wick_edit_api edits;
static wick_store_api stores;
static wick_world_api worlds;

static int open_engine(void **state) {
    (void)state;
    host = host_open((host_options){0});
    engine = host->loader.engine;
    edits = host->edits;
    stores = host->stores;
    worlds = host->worlds;
    return 0;
}

static int close_engine(void **state) {
    (void)state;
    host_close(host);
    return 0;
}

static wick_handle empty_store(int32_t last_chunk) {
    return store_of(host, (wick_store_options){.flags = WICK_WORLD_BOUNDED,
                                               .height = 80,
                                               .max_chunk_x = last_chunk,
                                               .max_chunk_z = last_chunk});
}

static uint32_t block_at(wick_handle store, int32_t x, int32_t y, int32_t z) {
    uint32_t state;
    assert_ok(CALL(host, stores.get_block, store, x, y, z, &state));
    return state;
}

static void assert_no_failure(const wick_error *error) {
    require(error->status == WICK_OK, "%s", error->message);
}

static void an_edit_and_its_undo(void **state) {
    (void)state;
    const wick_handle store = empty_store(15), world = world_of(host, store);
    for (int32_t i = 0; i < 256; i++)
        assert_ok(CALL(host, worlds.load_chunk, world, i % 16, i / 16, 0, 0));
    wick_error error = {0};

    wick_handle buffer, edit;
    edits.create_buffer(engine, NULL, &buffer, &error);
    edits.fill(engine, buffer, &(wick_box){0, 64, 0, 255, 70, 255}, stone, &error);
    edits.flush(engine, world, buffer, 0, &edit, &error); // any thread; returns at once
    edits.destroy_buffer(engine, buffer, &error);

    assert_int_equal(settle(host, world, WICK_EVENT_EDIT_LIT), 1);
    assert_int_equal(block_at(store, 255, 70, 255), stone);

    edits.undo(engine, edit, 0, &error);
    edits.release_edit(engine, edit, &error); // the undo still runs

    assert_no_failure(&error);
    settle(host, world, WICK_EVENT_EDIT_LIT);
    assert_int_equal(block_at(store, 255, 70, 255), TOY_AIR);
}

static void a_turned_paste_and_a_brush(void **state) {
    (void)state;
    const wick_handle store = empty_store(3), world = world_of(host, store);
    for (int32_t i = 0; i < 16; i++)
        assert_ok(CALL(host, worlds.load_chunk, world, i % 4, i / 4, 0, 0));
    const uint32_t air = TOY_AIR, moss = TOY_ORE, cobble = TOY_GLASS;
    wick_error error = {0};
    wick_handle buffer, clipboard, turned, edit;
    edits.create_buffer(engine, NULL, &buffer, &error);
    edits.create_buffer(engine, NULL, &clipboard, &error);

    const wick_box box = {0, 0, 0, 2, 1, 0};
    const uint32_t palette[] = {air, stone, torch};
    const uint8_t indices[] = {1, 1, 1, 0, 0, 2}; // x runs fastest, then z, then y
    const wick_dense_box cells = {.size = sizeof cells,
                                  .indices = indices,
                                  .index_bytes = 1,
                                  .palette = palette,
                                  .palette_count = 3};
    edits.set_box(engine, clipboard, WICK_LIST_BLOCKS, &box, &cells, &error);

    const wick_transform clockwise = {.size = sizeof clockwise, .turns = 1};
    edits.transform(engine, clipboard, &clockwise, &turned, &error);
    edits.paste(engine, buffer, turned, 30, 64, 30, WICK_PASTE_AT_ORIGIN, &error);

    const wick_weighted_state pattern[] = {{moss, 3}, {cobble, 1}};
    const wick_mask_term mask[] = {{.kind = WICK_MASK_STATES, .states = &stone, .state_count = 1},
                                   {.kind = WICK_MASK_EXPOSED}};
    const wick_brush weather = {.size = sizeof weather,
                                .pattern = pattern,
                                .pattern_count = 2,
                                .pattern_stride = sizeof *pattern,
                                .seed = 7,
                                .mask = mask,
                                .mask_count = 2,
                                .mask_stride = sizeof *mask};
    const wick_region ball = {
        .size = sizeof ball, .kind = WICK_REGION_SPHERE, .radius = 9, .x = 30, .y = 64, .z = 30};
    edits.paint(engine, buffer, world, &ball, &weather, &error);

    edits.flush(engine, world, buffer, 0, NULL, &error);

    const wick_box plot = {0, 60, 0, 63, 70, 63};
    edits.queue_copy(engine, clipboard, world, &plot, 0, 0, &edit, &error);

    assert_int_equal(settle(host, world, WICK_EVENT_EDIT_WRITTEN), 2);
    uint32_t copied = 0;
    edits.get_block(engine, clipboard, 30, 65, 32, &copied, &error);
    assert_no_failure(&error);
    assert_int_equal(copied, torch);
    assert_true(block_at(store, 30, 64, 31) == moss || block_at(store, 30, 64, 31) == cobble);
}

static void play_in_arena(const void *pack, size_t length) {
    wick_error error = {0};

    wick_handle map, arena, world;
    stores.unpack(engine, pack, length, NULL, &map, &error);
    stores.relight(engine, map, &error); // once; nothing to do if the pack's light is trusted

    stores.clone_store(engine, map, &arena, &error);
    const wick_world_options options = {.size = sizeof options, .store = arena};
    worlds.create_world(engine, &options, &world, &error);
    worlds.load_chunk(engine, world, 0, 0, 0, 0, &error); // lit already

    stores.set_block(engine, arena, 8, 64, 8, torch, &error); // or flush an edit to the world
    worlds.tick(engine, world, NULL, NULL, &error);           // then poll_events, as for any world

    assert_int_equal(block_at(arena, 8, 64, 8), torch);
    assert_int_equal(block_at(map, 8, 64, 8), stone);

    stores.reset_store(engine, arena, map, &error); // the next round

    assert_no_failure(&error);
    assert_int_equal(block_at(arena, 8, 64, 8), stone);
}

static void an_arena_from_a_template(void **state) {
    (void)state;
    const wick_handle store = empty_store(0);
    assert_ok(CALL(host, stores.set_block, store, 8, 64, 8, stone));
    const byte_buffer pack = pack_of(host, store, WICK_PACK_FAST);
    play_in_arena(pack.bytes, pack.length);
    free(pack.bytes);
}

static void tick_a_server(void (*apply)(wick_handle world, const wick_event *event)) {
    wick_error error = {0};

    const wick_tick limits = {.size = sizeof limits, .nanoseconds = 5000000};
    worlds.tick_worlds(engine, &limits, NULL, &error);

    wick_handle world;
    wick_event events[64];
    uint32_t named, count;
    while (worlds.worlds_with_events(engine, &world, 1, &named, &error) == WICK_OK && named > 0 &&
           worlds.poll_events(engine, world, events, 64, sizeof *events, &count, &error) == WICK_OK)
        for (uint32_t i = 0; i < count; i++)
            apply(world, &events[i]);

    assert_no_failure(&error);
}

static int chunks_lit;

static void count_lit(wick_handle world, const wick_event *event) {
    (void)world;
    chunks_lit += event->kind == WICK_EVENT_CHUNK_LIT;
}

static void a_tick_of_many_worlds(void **state) {
    (void)state;
    for (int i = 0; i < 3; i++)
        assert_ok(CALL(host, worlds.load_chunk, world_of(host, empty_store(0)), 0, 0, 0, 0));
    for (int tick = 0; tick < 100; tick++)
        tick_a_server(count_lit);
    assert_int_equal(chunks_lit, 3);
}

static void swap_in_steps(wick_loader *loader, const char *path) {
    wick_error error = {0};

    // On any thread, while the server runs:
    wick_standby standby;
    wick_swap_prepare(loader, path, &standby, &error);

    // Between two ticks, with no other call on the engine:
    wick_swap_commit(loader, &standby, &error);

    // On any thread, whether or not that worked:
    wick_swap_retire(&standby);

    assert_no_failure(&error);
}

static void a_swap_in_steps(void **state) {
    (void)state;
    const wick_handle store = empty_store(0);
    swap_in_steps(&host->loader, required_env("WICK_MODULE"));
    assert_ptr_not_equal(host->loader.engine, engine);
    assert_ok(CALL(host, stores.destroy_store, store));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(an_edit_and_its_undo, open_engine, close_engine),
        cmocka_unit_test_setup_teardown(a_turned_paste_and_a_brush, open_engine, close_engine),
        cmocka_unit_test_setup_teardown(an_arena_from_a_template, open_engine, close_engine),
        cmocka_unit_test_setup_teardown(a_tick_of_many_worlds, open_engine, close_engine),
        cmocka_unit_test_setup_teardown(a_swap_in_steps, open_engine, close_engine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
