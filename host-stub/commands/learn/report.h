// Tells what was learned, in words and in JSON.

#ifndef HOST_COMMANDS_LEARN_REPORT_H
#define HOST_COMMANDS_LEARN_REPORT_H

#include <jansson.h>

#include "commands/learn/survey.h"

typedef struct term {
    const char *key, *meaning;
} term;

// The file, the text and the JSON all use these.
extern const term basis_terms[BASES], doubt_terms[DOUBTS];

typedef struct learn_report {
    const workspace *space;
    const char *path; // of the blocks file
    state_list states;
    chunk_counts chunks;
    double seconds;
} learn_report;

// Whether options kept a part of the world out.
bool learn_was_partial(const learn_report *report);

void learn_print_text(const learn_report *report);

// Gives a new value, or NULL without memory.
json_t *learn_json(const learn_report *report);

#endif
