// upgrade_test FOLDER MODULE: today's loader swaps, in steps, from the state that a release wrote.

#include "frozen/fixtures.h"
#include "frozen/scenes.h"

static const char *folder, *module;
static bytes released_state;

// These two stand in for the released module, which has no handover.

static const void *find_no_table(const char *name) {
    (void)name;
    return NULL;
}

static wick_status export_released_state(wick_engine *engine, wick_write_fn write, void *context,
                                         wick_error *error) {
    (void)engine, (void)error;
    return write(context, released_state.data, released_state.length);
}

static void swap_in_steps(host *h) {
    wick_standby standby;
    assert_ok(wick_swap_prepare(&h->wick, module, &standby, &error));
    assert_ok(wick_swap_commit(&h->wick, &standby, &error));
    assert_int_equal(wick_swap_retire(&standby), WICK_OK);
}

// `*state` is the number of swaps that follow the upgrade, and pass on what that has restored.
static void the_released_state_goes_on(void **state) {
    host *h = host_open(module);
    const bytes memory = fixture_read(folder, "host.bin");
    require(memory.length <= sizeof h->kept, "host.bin has %zu bytes", memory.length);
    memcpy(&h->kept, memory.data, memory.length);
    released_state = fixture_read(folder, "swap.bin");
    state_restore_addresses(h, released_state);
    h->wick.core.find_table = find_no_table;
    h->wick.core.export_engine = export_released_state;
    for (int i = 0; i <= *(int *)*state; i++)
        swap_in_steps(h);
    scenes_finish(h);
    free(memory.data);
    free(released_state.data);
    host_close(h);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: upgrade_test FOLDER MODULE\n");
        return 2;
    }
    folder = argv[1], module = argv[2];
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(the_released_state_goes_on, &(int){0}),
        cmocka_unit_test_prestate(the_released_state_goes_on, &(int){2}),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
