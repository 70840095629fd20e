// The loader's private copy, as a host gets it under a strict C standard.

#undef _GNU_SOURCE
#include <fcntl.h>
#include <unistd.h>

#include "support/check.h"

static int descriptor_flags = -1;

static ssize_t watch_write(int file, const void *bytes, size_t length) {
    descriptor_flags = fcntl(file, F_GETFD);
    return write(file, bytes, length);
}

#define write(file, bytes, length) watch_write(file, bytes, length)
#include <wick/library.h>

static void the_copy_is_closed_on_exec(void **state) {
    (void)state;
    void *library = NULL;
    wick_core_api core;
    assert_ok(wick_library_open(getenv("WICK_MODULE"), &library, &core, &error));
    dlclose(library);
    assert_int_equal(descriptor_flags, FD_CLOEXEC);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_copy_is_closed_on_exec)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
