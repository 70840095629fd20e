// How wick-host finds its module, what it lends it, and what it says of a wrong one.

#include <sys/stat.h>

#include "commands/lit_world.h"
#include "commands/run_host.h"
#include "session/arena.h"
#include "session/module_location.h"
#include "support/check.h"
#include "support/file.h"

static int enter_world(void **state) {
    if (enter_scratch(state) != 0)
        return -1;
    store_lit_world("w/region", (wick_chunk_pos){0, 0}, 3, 3, NULL);
    return 0;
}

#define world_test(test) cmocka_unit_test_setup_teardown(test, enter_world, leave_scratch)

static void copy_file(const char *from, const char *to, size_t divisor) {
    mc_buffer contents = {0};
    mc_error why;
    assert_done(file_read_all(from, SIZE_MAX, &contents, &why), &why);
    write_file(to, contents.bytes, contents.size / divisor);
    assert_int_equal(chmod(to, 0700), 0);
    mc_buffer_free(&contents);
}

static void what_is_no_module_is_named(void **state) {
    (void)state;
    assert_bad_input(RUN_HOST("verify", "w", "--module", "missing.so"), "missing.so: No such file");
    assert_bad_input(RUN_HOST("verify", "w", "--module", "w"), "w: not a file");
    assert_bad_input(RUN_HOST("verify", "w", "--module", "w/region/r.0.0.mca"),
                     "not a shared library");
    copy_file(required_env("WICK_MODULE"), "half.so", 2);
    assert_bad_input(RUN_HOST("verify", "w", "--module", "half.so"),
                     "half.so: the file is cut short");
    assert_bad_input(RUN_HOST("verify", "w", "--module", required_env("WICK_OTHER_LIBRARY")),
                     "does not export wick_entry");
}

static void a_module_that_fails_is_reported(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"major", "does not serve ABI major 1"},
        {"engine", "cannot load the module: no engine today"},
        {"table", "wick.light/1: the module has no such table"},
        {"calls", "wick.light/1 is incomplete"},
        {"light", "module warning: ring \\x07\nwick-host: the module failed: no light today"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        setenv("WRONG_MODULE_FAILS", cases[i][0], 1);
        assert_bad_input(RUN_HOST("verify", "w", "--module", required_env("WICK_WRONG_MODULE")),
                         cases[i][1]);
    }
}

static void the_module_is_found_beside_a_moved_program(void **state) {
    (void)state;
    if (strncmp(MODULE_WHEN_INSTALLED, "../../", 6) == 0) {
        print_message("this build installs outside its prefix\n");
        skip();
    }
    const char *const arguments[] = {"verify", "w", "--json", NULL};
    copy_file(required_env("WICK_HOST"), "bin/wick-host", 1);
    assert_mentions(run_program("bin/wick-host", arguments)->err, "found no module at");
    static const char *const places[] = {MODULE_WHEN_INSTALLED, MODULE_IN_BUILD_TREE};
    for (int i = 0; i < 2; i++) {
        char path[PATH_MAX];
        assert_true(path_format(path, NULL, "bin/%s", places[i]));
        copy_file(required_env("WICK_MODULE"), path, 1);
        const host_run *run = run_program("bin/wick-host", arguments);
        assert_mentions(text_in(json_object_get(run->json, "engine"), "module"), path);
    }
}

static void options_reach_the_engine_and_its_memory_is_reported(void **state) {
    (void)state;
    const host_run *run = RUN_HOST("verify", "w", "--json", "--threads=3", "--kept-bytes=2M");
    const json_t *engine = json_object_get(run->json, "engine");
    assert_int_equal(number_in(engine, "workers"), 3);
    assert_int_equal(number_in(engine, "kept_bytes"), 2 << 20);
    const json_t *memory = json_object_get(engine, "arena");
    assert_in_range(number_in(memory, "live_bytes"), 1, number_in(memory, "peak_bytes"));

    run = RUN_HOST("verify", "w", "--json", "--threads=0", "--kept-bytes=0");
    engine = json_object_get(run->json, "engine");
    assert_int_equal(number_in(engine, "workers"), 0);
    assert_int_equal(number_in(engine, "kept_bytes"), 0);
    assert_mentions(RUN_HOST("verify", "w")->out, " arena: ");
}

static void arenas_keep_separate_accounts(void **state) {
    (void)state;
    arena first, second;
    mc_error why;
    assert_done(arena_open(&first, &why) && arena_open(&second, &why), &why);
    void *small = arena_allocate(&first, 24, 64);
    void *large = arena_allocate(&first, 1 << 20, 1);
    assert_true(small && large && (uintptr_t)small % 64 == 0);
    arena_statistics held = arena_measure(&first);
    arena_deallocate(&first, large, 1 << 20, 1);
    arena_statistics after = arena_measure(&first);
    assert_int_equal(after.allocations, 2);
    assert_int_equal(after.live_bytes, 24);
    assert_int_equal(after.peak_bytes, (1 << 20) + 24);
    if (strcmp(held.allocator, "jemalloc") == 0) {
        assert_int_equal(held.allocated_bytes, (1 << 20) + 64);
        assert_int_equal(after.allocated_bytes, 64);
    }
    assert_int_equal(arena_measure(&second).allocated_bytes, 0);
    arena_deallocate(&first, small, 24, 64);
    arena_close(&first);
    arena_close(&second);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(what_is_no_module_is_named),
        world_test(a_module_that_fails_is_reported),
        world_test(the_module_is_found_beside_a_moved_program),
        world_test(options_reach_the_engine_and_its_memory_is_reported),
        cmocka_unit_test(arenas_keep_separate_accounts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
