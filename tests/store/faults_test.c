// Refused memory and bad calls: an error comes back, nothing is lost, and the next call works.

#include "store/fixture.h"

typedef struct trial {
    test_host *host;
    wick_handle template, arena, world, unpacked;
    byte_buffer pack;
} trial;

enum { STEPS = 15 };

static wick_status poll_all(const trial *run, wick_error *error) {
    wick_event events[5];
    uint32_t count;
    wick_status status;
    do
        status = run->host->worlds.poll_events(run->host->loader.engine, run->world, events, 5,
                                               sizeof *events, &count, error);
    while (status == WICK_OK && count > 0);
    return status;
}

static wick_status take_step(trial *run, int step) {
    test_host *host = run->host;
    wick_error error;
    const wick_world_options live = {.size = sizeof live, .store = run->arena};
    switch (step) {
    case 0:
        return CALL(host, stores.compact, run->template);
    case 1:
        return CALL(host, stores.clone_store, run->template, &run->arena);
    case 2:
        return CALL(host, worlds.create_world, &live, &run->world);
    case 3:
        return CALL(host, worlds.load_chunk, run->world, 0, 0, 0, 0);
    case 4:
        return CALL(host, stores.set_block, run->arena, 20, 1, 1, TOY_LAMP);
    case 5:
        return CALL(host, stores.reset_store, run->arena, run->template);
    case 6:
        return CALL(host, stores.set_block, run->arena, 9, 9, 9, TOY_LAMP);
    case 7:
        return CALL(host, stores.set_payload, run->arena, 9, 9, 9, "oil", 3);
    case 8:
        return CALL(host, worlds.tick, run->world, NULL, NULL);
    case 9:
        return poll_all(run, &error);
    case 10:
        return CALL(host, stores.relight, run->arena);
    case 11:
        return CALL(host, worlds.unload_chunk, run->world, 0, 0, NULL);
    case 12:
        return CALL(host, stores.pack, run->arena, WICK_PACK_DEFAULT, discard_bytes, NULL);
    case 13:
        return host_try_swap(host, &error);
    default:
        return CALL(host, stores.unpack, run->pack.bytes, run->pack.length, NULL, &run->unpacked);
    }
}

// Each step is tried with its first allocation refused, then its second, until it gets through.
static uint64_t play(bool faulty, bool lasting) {
    test_host *host = host_open((host_options){0});
    trial run = {.host = host, .template = store_of_everything(host, NULL)};
    run.pack = pack_of(host, run.template, WICK_PACK_SMALL);
    long long refused = 0;
    for (int step = 0; step < STEPS; step++) {
        wick_status status = WICK_NO_MEMORY;
        for (long long nth = 1; status != WICK_OK; nth++) {
            require(status == WICK_NO_MEMORY || status == WICK_HOST_FAILED,
                    "step %d gave status %d", step, status);
            fail_allocation(faulty ? nth : 0, lasting);
            status = take_step(&run, step);
            const long long refusals = faults.injected;
            refused += refusals;
            stop_faults();
            require(status == WICK_OK || refusals > 0, "step %d is stuck with status %d", step,
                    status);
        }
    }
    assert_int_equal(refused > 100, faulty);
    assert_int_equal(digest_of(host, run.unpacked), digest_of(host, run.template));
    const uint64_t digest =
        digest_of(host, run.arena) + store_info_of(host, run.arena).trusted_chunks;
    free(run.pack.bytes);
    host_close(host);
    return digest;
}

static void every_allocation_may_fail(void **state) {
    (void)state;
    const uint64_t expected = play(false, false);
    assert_int_equal(play(true, false), expected);
    assert_int_equal(play(true, true), expected);
}

static wick_status call_back(void *context, uint32_t cell, const void *data, uint32_t length) {
    (void)cell, (void)data, (void)length;
    const trial *run = context;
    test_host *host = run->host;
    assert_refused(CALL(host, stores.set_block, run->template, 0, 0, 0, 1), WICK_BUSY,
                   "called back");
    return WICK_SYSTEM;
}

static void bad_calls_are_named_and_change_nothing(void **state) {
    (void)state;
    test_host *host = host_open((host_options){0});
    wick_handle store = store_of_everything(host, NULL), other = store_of_everything(host, NULL),
                made;
    const uint64_t before = digest_of(host, store);
    const uint8_t cells[WICK_SECTION_CELLS] = {[9] = 1};
    const wick_view past = {
        .size = sizeof past, .bits = 8, .data = cells, .palette = cells, .palette_count = 1};
    const wick_store_options low = {.size = sizeof low, .height = 8};
    const wick_world_options again = {.size = sizeof again, .store = store};
    trial run = {.host = host, .template = store};
    assert_refused(CALL(host, stores.create_store, &low, &made), WICK_INVALID, "height is 8");
    assert_refused(CALL(host, stores.set_block, store, 32, 0, 0, 1), WICK_INVALID,
                   "chunk 2, 0 lies outside");
    assert_refused(CALL(host, stores.set_block, store, 0, 16, 0, 1), WICK_INVALID,
                   "y is -16 to 15");
    assert_refused(CALL(host, stores.set_section, store, 0, 0, 0, &past), WICK_BAD_VIEW, "palette");
    assert_refused(CALL(host, stores.set_payload, store, 0, 0, 0, "", UINT32_MAX), WICK_LIMIT,
                   "limit");
    assert_refused(CALL(host, stores.trust_light, store, -1, 1), WICK_INVALID,
                   "no block light in section -2");
    assert_refused(CALL(host, stores.unpin_chunk, store, 0, 0), WICK_INVALID, "not pinned");
    assert_refused(CALL(host, stores.reset_store, store, other), WICK_INVALID, "family");
    assert_refused(CALL(host, stores.pack, store, 0, refuse_bytes, NULL), WICK_HOST_FAILED,
                   "writing the pack");
    assert_refused(CALL(host, stores.list_payloads, store, 0, 0, 0, call_back, &run),
                   WICK_HOST_FAILED, "payload");
    const wick_handle world = world_of(host, store);
    assert_ok(CALL(host, worlds.load_chunk, world, 0, 0, 0, 0));
    assert_refused(CALL(host, worlds.create_world, &again, &made), WICK_LIMIT,
                   "has a world already");
    assert_refused(CALL(host, worlds.exclude_chunk, world, 1, 0), WICK_INVALID,
                   "cannot be excluded");
    assert_refused(CALL(host, stores.remove_chunk, store, 0, 0), WICK_BUSY, "is loaded");
    assert_refused(CALL(host, stores.destroy_store, store), WICK_BUSY, "has a world");
    assert_int_equal(digest_of(host, store), before);
    assert_ok(CALL(host, stores.destroy_store, other));
    assert_refused(CALL(host, stores.compact, other), WICK_STALE_HANDLE, "store");
    host_close(host);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_allocation_may_fail),
        cmocka_unit_test(bad_calls_are_named_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
