// cmocka with the headers that it needs, and an assertion for calls that fill a problem.

#ifndef TESTS_BENCH_CHECKS_H
#define TESTS_BENCH_CHECKS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#include "minecraft/base/error.h"

// cmocka does not tell the analyser that a failure never returns.
static inline void assert_done(bool done, const mc_error *why) {
    if (done)
        return;
    fail_msg("%s", why->message);
    abort();
}

static inline void assert_mentions(const char *text, const char *part) {
    if (!strstr(text, part))
        fail_msg("\"%s\" does not mention \"%s\"", text, part);
}

// Writes the path of `name` in WICK_DATA, or skips the test if there is no such file.
static inline void find_data(char *path, size_t capacity, const char *name) {
    const char *data = getenv("WICK_DATA");
    assert_in_range(snprintf(path, capacity, "%s/%s", data ? data : "", name), 1, capacity - 1);
    if (data && access(path, R_OK) == 0)
        return;
    print_message("WICK_DATA has no %s\n", name);
    skip();
}

#endif
