#include "commands/run_host.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "support/check.h"
#include "support/file.h"

#define MAX_ARGUMENTS 32
#define MAX_OUTPUT_BYTES ((size_t)16 << 20)

static const char *read_text(const char *path, mc_buffer *text) {
    mc_error why;
    assert_done(file_read_all(path, MAX_OUTPUT_BYTES, text, &why), &why);
    assert_true(mc_put_bytes(text, "", 1));
    return (const char *)text->bytes;
}

static pid_t start(const char *program, const char *const *arguments) {
    const char *all[MAX_ARGUMENTS + 2] = {program};
    for (size_t i = 0; i < MAX_ARGUMENTS && arguments[i]; i++)
        all[i + 1] = arguments[i];
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int flags = O_WRONLY | O_CREAT | O_TRUNC;
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, ".out", flags, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, ".err", flags, 0600);
    pid_t child;
    assert_int_equal(posix_spawnp(&child, program, &actions, NULL, (char **)all, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    return child;
}

const host_run *run_program(const char *program, const char *const *arguments) {
    static host_run run;
    static mc_buffer out, err;
    int status;
    struct rusage usage;
    assert_true(wait4(start(program, arguments), &status, 0, &usage) > 0);
    json_decref(run.json);
    run = (host_run){.status = WEXITSTATUS(status),
                     .out = read_text(".out", &out),
                     .err = read_text(".err", &err),
                     .peak_kib = usage.ru_maxrss};
    run.json = json_loads(run.out, 0, NULL);
    if (!WIFEXITED(status) || run.status > 2)
        fail_msg("%s died: %s", program, run.err);
    return &run;
}

const host_run *run_shell(const char *line) {
    return run_program("sh", (const char *const[]){"-c", line, NULL});
}

void assert_shell(const char *line) {
    const host_run *run = run_shell(line);
    if (run->status != 0)
        fail_msg("%s: %s%s", line, run->out, run->err);
}

json_int_t number_in(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    if (!json_is_integer(value))
        fail_msg("the JSON has no number \"%s\"", key);
    return json_integer_value(value);
}

const char *text_in(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    require(text, "the JSON has no string \"%s\"", key);
    return text;
}

void assert_bad_input(const host_run *run, const char *cause) {
    assert_mentions(run->err, cause);
    assert_string_equal(run->out, "");
    assert_int_equal(run->status, 2);
}

const host_run *succeeded(const host_run *run) {
    require(run->status == 0, "status %d: %s%s", run->status, run->out, run->err);
    return run;
}

void copy_folder(const char *parent, const char *name, const char *copy) {
    char line[2 * PATH_MAX];
    snprintf(line, sizeof line, "rm -rf %s && cp -r \"%s/%s\" %s && chmod -R u+w %s", copy, parent,
             name, copy, copy);
    assert_shell(line);
}

void copy_test_world(const char *name, const char *copy) {
    copy_folder("$WICK_TESTS/worlds", name, copy);
}
