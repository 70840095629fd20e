#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_set(wick_error *error, wick_status status, const char *format, ...) {
    if (!error)
        return;
    error->status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void error_prefix(wick_error *error, const char *format, ...) {
    if (!error)
        return;
    wick_error cause = *error;
    char subject[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(subject, sizeof subject, format, arguments);
    va_end(arguments);
    error_set(error, cause.status, "%s: %s", subject, cause.message);
}
