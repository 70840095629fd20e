// Replacing the engine under a live world.

#include "support/process.h"
#include "support/world.h"

// A world with some of everything pending: events, work in flight, notices, a dynamic light.
static test_world *open_busy_world(uint32_t workers) {
    test_world *w = world_open(4, 2, 16, (host_options){.light_only = true, .workers = workers});
    for (int i = 0; i < 7; i++)
        world_load(w, i % 4, i / 4, 0);
    world_tick(w, 2);
    wick_handle dynamic;
    assert_ok(WORLD_CALL(w, light.add_light, 2, 9, 2, 9, &dynamic));
    w->blocks.dynamic_light[model_index(&w->blocks, 2, 9, 2)] = 9;
    world_set(w, 47, 9, 15, TOY_LAMP);
    world_tick(w, 1);
    world_set(w, 20, 12, 3, TOY_STONE);
    return w;
}

static void finish(test_world *w) {
    world_load_all(w);
    world_settle(w);
    world_check_light(w);
    world_close(w);
}

static void assert_version(test_world *w, bool other) {
    wick_engine_info info = {.size = sizeof info};
    assert_ok(CALL(w->host, loader.core.engine_info, &info));
    assert_int_equal(strcmp(info.version, "other") == 0, other);
}

// Writes over the file in place, as `cp` does, with the first `percent` of a module.
static void install(const char *variable, const char *path, size_t percent) {
    unsigned char *bytes = NULL;
    size_t length = 0;
    assert_ok(wick_library_read(required_env(variable), &bytes, &length, &error));
    FILE *file = fopen(path, "wb");
    require(file, "cannot write %s", path);
    assert_int_equal(fwrite(bytes, length * percent / 100, 1, file), 1);
    assert_int_equal(fclose(file), 0);
    free(bytes);
}

static void a_new_build_may_be_installed_at_the_same_path(void **state) {
    (void)state;
    char path[] = "wick-swap-XXXXXX";
    close(mkstemp(path));
    test_world *w = open_busy_world(2);
    for (int i = 0; i < 4; i++) {
        install(i % 2 ? "WICK_MODULE" : "WICK_OTHER_BUILD", path, 100);
        world_tick(w, 1);
        assert_ok(wick_swap(&w->host->loader, path, &error));
        assert_version(w, i % 2 == 0);
    }
    install("WICK_OTHER_BUILD", path, 20);
    assert_refused(wick_swap(&w->host->loader, path, &error), WICK_DAMAGED, "cut short");
    unlink(path);
    assert_refused(wick_swap(&w->host->loader, path, &error), WICK_SYSTEM, NO_SUCH_FILE);
    assert_refused(wick_swap(&w->host->loader, required_env("WICK_OTHER_MAJOR"), &error),
                   WICK_UNSUPPORTED, "major");
    assert_version(w, false);
    finish(w);
}

static wick_status import_state(test_world *w, byte_buffer state, wick_error *error) {
    wick_engine *engine;
    const wick_status status = host_import(w->host, state, &engine, error);
    w->host->loader.core.destroy_engine(engine, NULL);
    return status;
}

static void a_damaged_state_is_refused(void **unused) {
    (void)unused;
    test_world *w = open_busy_world(0);
    const byte_buffer state = host_export(w->host);
    for (uint64_t i = 0; i < state.length; i++) {
        state.bytes[i] ^= 1U << i % 8;
        assert_int_equal(import_state(w, state, NULL), WICK_DAMAGED);
        state.bytes[i] ^= 1U << i % 8;
        assert_int_equal(import_state(w, (byte_buffer){state.bytes, i}, NULL), WICK_DAMAGED);
    }
    assert_ok(import_state(w, state, &error));

    unsigned char *name = memmem(state.bytes, state.length, WICK_LIGHT_API, strlen(WICK_LIGHT_API));
    require(name, "the state has no part for light");
    name[5] = 'n';
    fix_checksum(state);
    assert_refused(import_state(w, state, &error), WICK_UNSUPPORTED, "part wick.night/1");
    name[5] = 'l';
    name[strlen(WICK_LIGHT_API)] = 200;
    fix_checksum(state);
    assert_refused(import_state(w, state, &error), WICK_UNSUPPORTED, "version 200");
    state.bytes[8] = 2;
    fix_checksum(state);
    assert_refused(import_state(w, state, &error), WICK_UNSUPPORTED, "format 2");
    free(state.bytes);
    finish(w);
}

// It must neither crash the module nor leak.
static void a_damaged_state_with_a_right_checksum_is_harmless(void **unused) {
    (void)unused;
    test_world *w = open_busy_world(0);
    world_poll_all(w);
    const byte_buffer state = host_export(w->host);
    uint64_t refusals = 0;
    for (uint64_t i = 0; i + 8 < state.length; i++) {
        state.bytes[i] ^= 0x81;
        fix_checksum(state);
        refusals += import_state(w, state, NULL) != WICK_OK;
        state.bytes[i] ^= 0x81;
    }
    assert_in_range(refusals, 100, state.length - 100);
    free(state.bytes);
    finish(w);
}

// The state that a swapped engine exports is the state that it was given.
static void a_swap_loses_nothing_that_it_saves(void **unused) {
    (void)unused;
    test_world *w = open_busy_world(0);
    const byte_buffer before = host_export(w->host);
    assert_ok(wick_swap(&w->host->loader, required_env("WICK_OTHER_BUILD"), &error));
    assert_same_bytes(before, host_export(w->host));
    free(before.bytes);
    finish(w);
}

// Under Wine a swap is slow, and on musl each keeps a copy of the module.
#ifdef __GLIBC__
enum { SWAPS = 1000 };
#else
enum { SWAPS = 30 };
#endif

static void many_swaps_leak_nothing(void **state) {
    (void)state;
    const int earlier = count_module_copies(), swaps = seed_factor() < 1 ? 30 : SWAPS;
    test_world *w = open_busy_world(2);
    world_load_all(w);
    long long found[2][4];
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < (round ? swaps : 2); i++) {
            world_set(w, 5, 9, 5, i % 2 ? TOY_AIR : TOY_TORCH);
            world_tick(w, 2);
            assert_ok(wick_swap(&w->host->loader,
                                required_env(i % 2 ? "WICK_MODULE" : "WICK_OTHER_BUILD"), &error));
        }
        world_settle(w);
        host_swap(w->host);
        found[round][0] = w->host->live_bytes;
        found[round][1] = count_module_copies() - earlier;
        found[round][2] = count_open_files();
        // A joined thread may stay listed for a moment.
        for (int tries = 0; round && tries < 1000 && count_threads() > found[0][3]; tries++)
            usleep(1000);
        found[round][3] = count_threads();
    }
    assert_int_equal(found[0][1], UNLOADS_LIBRARIES ? 1 : 4);
    found[0][1] += UNLOADS_LIBRARIES ? 0 : swaps + 1;
    for (int i = 0; i < 4; i++)
        assert_in_range(found[1][i], 0, found[0][i]);
    finish(w);
    assert_true(!UNLOADS_LIBRARIES || count_module_copies() == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_build_may_be_installed_at_the_same_path),
        cmocka_unit_test(a_damaged_state_is_refused),
        cmocka_unit_test(a_damaged_state_with_a_right_checksum_is_harmless),
        cmocka_unit_test(a_swap_loses_nothing_that_it_saves),
        cmocka_unit_test(many_swaps_leak_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
