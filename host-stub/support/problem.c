#include "support/problem.h"

#include <stdarg.h>
#include <stdio.h>

bool problem_set(problem *why, const char *format, ...) {
    if (!why)
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why->message, sizeof why->message, format, arguments);
    va_end(arguments);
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
    return problem_set(why, "%s: %s", subject.message, cause.message);
}
