// Copies and replaces that are spread over ticks.

#include <pthread.h>

#include "edit/fixture.h"

static wick_handle queue_copy(test_world *w, wick_handle contents, wick_box box, uint32_t flags) {
    wick_handle edit = 0;
    assert_ok(EDITS(w, queue_copy, contents, w->handle, &box, 0, flags, &edit));
    return edit;
}

// It is a host that keeps only the chunks which the edit asks for, and only until they are read.
static void serve_chunks(test_world *w, const wick_event *event) {
    int8_t *wishes = w->context;
    if (event->kind == WICK_EVENT_EDIT_WANTS_CHUNK || event->kind == WICK_EVENT_EDIT_PROGRESS)
        wishes[chunk_number(event->x, event->z)] = event->kind == WICK_EVENT_EDIT_PROGRESS ? -1 : 1;
    if (event->kind == WICK_EVENT_EDIT_PROGRESS)
        assert_int_equal(*(const uint8_t *)event->data, 0);
}

static void run_with_mishaps(test_world *w, wick_handle edit, prng *rng) {
    int8_t wishes[CHUNKS] = {0};
    w->listen = serve_chunks;
    w->context = wishes;
    while (!info_of(w, edit).lit) {
        inject_fault(rng_chance(rng, 50) ? ONLY(AT_ALLOCATE)
                                         : ONLY(AT_VIEW_BLOCKS) | ONLY(AT_LIST_PAYLOADS),
                     rng_chance(rng, 30) ? rng_between(rng, 1, 12) : 0, false);
        assert_recovers(WORLD_CALL(w, worlds.tick, SIZED(wick_tick, .units = 2), NULL));
        stop_faults();
        world_poll_all(w);
        const int chunk = rng_below(rng, CHUNKS);
        if (wishes[chunk] > 0)
            world_load(w, chunk % 3 - 1, chunk / 3 - 1, 0);
        if (wishes[chunk] < 0)
            world_unload(w, chunk % 3 - 1, chunk / 3 - 1);
        if (rng_chance(rng, 10))
            host_swap(w->host);
    }
    w->listen = NULL;
}

static void queued_reads_agree_with_arrays(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(4); seed++) {
        prng rng = {(uint64_t)seed};
        test_world *w = open_editable((host_options){0});
        randomise_world(w, &rng);
        const wick_handle contents = make_buffer(w, (uint32_t)seed % 3);
        block_array *array = array_new();
        for (int step = 0; step < 8; step++) {
            const wick_box box = random_box(&rng);
            const uint32_t without = (uint32_t)rng_below(&rng, 8),
                           from = (uint32_t)rng_below(&rng, 2);
            wick_handle edit;
            if (step % 2) {
                assert_ok(EDITS(w, queue_copy, contents, w->handle, &box, without, 0, &edit));
                array_paste(array, world_contents(w), box, (int32_t[3]){0}, without);
            } else {
                assert_ok(
                    EDITS(w, queue_replace, contents, w->handle, &box, from, TOY_ORE, 0, &edit));
                array_replace(array, world_contents(w), box, from, TOY_ORE);
            }
            run_with_mishaps(w, edit, &rng);
            assert_int_equal(TALLY(w, WICK_EVENT_EDIT_WRITTEN).last.subject, edit);
            assert_buffer_is(w, contents, array);
        }
        assert_int_equal(callback_count(BLOCK_WRITES), 0);
        free(array);
        world_close(w);
    }
}

static void a_copy_keeps_to_its_units(void **state) {
    test_world *w = *state;
    const wick_handle edit = queue_copy(w, make_buffer(w, WICK_TRACK_AUTO), EVERYWHERE, 0);
    for (uint32_t done = 1; done <= CHUNKS; done++) {
        const long acquires = faults.calls[AT_ACQUIRE];
        world_tick(w, 1);
        assert_int_equal(faults.calls[AT_ACQUIRE] - acquires, 1);
        assert_int_equal(info_of(w, edit).chunks_done, done);
    }
}

static void a_copy_comes_between_the_edits_around_it(void **state) {
    (void)state;
    for (uint32_t workers = 0; workers < 3; workers++) {
        test_world *w = open_editable((host_options){.workers = workers});
        w->supplier.flags = WICK_SUPPLIER_CONCURRENT | WICK_SUPPLIER_CONCURRENT_WRITES;
        world_update_supplier(w);
        const wick_handle contents = make_buffer(w, WICK_TRACK_AUTO);
        const wick_box floor = {LOW, 3, LOW, HIGH, 3, HIGH};
        flush_fill(w, floor, TOY_ORE, 0);
        assert_ok(EDITS(w, queue_copy, contents, w->handle, &floor, WICK_WITHOUT_BIOMES, 0, NULL));
        const wick_handle last = flush_fill(w, floor, TOY_GLASS, 0);
        if (workers == 1)
            assert_ok(EDITS(w, sync, last));
        world_settle(w);
        block_array *expected = array_new();
        array_fill(expected, floor, TOY_ORE);
        assert_buffer_is(w, contents, expected);
        assert_int_equal(model_get(&w->blocks, 0, 3, 0), TOY_GLASS);
        free(expected);
        world_close(w);
    }
}

static void a_read_ends_as_other_edits_do(void **state) {
    test_world *w = *state;
    const wick_handle contents = make_buffer(w, WICK_TRACK_AUTO);
    world_unload(w, 1, 1);
    const wick_handle edit = queue_copy(w, contents, EVERYWHERE, WICK_EDIT_FAIL_IF_UNLOADED);
    assert_refused(EDITS(w, sync, edit), WICK_ABSENT, "chunk 1, 1 is not loaded");
    assert_ok(EDITS(w, redo, edit, 0));
    assert_refused(EDITS(w, sync, edit), WICK_NOT_READY, "chunk 1, 1 is not loaded");
    assert_ok(EDITS(w, cancel, edit));
    assert_refused(EDITS(w, sync, edit), WICK_INVALID, "cancelled after 8 of its 9 chunks");
    assert_refused(EDITS(w, undo, edit, 0), WICK_INVALID, "cannot be undone");
    assert_refused(EDITS(w, save_edit, edit, refuse_bytes, NULL), WICK_INVALID, "cannot be saved");
    world_load_all(w);
    assert_ok(EDITS(w, destroy_buffer, contents));
    for (int swapped = 0; swapped < 2; swapped++) {
        assert_ok(EDITS(w, redo, edit, 0));
        assert_refused(EDITS(w, sync, edit), WICK_STALE_HANDLE, "was destroyed");
        host_swap(w->host);
    }
    const wick_handle whole = make_buffer(w, WICK_TRACK_NONE);
    assert_refused(EDITS(w, sync, queue_copy(w, whole, (wick_box){0}, 0)), WICK_INVALID,
                   "partly set");
    world_settle(w);
    assert_refused(EDITS(w, queue_copy, whole, w->handle, &((wick_box){.max_y = 99}), 0, 0, NULL),
                   WICK_INVALID, "outside");
    assert_refused(EDITS(w, queue_copy, whole, w->handle, NULL, 0, 0, NULL), WICK_INVALID, "NULL");
}

typedef struct plugin {
    test_world *w;
    atomic_bool done;
    int failures;
} plugin;

static void *copy_and_lose_interest(void *context) {
    plugin *p = context;
    wick_error error;
    for (int round = 0; round < 100; round++) {
        wick_handle contents = 0;
        p->failures += EDITS(p->w, create_buffer, NULL, &contents) ||
                       EDITS(p->w, queue_copy, contents, p->w->handle, &EVERYWHERE, 0, 0, NULL);
        sched_yield();
        p->failures += EDITS(p->w, fill, contents, &EVERYWHERE, TOY_ORE) ||
                       EDITS(p->w, destroy_buffer, contents);
    }
    p->done = true;
    return NULL;
}

static void a_buffer_may_be_destroyed_while_a_tick_fills_it(void **state) {
    plugin p = {.w = *state};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, copy_and_lose_interest, &p), 0);
    while (!p.done)
        world_tick(p.w, 4);
    pthread_join(thread, NULL);
    world_settle(p.w);
    assert_int_equal(p.failures, 0);
    assert_int_equal(TALLY(p.w, WICK_EVENT_EDIT_LIT).count, 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queued_reads_agree_with_arrays),
        WITH_WORLD(a_copy_keeps_to_its_units),
        cmocka_unit_test(a_copy_comes_between_the_edits_around_it),
        WITH_WORLD(a_read_ends_as_other_edits_do),
        WITH_WORLD(a_buffer_may_be_destroyed_while_a_tick_fills_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
