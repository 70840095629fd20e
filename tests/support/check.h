// cmocka, and assertions about statuses.

#ifndef TESTS_SUPPORT_CHECK_H
#define TESTS_SUPPORT_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

// calloc that never returns NULL.
static inline void *must_allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        abort();
    return memory;
}

#endif
