// Where the loader puts its private copy on Linux, as a host gets it under a strict C standard.

#undef _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/check.h"

static const char *temporary_folder;
static bool memory_is_full;
static int descriptor_flags;
static bool wrote_to_a_folder;

static ssize_t watch_write(int file, const void *bytes, size_t length) {
    struct stat facts;
    assert_int_equal(fstat(file, &facts), 0);
    descriptor_flags = fcntl(file, F_GETFD);
    wrote_to_a_folder = facts.st_nlink > 0;
    if (memory_is_full && !wrote_to_a_folder) {
        errno = ENOSPC;
        return -1;
    }
    return write(file, bytes, length);
}

static const char *fake_getenv(const char *name) {
    return strcmp(name, "TMPDIR") == 0 ? temporary_folder : NULL;
}

#define write(file, bytes, length) watch_write(file, bytes, length)
#define getenv(name) fake_getenv(name)
#include <wick/library.h>

static void open_and_close(void) {
    void *library = NULL;
    wick_core_api core;
    descriptor_flags = -1;
    assert_ok(wick_library_open(required_env("WICK_MODULE"), &library, &core, &error));
    wick_library_close(library);
    assert_int_equal(descriptor_flags, FD_CLOEXEC);
}

static void memory_comes_first_and_then_each_folder(void **state) {
    (void)state;
    const char *folders[] = {NULL, "/no/such/folder"};
    for (int i = 0; i < 4; i++) {
        memory_is_full = i / 2;
        temporary_folder = folders[i % 2];
        open_and_close();
        assert_int_equal(wrote_to_a_folder, memory_is_full);
    }
}

static void each_place_that_refused_is_named(void **state) {
    (void)state;
    memory_is_full = true;
    temporary_folder = "/no/such/folder";
    unsigned char *bytes = NULL;
    size_t length = 0;
    assert_ok(wick_library_read(required_env("WICK_MODULE"), &bytes, &length, &error));
    void *library = NULL;
    wick_core_api core;
    assert_refused(wick_library_open_bytes(bytes, length, &library, &core, &error), WICK_SYSTEM,
                   "the module's bytes: cannot be loaded from memory (No space left on device), "
                   "nor from /no/such/folder (No such file or directory)");
    free(bytes);
}

// Each gets the same descriptors as the last.
static void copies_that_are_open_together_are_distinct(void **state) {
    (void)state;
    memory_is_full = false;
    void *libraries[5];
    wick_core_api cores[COUNT_OF(libraries)];
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        assert_ok(wick_library_open(required_env("WICK_MODULE"), &libraries[i], &cores[i], &error));
        assert_false(wrote_to_a_folder);
        for (size_t before = 0; before < i; before++)
            assert_true(cores[before].find_table != cores[i].find_table);
    }
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        wick_library_close(libraries[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_comes_first_and_then_each_folder),
        cmocka_unit_test(each_place_that_refused_is_named),
        cmocka_unit_test(copies_that_are_open_together_are_distinct),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
