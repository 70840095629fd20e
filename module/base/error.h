// Reporting failures to the host.

#ifndef WICK_BASE_ERROR_H
#define WICK_BASE_ERROR_H

#include <wick/base.h>

// Makes it the one line of UTF-8 that the ABI promises, whatever names it quotes or wherever it was
// cut: each other byte becomes a question mark.
void message_sanitize(char *message);

// Both take a NULL error.
void error_set(wick_error *error, wick_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));
// Puts a subject before the message, such as the chunk that it is about.
void error_prefix(wick_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold));

// A macro, so that compilers and analysers see which status comes back.
#define fail(error, status, ...) (error_set(error, status, __VA_ARGS__), status)
#define fail_memory(error) fail(error, WICK_NO_MEMORY, "out of memory")

// Returns from the caller if `call` fails. Left to guess, compilers take that for the usual case.
#define TRY(call)                                                                                  \
    do {                                                                                           \
        wick_status tried_ = (call);                                                               \
        if (__builtin_expect(tried_ != WICK_OK, 0))                                                \
            return tried_;                                                                         \
    } while (0)

// The same, and puts a subject before the message, as error_prefix does.
#define TRY_PREFIXED(call, error, ...)                                                             \
    do {                                                                                           \
        wick_status tried_ = (call);                                                               \
        if (__builtin_expect(tried_ != WICK_OK, 0)) {                                              \
            error_prefix(error, __VA_ARGS__);                                                      \
            return tried_;                                                                         \
        }                                                                                          \
    } while (0)

// Checks a pointer through which a call gives `what` to the host.
static inline wick_status check_out(const void *out, const char *what, wick_error *error) {
    return out ? WICK_OK : fail(error, WICK_INVALID, "there is nowhere to put %s", what);
}

#endif
