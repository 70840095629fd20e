// Formats error messages, and keeps them printable.

#include "base/error.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

// The length of the UTF-8 character at `text`, or 0 for a control character or invalid bytes.
static int printable_length(const unsigned char *text) {
    static const uint32_t least[] = {0, ' ', 0xA0, 0x800, 0x10000};
    const int length = *text < 0x80 ? 1 : *text < 0xC0 ? 0 : 2 + (*text >= 0xE0) + (*text >= 0xF0);
    uint32_t code = length > 1 ? *text & 0xFFU >> length : *text;
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3FU);
    }
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= least[length] && code != 0x7F && !surrogate && code <= 0x10FFFF ? length : 0;
}

void message_sanitize(char *message) {
    while (*message) {
        const int length = printable_length((const unsigned char *)message);
        if (length == 0)
            *message++ = '?';
        message += length;
    }
}

void error_set(wick_error *error, wick_status status, const char *format, ...) {
    if (!error)
        return;
    error->status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    message_sanitize(error->message);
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
