// Tells what verify found, to a person or to a program.

#ifndef HOST_COMMANDS_VERIFY_REPORT_H
#define HOST_COMMANDS_VERIFY_REPORT_H

#include "commands/verify/findings.h"
#include "session/session.h"

typedef struct verify_report {
    findings *found;
    mc_blocks *blocks;
    const session *wick;
    double seconds;
} verify_report;

void verify_print_text(const verify_report *report);

// A new object, or NULL without memory.
json_t *verify_json(const verify_report *report);

#endif
