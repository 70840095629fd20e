#include "minecraft/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool problem_set(problem *why, const char *format, ...) {
    if (!why)
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why->message, sizeof why->message, format, arguments);
    va_end(arguments);
    why->out_of_memory = false;
    return false;
}

bool mc_fail_memory(problem *why, const char *message) {
    problem_set(why, "%s", message);
    if (why)
        why->out_of_memory = true;
    return false;
}

bool problem_prefix(problem *why, const char *format, ...) {
    if (!why)
        return false;
    problem cause = *why;
    problem subject;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(subject.message, sizeof subject.message, format, arguments);
    va_end(arguments);
    problem_set(why, "%s: %s", subject.message, cause.message);
    why->out_of_memory = cause.out_of_memory;
    return false;
}

bool problem_replace(problem *why, const char *text, const char *replacement) {
    for (char *at = why ? why->message : NULL; at && (at = strstr(at, text));) {
        const problem old = *why;
        const int before = (int)(at - why->message);
        problem_set(why, "%.*s%s%s", before, old.message, replacement,
                    old.message + before + strlen(text));
        why->out_of_memory = old.out_of_memory;
        at += strlen(at) < strlen(replacement) ? strlen(at) : strlen(replacement);
    }
    return false;
}
