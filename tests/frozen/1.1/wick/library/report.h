// How the loader words its failures. A part of library.h, which includes core.h first.

#ifndef WICK_LIBRARY_REPORT_H
#define WICK_LIBRARY_REPORT_H

#include <stdio.h>
#include <string.h>

static inline void wick_loader_set_error(wick_error *error, wick_status status, const char *subject,
                                         const char *cause) {
    if (!error)
        return;
    const size_t room = sizeof error->message - sizeof ": ";
    const size_t cause_length = strlen(cause) < 400 ? strlen(cause) : 400;
    const size_t subject_length =
        strlen(subject) < room - cause_length ? strlen(subject) : room - cause_length;
    error->status = status;
    if (snprintf(error->message, sizeof error->message, "%.*s: %.*s", (int)subject_length, subject,
                 (int)cause_length, cause) < 0)
        error->message[0] = '\0';
}

// So short that analysers always see which status comes back.
static inline wick_status wick_loader_fail(wick_error *error, wick_status status,
                                           const char *subject, const char *cause) {
    wick_loader_set_error(error, status, subject, cause);
    return status;
}

// Why a library could not be loaded, in each place that was tried.
typedef struct wick_library_refusals {
    char text[400];
} wick_library_refusals;

static inline void wick_library_refused(wick_library_refusals *refusals, const char *place,
                                        const char *cause) {
    const size_t used = strlen(refusals->text);
    if (snprintf(refusals->text + used, sizeof refusals->text - used, "%s from %.120s (%.160s)",
                 used ? ", nor" : "cannot be loaded", place, cause) < 0)
        refusals->text[used] = '\0';
}

#endif
