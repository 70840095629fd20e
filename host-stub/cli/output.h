// What commands print: errors, warnings, figures and JSON. Text from outside is made safe here.

#ifndef HOST_CLI_OUTPUT_H
#define HOST_CLI_OUTPUT_H

#include <stdint.h>

#include <jansson.h>

#include "cli/options.h"
#include "support/problem.h"

// Prints the problem on standard error, and with --json also as {"error": ...} on standard output.
// Returns STATUS_BAD_INPUT.
int cli_fail(const common_options *common, const problem *why);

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

// Returned by value, so that `cli_count(n).text` can be an argument of printf.
typedef struct cli_figure {
    char text[32];
} cli_figure;

cli_figure cli_count(uint64_t count);    // 1,234,567
cli_figure cli_bytes(uint64_t bytes);    // 512 B, 1.5 MiB
cli_figure cli_duration(double seconds); // 28 µs, 3.1 ms, 12 s, 4 min 05 s

#endif
