// wick-host generate, as a user runs it.

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <jansson.h>
#include <xxhash.h>

#include "support/check.h"
#include "support/file.h"

static char path[] = "/tmp/wick-generated-XXXXXX";

static json_t *generate(const char *options, int expected_status) {
    char line[512];
    snprintf(line, sizeof line, "\"$WICK_HOST\" generate --json %s %s", options,
             strstr(options, "--out") ? "" : "--out \"$GENERATED\"");
    FILE *output = popen(line, "r");
    require(output, "cannot run %s", line);
    json_t *report = json_loadf(output, 0, NULL);
    const int status = pclose(output);
    require(report && WIFEXITED(status) && WEXITSTATUS(status) == expected_status, "%s", line);
    return report;
}

typedef struct fingerprint {
    char hash[17];
    uint64_t file;
} fingerprint;

static fingerprint fingerprint_of(int seed, const char *more) {
    char options[256];
    snprintf(options, sizeof options, "--seed %d --radius 1 %s", seed, more);
    json_t *report = generate(options, 0);
    mc_buffer bytes = {0};
    assert_true(file_read_all(path, SIZE_MAX / 2, &bytes, NULL));
    fingerprint found = {.file = XXH3_64bits(bytes.bytes, bytes.size)};
    snprintf(found.hash, sizeof found.hash, "%s",
             json_string_value(json_object_get(report, "hash")));
    mc_buffer_free(&bytes);
    json_decref(report);
    return found;
}

static void only_the_seed_changes_the_hash_and_the_pack(void **unused) {
    (void)unused;
    static const char *const ways[] = {
        "--threads 1 --order reverse",
        "--threads 4 --order shuffled",
        "--threads 0 --order shuffled --swap",
        "--threads 4 --swap --on-demand",
        "--threads 1 --order shuffled --slab-bytes 40K",
        "--threads 4 --order reverse --slab-bytes 0 --cube-bytes 1M --swap",
    };
    const fingerprint first = fingerprint_of(5, "--threads 0");
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        const fingerprint other = fingerprint_of(5, ways[i]);
        require(strcmp(first.hash, other.hash) == 0 && first.file == other.file, "%s", ways[i]);
    }
    assert_string_not_equal(first.hash, fingerprint_of(6, "").hash);
}

static void failures_name_their_cause(void **unused) {
    (void)unused;
    static const char *const cases[][2] = {
        {"--order sideways", "forward, reverse or shuffled"},
        {"--radius 257", "256"},
        {"--radius 0 --out /no/such/world.wickworld", "/no/such"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_t *report = generate(cases[i][0], 2);
        const char *message = json_string_value(json_object_get(report, "error"));
        require(message && strstr(message, cases[i][1]), "expected \"%s\"", cases[i][1]);
        json_decref(report);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_seed_changes_the_hash_and_the_pack),
        cmocka_unit_test(failures_name_their_cause),
    };
    close(mkstemp(path));
    setenv("GENERATED", path, 1);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    unlink(path);
    return failures;
}
