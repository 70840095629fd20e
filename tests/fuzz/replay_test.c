// Runs every fuzz target without a fuzzer: on its seeds, whole and cut short, and on the inputs in
// corpus/TARGET/ that once broke it.

#include "fuzz/fuzz.h"
#include "support/check.h"

enum { CUTS = 4 };

static const fuzz_target *target;
static unsigned seeds;

// From a copy of just its size, so that a sanitizer sees a read past its end.
static bool run_copy(mc_span input, mc_error *why) {
    uint8_t *copy = malloc(input.size + !input.size);
    fuzz_require(copy);
    if (input.size > 0)
        memcpy(copy, input.bytes, input.size);
    const bool accepted = target->run((mc_span){copy, input.size}, why);
    free(copy);
    return accepted;
}

static void replay_any(mc_span input) {
    mc_error why = {0};
    assert_true(run_copy(input, &why) || why.message[0]);
}

static void replay_seed(mc_span seed) {
    mc_error why = {0};
    assert_done(run_copy(seed, &why) || mc_error_prefix(&why, "seed %u", seeds), &why);
    seeds++;
    for (size_t cut = 0; cut < CUTS; cut++)
        replay_any((mc_span){seed.bytes, seed.size * cut / CUTS});
}

static void replay(void **state) {
    target = *state;
    seeds = 0;
    target->make_seeds(replay_seed);
    assert_true(seeds > 0);
    char pattern[64];
    snprintf(pattern, sizeof pattern, "fuzz/corpus/%s/*", target->name);
    fuzz_give_files(replay_any, pattern);
}

#define TEST(name) {#name, replay, NULL, NULL, (void *)&name##_target},

int main(void) {
    const struct CMUnitTest tests[] = {FUZZ_TARGETS(TEST)};
    fuzz_begin();
    const int failed = cmocka_run_group_tests_name("fuzz replay", tests, NULL, NULL);
    fuzz_end();
    return failed;
}
