// Errors as values: a function that fails returns false, and says why in an error of the caller's.

#ifndef MC_BASE_ERROR_H
#define MC_BASE_ERROR_H

#include <stdbool.h>

typedef struct mc_error {
    char message[1024]; // one line, lower case first, no full stop
    bool out_of_memory; // and so nothing is known to be wrong with the input
} mc_error;

// All return false, so that a failure is one statement. `why` may be NULL.
bool mc_fail(mc_error *why, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool mc_fail_memory(mc_error *why, const char *message);

// Puts a subject and a colon before the message, such as the file that it is about.
bool mc_error_prefix(mc_error *why, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Replaces `text` wherever it stands in the message.
bool mc_error_replace(mc_error *why, const char *text, const char *replacement);

#endif
