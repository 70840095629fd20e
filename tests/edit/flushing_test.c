// How edits land: budgets, order, missing chunks, events and threads.

#include <pthread.h>

#include "edit/editor.h"

#define ONE_CELL(x, y, z) ((wick_box){x, y, z, x, y, z})
#define FLOOR ((wick_box){LOW, 3, LOW, HIGH, 3, HIGH})

static int open_editor(void **state) {
    editor *e = *state = editor_open((rig_options){0});
    live_settle(&e->host);
    return 0;
}

static int close_editor(void **state) {
    editor_close(*state);
    return 0;
}

static void tick(editor *e, uint64_t units) {
    live_tick(&e->host, units);
    live_poll_all(&e->host);
}

static void a_flush_keeps_to_its_units(void **state) {
    editor *e = *state;
    const wick_handle edit = flush_fill(e, FLOOR, TOY_ORE, 0);
    assert_int_equal(editor_state(e, LOW, 3, LOW), TOY_AIR);
    for (uint32_t done = 1; done <= CHUNKS; done++) {
        assert_int_equal(info_of(e, edit).phase, WICK_PHASE_WRITING);
        tick(e, 1);
        assert_int_equal(info_of(e, edit).chunks_done, done);
        assert_int_equal(LAST(e, WICK_EVENT_EDIT_PROGRESS).value, done);
    }
    assert_int_equal(info_of(e, edit).phase, WICK_PHASE_WRITTEN);
    assert_int_equal(LAST(e, WICK_EVENT_EDIT_WRITTEN).subject, edit);
}

static _Atomic uint64_t fake_time;

static uint64_t read_fake_time(void *context) {
    (void)context;
    return fake_time;
}

static void take_a_millisecond(editor *e) {
    (void)e;
    fake_time += 1000000;
}

// Light has half of the time, and each thread may have one chunk in hand when the rest runs out.
static void a_flush_keeps_to_its_time(void **state) {
    (void)state;
    for (uint32_t workers = 0; workers < 2; workers++) {
        editor *e = editor_open((rig_options){.workers = workers, .now = read_fake_time});
        e->supplier.flags = WICK_SUPPLIER_CONCURRENT | WICK_SUPPLIER_CONCURRENT_WRITES;
        editor_resupply(e);
        live_settle(&e->host);
        e->on_acquire = take_a_millisecond;
        const wick_handle edit = flush_fill(e, FLOOR, TOY_ORE, 0);
        const wick_tick limits = {.size = sizeof limits, .nanoseconds = 4000000};
        assert_ok(WORLDS(e, tick, &limits, NULL));
        assert_in_range(info_of(e, edit).chunks_done, 2, 2 + 2 * workers);
        live_settle(&e->host);
        assert_int_equal(TOLD(e, WICK_EVENT_EDIT_PROGRESS), CHUNKS);
        editor_close(e);
    }
}

// Nor does one that lies where the large one has yet to come: it brings that chunk forward.
static void a_small_edit_does_not_wait(void **state) {
    editor *e = *state;
    const wick_handle large = flush_fill(e, FLOOR, TOY_ORE, 0);
    const wick_handle small = flush_fill(e, ONE_CELL(HIGH, 3, HIGH), TOY_GLASS, 0);
    for (int i = 0; i < 4; i++)
        tick(e, 1);
    assert_int_equal(info_of(e, small).phase, WICK_PHASE_WRITTEN);
    assert_int_equal(info_of(e, large).chunks_done, 3);
    live_settle(&e->host);
    assert_int_equal(editor_state(e, HIGH, 3, HIGH), TOY_GLASS);
}

static void a_sync_follows_what_it_overlaps(void **state) {
    editor *e = *state;
    const wick_handle large = flush_fill(e, FLOOR, TOY_ORE, 0);
    assert_ok(EDITS(e, sync, flush_fill(e, ONE_CELL(0, 3, 0), TOY_GLASS, 0)));
    assert_int_equal(editor_state(e, 0, 3, 0), TOY_GLASS);
    assert_int_equal(editor_state(e, 1, 3, 0), TOY_ORE);
    assert_int_equal(info_of(e, large).chunks_done, 1);
}

static void the_cheaper_write_is_chosen(void **state) {
    editor *e = *state;
    assert_ok(EDITS(e, sync, flush_fill(e, (wick_box){0, 0, 0, 3, 3, 3}, TOY_ORE, 0)));
    assert_true(e->cell_writes == 1 && e->section_writes == 0);
    assert_ok(EDITS(e, sync, flush_fill(e, (wick_box){0, 0, 0, 15, 20, 15}, TOY_GLASS, 0)));
    assert_true(e->cell_writes == 1 && e->section_writes == 2);
    // What is there already is neither written nor lit.
    live_settle(&e->host);
    const wick_light_stats before = live_stats(&e->host);
    flush_fill(e, (wick_box){0, 0, 0, 15, 18, 15}, TOY_GLASS, 0);
    live_settle(&e->host);
    assert_int_equal(e->cell_writes + e->section_writes, 3);
    assert_int_equal(live_stats(&e->host).cache_hits, before.cache_hits);
}

// Merging only the cells that differ would leave the host an array and a palette of what is gone.
static void a_filled_section_arrives_as_one_state(void **state) {
    editor *e = *state;
    for (int32_t x = 0; x < 16; x += 2)
        editor_set(e, x, -3, 5, TOY_ORE, 0);
    for (e->view_seed = 0; e->view_seed < 8; e->view_seed++) {
        const wick_handle edit = flush_fill(e, (wick_box){0, -16, 0, 15, -1, 15}, TOY_ORE, 0);
        e->uniform_writes = 0;
        assert_ok(EDITS(e, sync, edit));
        assert_int_equal(e->uniform_writes, 1);
        assert_ok(EDITS(e, undo, edit, 0));
        assert_ok(EDITS(e, sync, edit));
        assert_true(editor_state(e, 0, -3, 5) == TOY_ORE && editor_state(e, 1, -3, 5) != TOY_ORE);
    }
}

static void an_edit_waits_for_a_chunk(void **state) {
    editor *e = *state;
    live_unload(&e->host, 0, 0);
    const wick_handle edit = flush_fill(e, FLOOR, TOY_ORE, 0);
    tick(e, 1);
    assert_int_equal(TOLD(e, WICK_EVENT_EDIT_WANTS_CHUNK), 1);
    live_unload(&e->host, 1, 1);
    assert_refused(EDITS(e, sync, edit), WICK_NOT_READY, "chunk 0, 0 is not loaded");
    live_settle(&e->host);
    assert_true(LAST(e, WICK_EVENT_EDIT_WANTS_CHUNK).x == 1 &&
                info_of(e, edit).chunks_waiting == 2);
    assert_int_equal(live_tick(&e->host, 0).waiting, 2);
    assert_int_equal(TOLD(e, WICK_EVENT_EDIT_WRITTEN), 0);
    live_load_all(&e->host);
    assert_ok(EDITS(e, sync, edit));
    assert_true(editor_state(e, 0, 3, 0) == TOY_ORE && editor_state(e, HIGH, 3, HIGH) == TOY_ORE);
}

static void check_failure(editor *e, const wick_event *event) {
    if (event->kind == WICK_EVENT_EDIT_FAILED)
        assert_string_equal(event->data, e->context);
}

static void an_edit_fails_at_a_missing_chunk(void **state) {
    editor *e = *state;
    e->listen = check_failure;
    e->context = (char[]){"chunk 1, 1 is not loaded"};
    live_unload(&e->host, 1, 1);
    const wick_handle edit = flush_fill(e, FLOOR, TOY_ORE, WICK_EDIT_FAIL_IF_UNLOADED);
    assert_refused(EDITS(e, sync, edit), WICK_ABSENT, "chunk 1, 1 is not loaded");
    assert_int_equal(info_of(e, edit).chunks_done, 0);

    // Midway, and told after a swap.
    live_load(&e->host, 1, 1, 0);
    assert_ok(EDITS(e, redo, edit, WICK_EDIT_FAIL_IF_UNLOADED));
    tick(e, 1);
    live_unload(&e->host, 1, 1);
    live_tick(&e->host, 0);
    editor_swap(e);
    assert_refused(EDITS(e, sync, edit), WICK_ABSENT, "chunk 1, 1 is not loaded");
    live_settle(&e->host);
    assert_true(TOLD(e, WICK_EVENT_EDIT_FAILED) == 2 && TOLD(e, WICK_EVENT_EDIT_WRITTEN) == 0);
    assert_int_equal(info_of(e, edit).chunks_done, CHUNKS - 1);

    // One that would wait fails once the chunk is known never to come.
    e->context = (char[]){"chunk 1, 1 is excluded"};
    assert_ok(EDITS(e, redo, edit, 0));
    live_settle(&e->host);
    assert_ok(WORLDS(e, exclude_chunk, 1, 1));
    live_settle(&e->host);
    assert_int_equal(info_of(e, edit).phase, WICK_PHASE_FAILED);
    assert_int_equal(LAST(e, WICK_EVENT_EDIT_FAILED).value, WICK_ABSENT);
}

static void what_the_host_cannot_take_is_named(void **state) {
    editor *e = *state;
    wick_handle contents, edit;
    assert_ok(EDITS(e, create_buffer, NULL, &contents));
    assert_ok(EDITS(e, set_block, contents, 0, 0, 0, TOY_ORE));
    assert_ok(EDITS(e, fill_biome, contents, &ONE_CELL(20, 0, 0), 1));
    e->supplier.read_biomes = NULL;
    assert_refused(WORLDS(e, set_supplier, &e->supplier), WICK_INVALID, "both read_biomes");
    e->supplier.write_biomes = NULL;
    e->supplier.most_bits = 3;
    assert_refused(WORLDS(e, set_supplier, &e->supplier), WICK_INVALID, "4 to 3 bits");
    e->supplier.most_bits = WICK_NO_PALETTE;
    e->supplier.direct_bits = 4;
    editor_resupply(e);
    assert_refused(EDITS(e, sync, flush_buffer(e, contents, 0)), WICK_UNSUPPORTED, "write_biomes");
    assert_refused(EDITS(e, sync, flush_fill(e, FLOOR, 16, 0)), WICK_LIMIT,
                   "chunk -1, -1, section 0: state 16 does not fit the 4 bits");
    assert_ok(EDITS(e, set_block, contents, 1, 40, 2, TOY_ORE));
    assert_refused(EDITS(e, flush, e->host.world, contents, 0, &edit), WICK_INVALID,
                   "1, 40, 2 lies outside the world");
    assert_refused(EDITS(e, flush, e->host.world, contents, WICK_EDIT_FORCE, &edit),
                   WICK_UNSUPPORTED, "flags 0x4");
    live_settle(&e->host);
    assert_int_equal(e->cell_writes + e->section_writes, 0);
}

// The events are taken one at a time, so the host has only the light that came before.
static void light_is_exact_when_an_edit_is_lit(void **state) {
    (void)state;
    for (uint32_t workers = 0; workers < 3; workers++) {
        editor *e = editor_open((rig_options){.workers = workers});
        live_settle(&e->host);
        flush_fill(e, (wick_box){-9, 20, -9, 20, 21, 9}, workers ? TOY_LAMP : TOY_STONE, 0);
        while (!TOLD(e, WICK_EVENT_EDIT_LIT))
            if (live_poll(&e->host, 1, NULL) == 0)
                live_tick(&e->host, 1);
        assert_int_equal(TOLD(e, WICK_EVENT_EDIT_WRITTEN), 1);
        live_check(&e->host);
        editor_close(e);
    }
}

static void a_released_edit_lands_and_is_freed(void **state) {
    editor *e = *state;
    const wick_handle contents = make_buffer(e, WICK_TRACK_AUTO);
    long long held = 0;
    for (uint32_t round = 0; round < 6; round++) {
        const uint32_t block = round % 2 ? TOY_ORE : TOY_STONE;
        assert_ok(EDITS(e, fill, contents, &FLOOR, block));
        wick_handle edit = 0;
        assert_ok(EDITS(e, flush, e->host.world, contents, 0, round % 3 ? &edit : NULL));
        if (edit) {
            assert_ok(EDITS(e, release_edit, edit));
            assert_refused(EDITS(e, cancel, edit), WICK_STALE_HANDLE, "living edit");
        }
        live_settle(&e->host);
        live_poll_all(&e->host);
        assert_int_equal(editor_state(e, HIGH, 3, HIGH), block);
        assert_int_equal(LAST(e, WICK_EVENT_EDIT_LIT).subject, edit);
        assert_true(round < 2 || e->r.book.bytes == held);
        held = e->r.book.bytes;
    }
}

static void a_world_takes_its_edits_with_it(void **state) {
    editor *e = *state;
    const wick_handle edit = flush_fill(e, FLOOR, TOY_ORE, 0);
    tick(e, 1);
    assert_ok(e->host.api.destroy_world(e->r.wick.engine, e->host.world, &error));
    assert_refused(EDITS(e, undo, edit, 0), WICK_STALE_HANDLE, "living edit");
}

enum { PLUGINS = 3, ROUNDS = 60 };

typedef struct plugin {
    editor *e;
    wick_handle shared;
    int32_t y;
    atomic_bool done;
    int failures;
} plugin;

// Each has a layer of its own, which it paints, undoes and cancels, and last of all makes glass.
static void *run_plugin(void *context) {
    plugin *p = context;
    editor *e = p->e;
    wick_error error;
    wick_edit_info info = {.size = sizeof info};
    const wick_box layer = {LOW, p->y, LOW, HIGH, p->y, HIGH};
    for (int round = ROUNDS; round >= 0; round--) {
        wick_handle contents = 0, edit = 0;
        p->failures += EDITS(e, create_buffer, NULL, &contents) ||
                       EDITS(e, fill, contents, &layer, TOY_GLASS + (uint32_t)round % 4) ||
                       EDITS(e, set_block, p->shared, round % 32, p->y + 16, round / 32, TOY_ORE) ||
                       EDITS(e, flush, e->host.world, p->shared, 0, NULL) ||
                       EDITS(e, flush, e->host.world, contents, 0, &edit) ||
                       EDITS(e, destroy_buffer, contents) || EDITS(e, edit_info, edit, &info);
        sched_yield();
        p->failures += (round % 3 == 1 && EDITS(e, undo, edit, 0)) ||
                       (round % 5 == 1 && EDITS(e, cancel, edit)) || EDITS(e, release_edit, edit);
    }
    p->done = true;
    return NULL;
}

static void plugins_flush_while_the_world_ticks(void **state) {
    (void)state;
    editor *e = editor_open((rig_options){.workers = 2});
    e->supplier.flags = WICK_SUPPLIER_CONCURRENT | WICK_SUPPLIER_CONCURRENT_WRITES;
    editor_resupply(e);
    const wick_handle shared = make_buffer(e, WICK_TRACK_AUTO);
    plugin plugins[PLUGINS];
    pthread_t threads[PLUGINS];
    for (int i = 0; i < PLUGINS; i++) {
        plugins[i] = (plugin){.e = e, .shared = shared, .y = i};
        assert_int_equal(pthread_create(&threads[i], NULL, run_plugin, &plugins[i]), 0);
    }
    for (int i = 0; i < PLUGINS; i++) {
        while (!plugins[i].done)
            tick(e, 40);
        pthread_join(threads[i], NULL);
        assert_int_equal(plugins[i].failures, 0);
    }
    live_settle(&e->host);
    const wick_box layers = {LOW, 0, LOW, HIGH, PLUGINS - 1, HIGH};
    EACH_CELL(layers) {
        assert_int_equal(editor_state(e, x, y, z), TOY_GLASS);
    }
    for (int i = 0; i < PLUGINS * ROUNDS; i++)
        assert_int_equal(editor_state(e, i % ROUNDS % 32, 16 + i / ROUNDS, i % ROUNDS / 32),
                         TOY_ORE);
    live_check(&e->host);
    editor_close(e);
}

// One state goes into packed words: the host's into the edit's, and then a fill's into the host's.
static void merge_with_one_state(editor *e, uint32_t states, dice *d) {
    const wick_box section = {0, 0, 0, 15, 15, 15};
    sheet *expected = sheet_make();
    assert_ok(EDITS(e, sync, flush_fill(e, section, TOY_STONE, 0)));
    *expected = *e->world;
    const wick_handle contents = make_buffer(e, WICK_TRACK_BITMAP);
    uint32_t set = 0;
    EACH_CELL(section) {
        if (y % 4 == 0 || (y % 4 != 1 && dice_chance(d, 50)))
            continue;
        const uint32_t state = TOY_FIRST_PLAIN + set++ % states;
        assert_ok(EDITS(e, set_block, contents, x, y, z, state));
        sheet_set(expected, cell_at(x, y, z), state, 0);
    }
    assert_ok(EDITS(e, sync, flush_buffer(e, contents, 0)));
    assert_same_sheets(e->world, expected);
    const wick_box part = {dice_below(d, 8), 2, dice_below(d, 8), 15, 15, 14};
    assert_ok(EDITS(e, sync, flush_fill(e, part, TOY_ORE, 0)));
    sheet_fill(expected, part, TOY_ORE);
    assert_same_sheets(e->world, expected);
    free(expected);
}

static void merges_are_exact_at_every_width(void **state) {
    (void)state;
    static const uint32_t palettes[] = {2, 15, 16, 20, 31, 32, 40, 64, 100, 128, 200, 255, 256};
    dice d = {1};
    for (int baseline = 0; baseline < 2; baseline++) {
        editor *e = editor_open((rig_options){.baseline_cpu = baseline});
        for (size_t i = 0; i < 4 * COUNT_OF(palettes); i++) {
            e->view_seed = dice_next(&d);
            merge_with_one_state(e, palettes[i / 4], &d);
        }
        editor_close(e);
    }
}

#define WITH_EDITOR(test) cmocka_unit_test_setup_teardown(test, open_editor, close_editor)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_EDITOR(a_flush_keeps_to_its_units),
        cmocka_unit_test(a_flush_keeps_to_its_time),
        WITH_EDITOR(a_small_edit_does_not_wait),
        WITH_EDITOR(a_sync_follows_what_it_overlaps),
        WITH_EDITOR(the_cheaper_write_is_chosen),
        WITH_EDITOR(a_filled_section_arrives_as_one_state),
        cmocka_unit_test(merges_are_exact_at_every_width),
        WITH_EDITOR(an_edit_waits_for_a_chunk),
        WITH_EDITOR(an_edit_fails_at_a_missing_chunk),
        WITH_EDITOR(what_the_host_cannot_take_is_named),
        cmocka_unit_test(light_is_exact_when_an_edit_is_lit),
        WITH_EDITOR(a_released_edit_lands_and_is_freed),
        WITH_EDITOR(a_world_takes_its_edits_with_it),
        cmocka_unit_test(plugins_flush_while_the_world_ticks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
