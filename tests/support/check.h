// cmocka, and assertions about statuses.

#ifndef TESTS_SUPPORT_CHECK_H
#define TESTS_SUPPORT_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include <wick/base.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// cmocka leaves a failed test by longjmp but does not say so; abort tells the analyser.
#define require(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fail_msg(__VA_ARGS__);                                                                 \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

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

// calloc that never returns NULL.
static inline void *must_allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        abort();
    return memory;
}

#endif
