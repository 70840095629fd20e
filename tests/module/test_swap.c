// Replacing the engine under a live world.

#include <dirent.h>
#include <xxhash.h>

#include "support/check.h"
#include "support/gathered.h"
#include "support/live_host.h"

// A world with something of everything pending: events, work in flight, notices and a lamp.
static live_rig *busy_rig(uint32_t workers) {
    live_rig *t = live_rig_open(4, 2, 16, (rig_options){.workers = workers});
    for (int i = 0; i < 7; i++)
        live_load(&t->host, i % 4, i / 4, 0);
    live_tick(&t->host, 2);
    wick_handle lamp;
    assert_ok(t->r.light.add_light(ON_WORLD(t), 2, 9, 2, 9, &lamp, &error));
    t->host.blocks.extra[model_index(&t->host.blocks, 2, 9, 2)] = 9;
    live_set(&t->host, 47, 9, 15, TOY_LAMP);
    live_tick(&t->host, 1);
    live_set(&t->host, 20, 12, 3, TOY_STONE);
    return t;
}

static void finish(live_rig *t) {
    live_load_all(&t->host);
    live_settle(&t->host);
    live_check(&t->host);
    live_rig_close(t);
}

static void assert_version(live_rig *t, bool other) {
    wick_engine_info info = {.size = sizeof info};
    assert_ok(t->r.wick.core.engine_info(t->r.wick.engine, &info, &error));
    assert_int_equal(strcmp(info.version, "other") == 0, other);
}

// Writes over the file in place, as `cp` does, with the first `percent` of a module.
static void install(const char *variable, const char *path, size_t percent) {
    unsigned char *bytes = NULL;
    size_t length = 0;
    assert_ok(wick_library_read(rig_path(variable), &bytes, &length, &error));
    FILE *file = fopen(path, "wb");
    require(file, "cannot write %s", path);
    assert_int_equal(fwrite(bytes, length * percent / 100, 1, file), 1);
    assert_int_equal(fclose(file), 0);
    free(bytes);
}

static void a_new_build_may_be_installed_at_the_same_path(void **state) {
    (void)state;
    char path[] = "/tmp/wick-swap-XXXXXX";
    close(mkstemp(path));
    live_rig *t = busy_rig(2);
    for (int i = 0; i < 4; i++) {
        install(i % 2 ? "WICK_MODULE" : "WICK_OTHER_BUILD", path, 100);
        live_tick(&t->host, 1);
        assert_ok(wick_swap(&t->r.wick, path, &error));
        assert_version(t, i % 2 == 0);
    }
    install("WICK_OTHER_BUILD", path, 20);
    assert_refused(wick_swap(&t->r.wick, path, &error), WICK_DAMAGED, "cut short");
    unlink(path);
    assert_refused(wick_swap(&t->r.wick, path, &error), WICK_SYSTEM, "No such file");
    assert_refused(wick_swap(&t->r.wick, rig_path("WICK_OTHER_MAJOR"), &error), WICK_UNSUPPORTED,
                   "major");
    assert_version(t, false);
    finish(t);
}

static gathered export_state(live_rig *t) {
    gathered state = {0};
    assert_ok(t->r.wick.core.export_engine(t->r.wick.engine, gather_bytes, &state, &error));
    require(state.bytes && state.length > 8, "nothing was exported");
    return state;
}

static wick_status import_state(live_rig *t, gathered state, wick_error *error) {
    wick_engine *engine = NULL;
    const wick_status status =
        t->r.wick.core.import_engine(&t->r.wick.options, state.bytes, state.length, &engine, error);
    t->r.wick.core.destroy_engine(engine, NULL);
    return status;
}

static void reseal(gathered state) {
    const uint64_t checksum = XXH3_64bits(state.bytes, state.length - 8);
    memcpy(state.bytes + state.length - 8, &checksum, 8);
}

static void a_damaged_state_is_refused(void **unused) {
    (void)unused;
    live_rig *t = busy_rig(0);
    const gathered state = export_state(t);
    for (uint64_t i = 0; i < state.length; i++) {
        state.bytes[i] ^= 1U << i % 8;
        assert_int_equal(import_state(t, state, NULL), WICK_DAMAGED);
        state.bytes[i] ^= 1U << i % 8;
        assert_int_equal(import_state(t, (gathered){state.bytes, i}, NULL), WICK_DAMAGED);
    }
    assert_ok(import_state(t, state, &error));

    unsigned char *name = memmem(state.bytes, state.length, WICK_LIGHT_API, strlen(WICK_LIGHT_API));
    require(name, "the state has no part for light");
    name[5] = 'n';
    reseal(state);
    assert_refused(import_state(t, state, &error), WICK_UNSUPPORTED, "part wick.night/1");
    name[5] = 'l';
    name[strlen(WICK_LIGHT_API)] = 200;
    reseal(state);
    assert_refused(import_state(t, state, &error), WICK_UNSUPPORTED, "version 200");
    state.bytes[8] = 2;
    reseal(state);
    assert_refused(import_state(t, state, &error), WICK_UNSUPPORTED, "format 2");
    free(state.bytes);
    finish(t);
}

// Past the checksum too, nonsense must neither crash the module nor leak.
static void a_resealed_state_is_read_with_care(void **unused) {
    (void)unused;
    live_rig *t = busy_rig(0);
    live_poll_all(&t->host);
    const gathered state = export_state(t);
    uint64_t refusals = 0;
    for (uint64_t i = 0; i + 8 < state.length; i++) {
        state.bytes[i] ^= 0x81;
        reseal(state);
        refusals += import_state(t, state, NULL) != WICK_OK;
        state.bytes[i] ^= 0x81;
    }
    assert_in_range(refusals, 100, state.length - 100);
    free(state.bytes);
    finish(t);
}

// The state that a swapped engine exports is the state that it was given.
static void a_swap_loses_nothing_that_it_saves(void **unused) {
    (void)unused;
    live_rig *t = busy_rig(0);
    const gathered before = export_state(t);
    assert_ok(wick_swap(&t->r.wick, rig_path("WICK_OTHER_BUILD"), &error));
    const gathered after = export_state(t);
    assert_int_equal(after.length, before.length);
    assert_memory_equal(after.bytes, before.bytes, before.length);
    free(before.bytes);
    free(after.bytes);
    finish(t);
}

static int count_entries(const char *path) {
    DIR *folder = opendir(path);
    require(folder, "cannot list %s", path);
    int count = 0;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

static int count_module_mappings(void) {
    FILE *maps = fopen("/proc/self/maps", "r");
    require(maps, "cannot read the mappings");
    int count = 0;
    for (char line[4400]; fgets(line, sizeof line, maps);)
        count += strstr(line, "/wick-") && strstr(line, ".so");
    fclose(maps);
    return count;
}

static void a_thousand_swaps_leak_nothing(void **state) {
    (void)state;
    live_rig *t = busy_rig(2);
    live_load_all(&t->host);
    long long found[2][4];
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < (round ? 1000 : 2); i++) {
            live_set(&t->host, 5, 9, 5, i % 2 ? TOY_AIR : TOY_TORCH);
            live_tick(&t->host, 2);
            assert_ok(wick_swap(&t->r.wick, rig_path(i % 2 ? "WICK_MODULE" : "WICK_OTHER_BUILD"),
                                &error));
        }
        live_settle(&t->host);
        assert_ok(wick_swap(&t->r.wick, rig_path("WICK_MODULE"), &error));
        found[round][0] = t->r.book.bytes;
        found[round][1] = count_module_mappings();
        found[round][2] = count_entries("/proc/self/fd");
        // A joined thread may stay listed for a moment.
        for (int tries = 0; round && tries < 1000 && count_entries("/proc/self/task") > found[0][3];
             tries++)
            usleep(1000);
        found[round][3] = count_entries("/proc/self/task");
    }
    assert_true(found[0][1] > 0);
    for (int i = 0; i < 4; i++)
        assert_in_range(found[1][i], 0, found[0][i]);
    finish(t);
    assert_int_equal(count_module_mappings(), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_build_may_be_installed_at_the_same_path),
        cmocka_unit_test(a_damaged_state_is_refused),
        cmocka_unit_test(a_resealed_state_is_read_with_care),
        cmocka_unit_test(a_swap_loses_nothing_that_it_saves),
        cmocka_unit_test(a_thousand_swaps_leak_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
