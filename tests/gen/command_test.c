// wick-host generate, as a user runs it.

#include <xxhash.h>

#include "anvil/saved_files.h"
#include "commands/run_host.h"
#include "support/file.h"

static const host_run *generate(const char *options) {
    char line[512];
    snprintf(line, sizeof line, HOST "generate --json %s %s", options,
             strstr(options, "--out") ? "" : "--out w.wickworld");
    return run_shell(line);
}

typedef struct fingerprint {
    char hash[17];
    uint64_t file;
} fingerprint;

static fingerprint fingerprint_of(int seed, const char *more) {
    char options[256];
    snprintf(options, sizeof options, "--seed %d --radius 1 %s", seed, more);
    const json_t *report = succeeded(generate(options))->json;
    mc_buffer bytes = {0};
    assert_true(file_read_all("w.wickworld", SIZE_MAX / 2, &bytes, NULL));
    fingerprint found = {.file = XXH3_64bits(bytes.bytes, bytes.size)};
    snprintf(found.hash, sizeof found.hash, "%s", text_in(report, "hash"));
    mc_buffer_free(&bytes);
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
        const host_run *run = generate(cases[i][0]);
        assert_int_equal(run->status, 2);
        assert_mentions(text_in(run->json, "error"), cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(only_the_seed_changes_the_hash_and_the_pack),
        scratch_test(failures_name_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
