#include "minecraft/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool mc_fail(mc_error *why, const char *format, ...) {
    if (!why)
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why->message, sizeof why->message, format, arguments);
    va_end(arguments);
    why->out_of_memory = false;
    return false;
}

bool mc_fail_memory(mc_error *why, const char *message) {
    mc_fail(why, "%s", message);
    if (why)
        why->out_of_memory = true;
    return false;
}

bool mc_error_prefix(mc_error *why, const char *format, ...) {
    if (!why)
        return false;
    mc_error cause = *why;
    mc_error subject;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(subject.message, sizeof subject.message, format, arguments);
    va_end(arguments);
    mc_fail(why, "%s: %s", subject.message, cause.message);
    why->out_of_memory = cause.out_of_memory;
    return false;
}

bool mc_error_replace(mc_error *why, const char *text, const char *replacement) {
    for (char *at = why ? why->message : NULL; at && (at = strstr(at, text));) {
        const mc_error old = *why;
        const int before = (int)(at - why->message);
        mc_fail(why, "%.*s%s%s", before, old.message, replacement,
                old.message + before + strlen(text));
        why->out_of_memory = old.out_of_memory;
        at += strlen(at) < strlen(replacement) ? strlen(at) : strlen(replacement);
    }
    return false;
}
