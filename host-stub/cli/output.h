// What commands print: errors, warnings and JSON. Text from outside is made safe here.

#ifndef HOST_CLI_OUTPUT_H
#define HOST_CLI_OUTPUT_H

#include <jansson.h>

#include "cli/command.h"
#include "cli/format.h"
#include "minecraft/base/error.h"

// Prints the problem on standard error, and with --json also as {"error": ...} on standard output.
// Returns STATUS_BAD_INPUT.
int cli_fail(const common_options *common, const mc_error *why);

// Prints one safe line on standard error, after the program's name. Threads: any.
void cli_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Prints one safe line on standard output, and adds the newline.
void cli_print_line(const char *format, ...) __attribute__((format(printf, 1, 2)));

// A JSON string of any bytes, made safe. json_string gives NULL for invalid UTF-8.
json_t *cli_json_text(const char *text);

// Both take over their arguments, and return the first with the second added to it, or NULL if
// either is NULL. So one check at the end finds any lack of memory.
json_t *cli_json_append(json_t *array, json_t *item);
json_t *cli_json_merge(json_t *object, json_t *more);

// Prints the object on one line and frees it. Returns `status`, or STATUS_BAD_INPUT if `object` is
// NULL, which is how jansson says that memory ran out.
int cli_print_json(json_t *object, int status);

#endif
