// What a swap does within its pause, counted in allocations and bytes.

#include "support/world.h"

typedef struct pause_work {
    long allocations, frees;
    long long grown_bytes; // held by both engines after the commit, beyond what they held before it
} pause_work;

static pause_work commit_work(test_host *host) {
    wick_standby standby;
    assert_ok(wick_swap_prepare(&host->loader, required_env("WICK_MODULE"), &standby, &error));
    const pause_work before = {faults.calls[AT_ALLOCATE], faults.calls[AT_DEALLOCATE],
                               host->live_bytes};
    const long others = callback_count(~(ONLY(AT_ALLOCATE) | ONLY(AT_DEALLOCATE)));
    assert_ok(wick_swap_commit(&host->loader, &standby, &error));
    const pause_work work = {faults.calls[AT_ALLOCATE] - before.allocations,
                             faults.calls[AT_DEALLOCATE] - before.frees,
                             host->live_bytes - before.grown_bytes};
    assert_int_equal(callback_count(~(ONLY(AT_ALLOCATE) | ONLY(AT_DEALLOCATE))), others);
    assert_int_equal(wick_swap_retire(&standby), WICK_OK);
    return work;
}

static void assert_small(pause_work work, long most_calls, long long most_bytes) {
    require(work.allocations <= most_calls && work.frees <= most_calls &&
                work.grown_bytes <= most_bytes,
            "the commit made %ld allocations and %ld frees, and took %lld bytes", work.allocations,
            work.frees, work.grown_bytes);
}

// Beside what the bulk data would take: a page of handles, and a section's scratch.
enum { FEW_CALLS = 60, FEW_BYTES = 400000 };

static test_world *open_lamps(int side) {
    test_world *w = world_open(side, side, 32, (host_options){0});
    for (int32_t i = 0; i < side * side; i++)
        w->blocks.cells[model_index(&w->blocks, i % side * 16 + i % 13, 15, i / side * 16 + 3)] =
            TOY_LAMP;
    world_load_all(w);
    return w;
}

static void the_records_of_chunks_are_allocated_ahead(void **state) {
    (void)state;
    test_world *w = open_lamps(20);
    world_settle(w);
    assert_small(commit_work(w->host), FEW_CALLS, FEW_BYTES);
    world_set(w, 35, 20, 35, TOY_LAMP);
    world_settle(w);
    assert_int_equal(world_level(w, WICK_BLOCK_LIGHT, 35, 21, 35), 14);
    world_close(w);
}

static void the_entries_for_light_that_is_not_lent_are_allocated_ahead(void **state) {
    (void)state;
    test_world *w = open_lamps(12);
    w->supplier.view_light = NULL;
    world_update_supplier(w);
    world_settle(w);
    assert_small(commit_work(w->host), FEW_CALLS, FEW_BYTES);
    assert_int_equal(world_level(w, WICK_BLOCK_LIGHT, 0, 16, 3), 14);
    world_close(w);
}

static void light_that_waits_to_be_polled_is_not_copied(void **state) {
    (void)state;
    enum { SIDE = 6 };
    test_world *w = open_lamps(SIDE);
    assert_int_equal(world_tick(w, 0).pending, 0);
    // One entry for each chunk, and none of its three sections of light.
    assert_small(commit_work(w->host), FEW_CALLS + SIDE * SIDE, FEW_BYTES);
    world_poll_all(w);
    world_check_light(w);
    world_close(w);
}

static void set_noise(test_host *host, wick_handle store, int32_t x, prng *rng) {
    uint32_t states[WICK_SECTION_CELLS];
    for (uint32_t i = 0; i < WICK_SECTION_CELLS; i++)
        states[i] = rng_below(rng, 3) ? TOY_STONE : TOY_AIR;
    const wick_view view = {.size = sizeof view, .bits = 32, .data = states};
    assert_ok(CALL(host, stores.set_section, store, x, 0, 0, &view));
}

static void a_store_is_neither_compressed_nor_copied(void **state) {
    (void)state;
    test_host *host = host_open((host_options){0});
    const wick_handle store = store_of(host, (wick_store_options){.height = 16});
    prng rng = {1};
    for (int32_t x = 0; x < 500; x++)
        set_noise(host, store, x, &rng);
    const wick_store_info before = store_info_of(host, store);
    assert_small(commit_work(host), FEW_CALLS, FEW_BYTES);
    wick_store_info after = store_info_of(host, store);
    assert_memory_equal(&after, &before, sizeof before);
    assert_ok(host_try_swap_by(host, SWAP_BY_EXPORT, &error));
    after = store_info_of(host, store);
    assert_memory_equal(&after, &before, sizeof before);
    host_close(host);
}

static void an_edit_and_its_undo_are_not_copied(void **state) {
    (void)state;
    enum { SIDE = 12 };
    test_world *w = open_lamps(SIDE);
    wick_handle buffer, edit;
    assert_ok(CALL(w->host, edits.create_buffer, NULL, &buffer));
    assert_ok(CALL(w->host, edits.fill, buffer,
                   &(wick_box){0, 3, 0, SIDE * 16 - 1, 20, SIDE * 16 - 1}, TOY_GLASS));
    assert_ok(WORLD_CALL(w, edits.flush, buffer, 0, &edit));
    world_settle(w);
    assert_small(commit_work(w->host), FEW_CALLS, FEW_BYTES);
    assert_ok(CALL(w->host, edits.undo, edit, 0));
    world_settle(w);
    assert_int_equal(w->blocks.cells[model_index(&w->blocks, 0, 15, 3)], TOY_LAMP);
    assert_int_equal(w->blocks.cells[model_index(&w->blocks, 99, 5, 99)], TOY_STONE);
    world_close(w);
}

static uint64_t lights_computed(test_host *host, wick_handle plane) {
    wick_plane_info info = {.size = sizeof info};
    assert_ok(CALL(host, planes.plane_info, plane, &info));
    return info.lights_computed;
}

static uint32_t poll_plane(test_host *host, wick_handle plane) {
    uint32_t total = 0;
    wick_event event;
    for (uint32_t count = 1; count > 0; total += count)
        assert_ok(CALL(host, planes.poll_events, plane, &event, 1, sizeof event, &count));
    return total;
}

static void a_plane_keeps_its_canvases(void **state) {
    (void)state;
    enum { LIGHTS = 1000 };
    test_host *host = host_open((host_options){0});
    wick_handle plane, light;
    assert_ok(CALL(host, planes.create_plane, NULL, &plane));
    for (int32_t i = 0; i < LIGHTS; i++)
        assert_ok(CALL(host, planes.add_light, plane,
                       SIZED(wick_plane_light_options, .x = i % 40 * 4, .y = i / 40 * 7,
                             .radius = 1, .colour = 0xFF),
                       &light));
    assert_int_equal(poll_plane(host, plane), LIGHTS);
    assert_small(commit_work(host), FEW_CALLS, FEW_BYTES);
    // A canvas that is painted again gives no event, and still tells whether an edit changes it.
    assert_ok(host_try_swap_by(host, SWAP_BY_EXPORT, &error));
    assert_ok(CALL(host, planes.set_object, plane, 5, 7, 1));
    assert_ok(CALL(host, planes.set_object, plane, 5, 7, 0));
    wick_plane_canvas canvas = {.size = sizeof canvas};
    assert_ok(CALL(host, planes.light_canvas, light, &canvas));
    assert_int_equal(canvas.pixels[4 * 4 + 2], 0xFF);
    assert_int_equal(poll_plane(host, plane), 0);
    assert_int_equal(lights_computed(host, plane), LIGHTS + 1);
    host_close(host);
}

// Memory from one allocator must never be given back to another.
static void nothing_is_passed_between_different_allocators(void **state) {
    (void)state;
    test_host *first = host_open((host_options){0}), *second = host_open((host_options){0});
    const wick_handle store = store_of(first, (wick_store_options){.height = 16});
    assert_ok(CALL(first, stores.set_block, store, 1, 2, 3, TOY_LAMP));
    wick_loader *heir = &second->loader;
    wick_engine *engine = NULL;
    assert_ok(heir->core.take_over(&heir->options, &first->loader.core, first->loader.engine,
                                   &engine, &error));
    host_close(first);
    assert_ok(heir->core.destroy_engine(heir->engine, &error));
    heir->engine = engine;
    uint32_t found;
    assert_ok(CALL(second, stores.get_block, store, 1, 2, 3, &found));
    assert_int_equal(found, TOY_LAMP);
    host_close(second);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_records_of_chunks_are_allocated_ahead),
        cmocka_unit_test(the_entries_for_light_that_is_not_lent_are_allocated_ahead),
        cmocka_unit_test(light_that_waits_to_be_polled_is_not_copied),
        cmocka_unit_test(a_store_is_neither_compressed_nor_copied),
        cmocka_unit_test(an_edit_and_its_undo_are_not_copied),
        cmocka_unit_test(a_plane_keeps_its_canvases),
        cmocka_unit_test(nothing_is_passed_between_different_allocators),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
