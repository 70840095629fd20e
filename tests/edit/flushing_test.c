// How edits are written: budgets, order, missing chunks, events and threads.

#include <pthread.h>

#include "edit/fixture.h"

#define ONE_CELL(x, y, z) ((wick_box){x, y, z, x, y, z})
#define FLOOR ((wick_box){LOW, 3, LOW, HIGH, 3, HIGH})

static void tick(test_world *w, uint64_t units) {
    world_tick(w, units);
    world_poll_all(w);
}

static void a_flush_keeps_to_its_units(void **state) {
    test_world *w = *state;
    const wick_handle edit = flush_fill(w, FLOOR, TOY_ORE, 0);
    assert_int_equal(model_get(&w->blocks, LOW, 3, LOW), TOY_AIR);
    for (uint32_t done = 1; done <= CHUNKS; done++) {
        assert_int_equal(info_of(w, edit).phase, WICK_PHASE_WRITING);
        tick(w, 1);
        assert_int_equal(info_of(w, edit).chunks_done, done);
        assert_int_equal(TALLY(w, WICK_EVENT_EDIT_PROGRESS).last.value, done);
    }
    assert_int_equal(info_of(w, edit).phase, WICK_PHASE_WRITTEN);
    assert_int_equal(TALLY(w, WICK_EVENT_EDIT_WRITTEN).last.subject, edit);
}

static _Atomic uint64_t fake_time;

static uint64_t read_fake_time(void *context) {
    (void)context;
    return fake_time;
}

static void take_a_millisecond(callback at) {
    fake_time += at == AT_ACQUIRE ? 1000000 : 0;
}

// Light has half of the time, and each thread may have one chunk in hand when the rest runs out.
static void a_flush_keeps_to_its_time(void **state) {
    (void)state;
    for (uint32_t workers = 0; workers < 2; workers++) {
        test_world *w = open_editable((host_options){.workers = workers, .now = read_fake_time});
        w->supplier.flags = WICK_SUPPLIER_CONCURRENT | WICK_SUPPLIER_CONCURRENT_WRITES;
        world_update_supplier(w);
        world_settle(w);
        faults.hook = take_a_millisecond;
        const wick_handle edit = flush_fill(w, FLOOR, TOY_ORE, 0);
        const wick_tick limits = {.size = sizeof limits, .nanoseconds = 4000000};
        assert_ok(WORLD_CALL(w, worlds.tick, &limits, NULL));
        assert_in_range(info_of(w, edit).chunks_done, 2, 2 + 2 * workers);
        world_settle(w);
        assert_int_equal(TALLY(w, WICK_EVENT_EDIT_PROGRESS).count, CHUNKS);
        faults.hook = NULL;
        world_close(w);
    }
}

// Even in a chunk that the large edit has not reached, whose share of it is written first.
static void a_small_edit_does_not_wait(void **state) {
    test_world *w = *state;
    const wick_handle large = flush_fill(w, FLOOR, TOY_ORE, 0);
    const wick_handle small = flush_fill(w, ONE_CELL(HIGH, 3, HIGH), TOY_GLASS, 0);
    for (int i = 0; i < 4; i++)
        tick(w, 1);
    assert_int_equal(info_of(w, small).phase, WICK_PHASE_WRITTEN);
    assert_int_equal(info_of(w, large).chunks_done, 3);
    world_settle(w);
    assert_int_equal(model_get(&w->blocks, HIGH, 3, HIGH), TOY_GLASS);
}

static void a_sync_follows_what_it_overlaps(void **state) {
    test_world *w = *state;
    const wick_handle large = flush_fill(w, FLOOR, TOY_ORE, 0);
    assert_ok(EDITS(w, sync, flush_fill(w, ONE_CELL(0, 3, 0), TOY_GLASS, 0)));
    assert_int_equal(model_get(&w->blocks, 0, 3, 0), TOY_GLASS);
    assert_int_equal(model_get(&w->blocks, 1, 3, 0), TOY_ORE);
    assert_int_equal(info_of(w, large).chunks_done, 1);
}

static void the_cheaper_write_is_chosen(void **state) {
    test_world *w = *state;
    assert_ok(EDITS(w, sync, flush_fill(w, (wick_box){0, 0, 0, 3, 3, 3}, TOY_ORE, 0)));
    assert_true(faults.calls[AT_WRITE_CELLS] == 1 && faults.calls[AT_WRITE_SECTION] == 0);
    assert_ok(EDITS(w, sync, flush_fill(w, (wick_box){0, 0, 0, 15, 20, 15}, TOY_GLASS, 0)));
    assert_true(faults.calls[AT_WRITE_CELLS] == 1 && faults.calls[AT_WRITE_SECTION] == 2);
    // What is there already is neither written nor lit.
    world_settle(w);
    const wick_light_stats before = world_light_stats(w);
    flush_fill(w, (wick_box){0, 0, 0, 15, 18, 15}, TOY_GLASS, 0);
    world_settle(w);
    assert_int_equal(callback_count(BLOCK_WRITES), 3);
    assert_int_equal(world_light_stats(w).cache_hits, before.cache_hits);
}

// Merging only the cells that differ would leave the host an array and a palette of what is gone.
static void a_filled_section_arrives_as_one_state(void **state) {
    test_world *w = *state;
    for (int32_t x = 0; x < 16; x += 2)
        set_directly(w, x, -3, 5, TOY_ORE, 0);
    for (w->blocks.view_seed = 0; w->blocks.view_seed < 8; w->blocks.view_seed++) {
        const wick_handle edit = flush_fill(w, (wick_box){0, -16, 0, 15, -1, 15}, TOY_ORE, 0);
        w->uniform_writes = 0;
        assert_ok(EDITS(w, sync, edit));
        assert_int_equal(w->uniform_writes, 1);
        assert_ok(EDITS(w, undo, edit, 0));
        assert_ok(EDITS(w, sync, edit));
        assert_true(model_get(&w->blocks, 0, -3, 5) == TOY_ORE &&
                    model_get(&w->blocks, 1, -3, 5) != TOY_ORE);
    }
}

static void an_edit_waits_for_a_chunk(void **state) {
    test_world *w = *state;
    world_unload(w, 0, 0);
    const wick_handle edit = flush_fill(w, FLOOR, TOY_ORE, 0);
    tick(w, 1);
    assert_int_equal(TALLY(w, WICK_EVENT_EDIT_WANTS_CHUNK).count, 1);
    world_unload(w, 1, 1);
    assert_refused(EDITS(w, sync, edit), WICK_NOT_READY, "chunk 0, 0 is not loaded");
    world_settle(w);
    assert_true(TALLY(w, WICK_EVENT_EDIT_WANTS_CHUNK).last.x == 1 &&
                info_of(w, edit).chunks_waiting == 2);
    assert_int_equal(world_tick(w, 0).waiting, 2);
    assert_int_equal(TALLY(w, WICK_EVENT_EDIT_WRITTEN).count, 0);
    world_load_all(w);
    assert_ok(EDITS(w, sync, edit));
    assert_true(model_get(&w->blocks, 0, 3, 0) == TOY_ORE &&
                model_get(&w->blocks, HIGH, 3, HIGH) == TOY_ORE);
}

static void check_failure(test_world *w, const wick_event *event) {
    if (event->kind == WICK_EVENT_EDIT_FAILED)
        assert_string_equal(event->data, w->context);
}

static void an_edit_fails_at_a_missing_chunk(void **state) {
    test_world *w = *state;
    w->listen = check_failure;
    w->context = (char[]){"chunk 1, 1 is not loaded"};
    world_unload(w, 1, 1);
    const wick_handle edit = flush_fill(w, FLOOR, TOY_ORE, WICK_EDIT_FAIL_IF_UNLOADED);
    assert_refused(EDITS(w, sync, edit), WICK_ABSENT, "chunk 1, 1 is not loaded");
    assert_int_equal(info_of(w, edit).chunks_done, 0);

    // Midway, and reported after a swap.
    world_load(w, 1, 1, 0);
    assert_ok(EDITS(w, redo, edit, WICK_EDIT_FAIL_IF_UNLOADED));
    tick(w, 1);
    world_unload(w, 1, 1);
    world_tick(w, 0);
    host_swap(w->host);
    assert_refused(EDITS(w, sync, edit), WICK_ABSENT, "chunk 1, 1 is not loaded");
    world_settle(w);
    assert_true(TALLY(w, WICK_EVENT_EDIT_FAILED).count == 2 &&
                TALLY(w, WICK_EVENT_EDIT_WRITTEN).count == 0);
    assert_int_equal(info_of(w, edit).chunks_done, CHUNKS - 1);

    // An edit that is waiting for a chunk fails once the chunk is excluded.
    w->context = (char[]){"chunk 1, 1 is excluded"};
    assert_ok(EDITS(w, redo, edit, 0));
    world_settle(w);
    assert_ok(WORLD_CALL(w, worlds.exclude_chunk, 1, 1));
    world_settle(w);
    assert_int_equal(info_of(w, edit).phase, WICK_PHASE_FAILED);
    assert_int_equal(TALLY(w, WICK_EVENT_EDIT_FAILED).last.value, WICK_ABSENT);
}

static void what_the_host_cannot_take_is_named(void **state) {
    test_world *w = *state;
    wick_handle contents, edit;
    assert_ok(EDITS(w, create_buffer, NULL, &contents));
    assert_ok(EDITS(w, set_block, contents, 0, 0, 0, TOY_ORE));
    assert_ok(EDITS(w, fill_biome, contents, &ONE_CELL(20, 0, 0), 1));
    w->supplier.read_biomes = NULL;
    assert_refused(WORLD_CALL(w, worlds.set_supplier, &w->supplier), WICK_INVALID,
                   "both read_biomes");
    w->supplier.write_biomes = NULL;
    w->supplier.most_bits = 3;
    assert_refused(WORLD_CALL(w, worlds.set_supplier, &w->supplier), WICK_INVALID, "4 to 3 bits");
    w->supplier.most_bits = WICK_NO_PALETTE;
    w->supplier.direct_bits = 4;
    world_update_supplier(w);
    assert_refused(EDITS(w, sync, flush_buffer(w, contents, 0)), WICK_UNSUPPORTED, "write_biomes");
    assert_refused(EDITS(w, sync, flush_fill(w, FLOOR, 16, 0)), WICK_LIMIT,
                   "chunk -1, -1, section 0: state 16 does not fit the 4 bits");
    assert_ok(EDITS(w, set_block, contents, 1, 40, 2, TOY_ORE));
    assert_refused(EDITS(w, flush, w->handle, contents, 0, &edit), WICK_INVALID,
                   "1, 40, 2 lies outside the world");
    assert_refused(EDITS(w, flush, w->handle, contents, WICK_EDIT_FORCE, &edit), WICK_UNSUPPORTED,
                   "flags 0x4");
    world_settle(w);
    assert_int_equal(callback_count(BLOCK_WRITES), 0);
}

// The events are taken one at a time, so the host has only the light that came before.
static void light_is_exact_when_an_edit_is_lit(void **state) {
    (void)state;
    for (uint32_t workers = 0; workers < 3; workers++) {
        test_world *w = open_editable((host_options){.workers = workers});
        world_settle(w);
        flush_fill(w, (wick_box){-9, 20, -9, 20, 21, 9}, workers ? TOY_LAMP : TOY_STONE, 0);
        while (!TALLY(w, WICK_EVENT_EDIT_LIT).count)
            if (world_poll(w, 1) == 0)
                world_tick(w, 1);
        assert_int_equal(TALLY(w, WICK_EVENT_EDIT_WRITTEN).count, 1);
        world_check_light(w);
        world_close(w);
    }
}

static void a_released_edit_is_written_and_freed(void **state) {
    test_world *w = *state;
    const wick_handle contents = make_buffer(w, WICK_TRACK_AUTO);
    long long held = 0;
    for (uint32_t round = 0; round < 6; round++) {
        const uint32_t block = round % 2 ? TOY_ORE : TOY_STONE;
        assert_ok(EDITS(w, fill, contents, &FLOOR, block));
        wick_handle edit = 0;
        assert_ok(EDITS(w, flush, w->handle, contents, 0, round % 3 ? &edit : NULL));
        if (edit) {
            assert_ok(EDITS(w, release_edit, edit));
            assert_refused(EDITS(w, cancel, edit), WICK_STALE_HANDLE, "living edit");
        }
        world_settle(w);
        world_poll_all(w);
        assert_int_equal(model_get(&w->blocks, HIGH, 3, HIGH), block);
        assert_int_equal(TALLY(w, WICK_EVENT_EDIT_LIT).last.subject, edit);
        assert_true(round < 2 || w->host->live_bytes == held);
        held = w->host->live_bytes;
    }
}

static void a_world_takes_its_edits_with_it(void **state) {
    test_world *w = *state;
    const wick_handle edit = flush_fill(w, FLOOR, TOY_ORE, 0);
    tick(w, 1);
    assert_ok(WORLD_CALL(w, worlds.destroy_world));
    assert_refused(EDITS(w, undo, edit, 0), WICK_STALE_HANDLE, "living edit");
}

enum { PLUGINS = 3, ROUNDS = 60 };

typedef struct plugin {
    test_world *w;
    wick_handle shared;
    int32_t y;
    atomic_bool done;
    int failures;
} plugin;

// Each has a layer of its own, which it paints, undoes and cancels, and last of all makes glass.
static void *run_plugin(void *context) {
    plugin *p = context;
    test_world *w = p->w;
    wick_error error;
    wick_edit_info info = {.size = sizeof info};
    const wick_box layer = {LOW, p->y, LOW, HIGH, p->y, HIGH};
    for (int round = ROUNDS; round >= 0; round--) {
        wick_handle contents = 0, edit = 0;
        p->failures += EDITS(w, create_buffer, NULL, &contents) ||
                       EDITS(w, fill, contents, &layer, TOY_GLASS + (uint32_t)round % 4) ||
                       EDITS(w, set_block, p->shared, round % 32, p->y + 16, round / 32, TOY_ORE) ||
                       EDITS(w, flush, w->handle, p->shared, 0, NULL) ||
                       EDITS(w, flush, w->handle, contents, 0, &edit) ||
                       EDITS(w, destroy_buffer, contents) || EDITS(w, edit_info, edit, &info);
        sched_yield();
        p->failures += (round % 3 == 1 && EDITS(w, undo, edit, 0)) ||
                       (round % 5 == 1 && EDITS(w, cancel, edit)) || EDITS(w, release_edit, edit);
    }
    p->done = true;
    return NULL;
}

static void plugins_flush_while_the_world_ticks(void **state) {
    (void)state;
    test_world *w = open_editable((host_options){.workers = 2});
    w->supplier.flags = WICK_SUPPLIER_CONCURRENT | WICK_SUPPLIER_CONCURRENT_WRITES;
    world_update_supplier(w);
    const wick_handle shared = make_buffer(w, WICK_TRACK_AUTO);
    plugin plugins[PLUGINS];
    pthread_t threads[PLUGINS];
    for (int i = 0; i < PLUGINS; i++) {
        plugins[i] = (plugin){.w = w, .shared = shared, .y = i};
        assert_int_equal(pthread_create(&threads[i], NULL, run_plugin, &plugins[i]), 0);
    }
    for (int i = 0; i < PLUGINS; i++) {
        while (!plugins[i].done)
            tick(w, 40);
        pthread_join(threads[i], NULL);
        assert_int_equal(plugins[i].failures, 0);
    }
    world_settle(w);
    const wick_box layers = {LOW, 0, LOW, HIGH, PLUGINS - 1, HIGH};
    EACH_CELL(layers) {
        assert_int_equal(model_get(&w->blocks, x, y, z), TOY_GLASS);
    }
    for (int i = 0; i < PLUGINS * ROUNDS; i++)
        assert_int_equal(model_get(&w->blocks, i % ROUNDS % 32, 16 + i / ROUNDS, i % ROUNDS / 32),
                         TOY_ORE);
    world_check_light(w);
    world_close(w);
}

// One state goes into packed words: the host's into the edit's, and then a fill's into the host's.
static void merge_with_one_state(test_world *w, uint32_t states, prng *rng) {
    const wick_box section = {0, 0, 0, 15, 15, 15};
    block_array *expected = array_new();
    assert_ok(EDITS(w, sync, flush_fill(w, section, TOY_STONE, 0)));
    *expected = *world_contents(w);
    const wick_handle contents = make_buffer(w, WICK_TRACK_BITMAP);
    uint32_t set = 0;
    EACH_CELL(section) {
        if (y % 4 == 0 || (y % 4 != 1 && rng_chance(rng, 50)))
            continue;
        const uint32_t state = TOY_FIRST_PLAIN + set++ % states;
        assert_ok(EDITS(w, set_block, contents, x, y, z, state));
        array_set(expected, cell_at(x, y, z), state, 0);
    }
    assert_ok(EDITS(w, sync, flush_buffer(w, contents, 0)));
    assert_same_arrays(world_contents(w), expected);
    const wick_box part = {rng_below(rng, 8), 2, rng_below(rng, 8), 15, 15, 14};
    assert_ok(EDITS(w, sync, flush_fill(w, part, TOY_ORE, 0)));
    array_fill(expected, part, TOY_ORE);
    assert_same_arrays(world_contents(w), expected);
    free(expected);
}

static void merges_are_exact_at_every_width(void **state) {
    (void)state;
    static const uint32_t palettes[] = {2, 15, 16, 20, 31, 32, 40, 64, 100, 128, 200, 255, 256};
    prng rng = {1};
    for (int baseline = 0; baseline < 2; baseline++) {
        test_world *w = open_editable((host_options){.baseline_cpu = baseline});
        for (size_t i = 0; i < 4 * COUNT_OF(palettes); i++) {
            w->blocks.view_seed = rng_next(&rng);
            merge_with_one_state(w, palettes[i / 4], &rng);
        }
        world_close(w);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_WORLD(a_flush_keeps_to_its_units),
        cmocka_unit_test(a_flush_keeps_to_its_time),
        WITH_WORLD(a_small_edit_does_not_wait),
        WITH_WORLD(a_sync_follows_what_it_overlaps),
        WITH_WORLD(the_cheaper_write_is_chosen),
        WITH_WORLD(a_filled_section_arrives_as_one_state),
        cmocka_unit_test(merges_are_exact_at_every_width),
        WITH_WORLD(an_edit_waits_for_a_chunk),
        WITH_WORLD(an_edit_fails_at_a_missing_chunk),
        WITH_WORLD(what_the_host_cannot_take_is_named),
        cmocka_unit_test(light_is_exact_when_an_edit_is_lit),
        WITH_WORLD(a_released_edit_is_written_and_freed),
        WITH_WORLD(a_world_takes_its_edits_with_it),
        cmocka_unit_test(plugins_flush_while_the_world_ticks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
