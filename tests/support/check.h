// cmocka, assertions about statuses and messages, and what the build tells a test.

#ifndef TESTS_SUPPORT_CHECK_H
#define TESTS_SUPPORT_CHECK_H

#include <limits.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#include <wick/base.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// A pointer to a struct of the ABI, with its size set.
#define SIZED(type, ...) (&(type){.size = sizeof(type), __VA_ARGS__})

// cmocka leaves a failed test by longjmp but does not say so; abort tells the analyser.
#define require(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fail_msg(__VA_ARGS__);                                                                 \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

// cmocka cannot fail a test from another thread, or from within the module.
#define require_in_callback(condition)                                                             \
    ((condition) ? (void)0 : (fprintf(stderr, "in a callback: not %s\n", #condition), abort()))

// Both take a call whose last argument is `&error`, which they declare.
#define assert_ok(call)                                                                            \
    do {                                                                                           \
        wick_error error = {0};                                                                    \
        wick_status got_ = (call);                                                                 \
        require(got_ == WICK_OK, "status %d: %s", got_, error.message);                            \
    } while (0)

#define assert_refused(call, expected, words)                                                      \
    do {                                                                                           \
        wick_error error = {0};                                                                    \
        wick_status got_ = (call);                                                                 \
        require(got_ == (expected) && error.status == got_ && strstr(error.message, words),        \
                "expected status %d with \"%s\", got %d with \"%s\"", expected, words, got_,       \
                error.message);                                                                    \
    } while (0)

// For a call that says whether it worked, and otherwise fills `*why`, an mc_error.
#define assert_done(done, why) require(done, "%s", (why)->message)

static inline void assert_mentions(const char *text, const char *part) {
    require(strstr(text, part), "\"%s\" does not mention \"%s\"", text, part);
}

// The system's words for a missing file or folder.
#ifdef _WIN32
#define NO_SUCH_FILE "not found"
#else
#define NO_SUCH_FILE "No such file"
#endif

// The value of an environment variable that the build sets, such as WICK_MODULE.
static inline const char *required_env(const char *variable) {
    const char *value = getenv(variable);
    require(value, "%s is not set: run this through meson test", variable);
    return value;
}

// The folder of real worlds and tables. Skips the test if there is none.
static inline const char *data_folder(void) {
    const char *folder = required_env("WICK_DATA");
    if (access(folder, F_OK) != 0) {
        print_message("skipped: the folder that WICK_DATA names does not exist\n");
        skip();
    }
    return folder;
}

// The path of `name` in that folder, which lasts until the next call. Skips the test if it is
// absent.
static inline const char *find_data(const char *name) {
    static char path[FILENAME_MAX];
    assert_in_range(snprintf(path, sizeof path, "%s/%s", data_folder(), name), 1, sizeof path - 1);
    if (access(path, R_OK) != 0) {
        print_message("WICK_DATA has no %s\n", name);
        skip();
    }
    return path;
}

// calloc that never returns NULL.
static inline void *must_allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        abort();
    return memory;
}

#endif
