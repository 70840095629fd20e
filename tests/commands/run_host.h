// Runs wick-host as a user would.

#ifndef TESTS_COMMANDS_RUN_HOST_H
#define TESTS_COMMANDS_RUN_HOST_H

#include <jansson.h>

#include "support/check.h"

typedef struct host_run {
    int status;
    const char *out, *err;
    json_t *json; // standard output, if that is one JSON object
    long peak_kib;
} host_run;

// The result lasts until the next run. The arguments end with NULL. The test must be in a scratch
// folder, and fails if the program dies of a signal.
const host_run *run_program(const char *program, const char *const *arguments);

#define RUN_HOST(...)                                                                              \
    run_program(required_env("WICK_HOST"), (const char *const[]){__VA_ARGS__, NULL})

// The same, and the run must succeed.
#define RUN_OK(...) succeeded(RUN_HOST(__VA_ARGS__))
const host_run *succeeded(const host_run *run);

// Both run a line of sh. For the second, it must succeed.
const host_run *run_shell(const char *line);
void assert_shell(const char *line);

// The start of a command in such a line.
#define HOST "\"$WICK_HOST\" "

// Replaces the folder `copy` with a writable copy of `parent`/`name`, or of tests/worlds/`name`.
void copy_folder(const char *parent, const char *name, const char *copy);
void copy_test_world(const char *name, const char *copy);

// A number in a JSON object. The test fails if there is none.
json_int_t number_in(const json_t *object, const char *key);
// Likewise a string.
const char *text_in(const json_t *object, const char *key);

// The status is 2, standard error names the cause, and standard output is empty.
void assert_bad_input(const host_run *run, const char *cause);

#endif
