#include "cli/output.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "cli/progress.h"
#include "support/text.h"

#define LINE_BYTES 4096

__attribute__((format(printf, 3, 0))) static void
print_safely(FILE *stream, const char *prefix, const char *format, va_list arguments) {
    char line[LINE_BYTES];
    char safe[LINE_BYTES];
    vsnprintf(line, sizeof line, format, arguments);
    fprintf(stream, "%s%s\n", prefix, text_make_safe(safe, sizeof safe, line, strlen(line)));
}

void cli_warn(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    flockfile(stderr);
    progress_erase();
    print_safely(stderr, "wick-host: ", format, arguments);
    funlockfile(stderr);
    va_end(arguments);
}

void cli_print_line(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_safely(stdout, "", format, arguments);
    va_end(arguments);
}

int cli_fail(const common_options *common, const mc_error *why) {
    cli_warn("%s", why->message);
    if (common->json)
        cli_print_json(json_pack("{so}", "error", cli_json_text(why->message)), STATUS_BAD_INPUT);
    return STATUS_BAD_INPUT;
}

json_t *cli_json_text(const char *text) {
    char safe[LINE_BYTES];
    return json_string(text_make_safe(safe, sizeof safe, text, strlen(text)));
}

static json_t *unless_failed(json_t *value, int failure) {
    if (failure)
        json_decref(value);
    return failure ? NULL : value;
}

json_t *cli_json_append(json_t *array, json_t *item) {
    return unless_failed(array, json_array_append_new(array, item));
}

json_t *cli_json_merge(json_t *object, json_t *more) {
    return unless_failed(object, json_object_update_new(object, more));
}

int cli_print_json(json_t *object, int status) {
    if (!object) {
        cli_warn("no memory for the JSON output");
        return STATUS_BAD_INPUT;
    }
    // main checks standard output for errors once, at the end.
    json_dumpf(object, stdout, JSON_REAL_PRECISION(6));
    putchar('\n');
    json_decref(object);
    return status;
}
