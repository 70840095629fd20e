// What relight prints.

#ifndef HOST_COMMANDS_RELIGHT_REPORT_H
#define HOST_COMMANDS_RELIGHT_REPORT_H

#include "commands/relight/regions.h"

typedef struct relight_report {
    const workspace *space;
    const relight_target *target;
    relight_outcome *outcome;
    double seconds;
} relight_report;

void relight_print_text(const relight_report *report);

// A new object, or NULL without memory.
json_t *relight_json(const relight_report *report);

#endif
