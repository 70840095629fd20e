// wick-host run itself: what it reads, what it refuses, and that its checks can fail.

#include "anvil/saved_files.h"
#include "commands/run_host.h"
#include "support/check.h"

#define LIT_TORCH "world 0 64 bounds 0 0 1 0\nload 0 0 1 0\nset 8 8 8 torch\nsettle\n"

typedef struct failure_case {
    const char *text, *cause;
} failure_case;

static const host_run *play(const char *text) {
    write_text("a.wick", text);
    return RUN_HOST("run", "a.wick", "--threads", "0");
}

static void assert_missed(const host_run *run, const char *cause) {
    assert_mentions(run->err, cause);
    assert_int_equal(run->status, 1);
}

static void bad_lines_are_named(void **state) {
    (void)state;
    static const failure_case cases[] = {
        {"# nothing\n", "a.wick: it holds no commands"},
        {"\nload 0 0", "a.wick:2: a scenario must open with: world MIN_Y HEIGHT"},
        {"world 0 64\r\n\r\nworld 0 64", "a.wick:3: a scenario has only one"},
        {"world 0 60", "not a multiple of 16"},
        {"world 8 64", "not a multiple of 16"},
        {"world 0 8192", "HEIGHT is '8192', not a whole number from 16 to 4096"},
        {"world 0 64 night", "'night' is not one of: nosky"},
        {"world 0 64 bounds 0 0", "the second corner: CX is missing"},
        {"world 0 64 bounds 0 0 0 0\nload 1 0", "a.wick:2: chunk 1, 0"},
        {"world 0 64\nlaod 0 0", "unknown command 'laod'; the commands are world, swap,"},
        {"world 0 64\nlight a fly", "none of: light NAME add X Y Z LEVEL; light NAME move"},
        {"world 0 64\nload 0", "too few words for: load CX CZ [CX2 CZ2]"},
        {"world 0 64\nload 0 0 1", "the second corner: CZ is missing"},
        {"world 0 64\nsettle now", "too many words for: settle"},
        {"world 0 64\nload 0 0.5", "CZ is '0.5'"},
        {"world 0 64\nload 2000001 0", "from -2000000 to 2000000"},
        {"world 0 64\ntick 99999999999999999999", "from 0 to 1000000"},
        {"world 0 64\nload -999 -999 999 999", "3,996,001 chunks; the limit is 65,536"},
        {"world 0 64\nfill -32000000 0 -32000000 32000000 63 32000000 air", "the limit is 65,536"},
        {"world 0 4096\nfill 0 0 0 999 4095 999 air", "blocks; the limit is 1,073,741,824"},
        {"world 0 64\nset 0 64 0 stone", "Y is '64', not a whole number from 0 to 63"},
        {"world 0 64\nset 0 0 0 stoen", "stoen"},
        {"world 0 64\nset 0 0 0 oak_slab[type=top", "a bracket is not closed"},
        {"world 0 64\nexpect sky 0 80 0 15", "from -16 to 79"},
        {"world 0 64\nexpect block 0 0 0 16", "LEVEL is '16'"},
        {"world 0 64 nosky\nexpect sky 0 0 0 0", "this world has no sky"},
        {"world 0 64\nexpect chunk 0 0 done", "'done' is not one of: loaded, lit,"},
        {"world 0 64\nexpect chunk 0 0 lit not-lit", "'lit' is named twice"},
        {"world 0 64\nexpect stat ticks ~ 0", "'~' is not one of: =, <,"},
        {"world 0 64\nlight a add 0 0 0 1\nlight a add 0 0 0 1", "called 'a' already"},
        {"world 0 64\nlight a add 0 0 0 1\nlight a remove\nlight a dim 0", "no light called 'a'"},
        {"world 0 64\nload 0 0\nexclude 0 0", "is loaded"},
        {"world 0 64\nwait 0 0", "not loaded"},
        {"world 0 64\nswap gone.so", "found no file 'gone.so' beside the scenario"},
        {"world 0 64\nswap a.wick", "a.wick:2: cannot swap: a.wick"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_bad_input(play(cases[i].text), cases[i].cause);
    assert_bad_input(RUN_HOST("run"), "FILE... is missing");
    assert_bad_input(RUN_HOST("run", "gone.wick"), "gone.wick: No such file");
    assert_bad_input(RUN_HOST("run", "."), "Is a directory");
}

static void a_miss_says_what_was_expected_and_found(void **state) {
    (void)state;
    static const failure_case cases[] = {
        {LIT_TORCH "expect block 9 8 8 12", "a.wick:5: expected block light 12 at 9 8 8, found 13"},
        {LIT_TORCH "expect sky 9 79 8 0", "expected sky light 0 at 9 79 8, found 15"},
        {LIT_TORCH "expect sky 9 8 8 untold", "expected untold sky light at 9 8 8, found 15"},
        {LIT_TORCH "expect state 8 8 8 air", "minecraft:air at 8 8 8, found minecraft:torch"},
        {LIT_TORCH "expect height 8 8 9", "expected sky height 9 at 8 8, found -16"},
        {LIT_TORCH "expect chunk 0 0 lit not-complete", "lit not-complete, found lit complete"},
        {LIT_TORCH "expect stat loaded-chunks < 2", "expected loaded-chunks < 2, found 2"},
        {LIT_TORCH "mark\ntick 3\nexpect stat ticks > 3", "found 3"},
        {LIT_TORCH "expect exact 3", "expected 3 complete and settled chunks, found 2"},
        {"world 0 64\nexpect exact", "expected a complete and settled chunk, found none"},
        {"world 0 64\nexpect block 0 0 0 0", "not been told the light of chunk 0 0, which is not"},
        {"world 0 64\nload 0 0\nexpect block 0 0 0 0", "which needs a 'settle'"},
        {"world 0 64\nexpect height 0 0 0", "expected sky height 0 at 0 0, found none"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_missed(play(cases[i].text), cases[i].cause);
}

static const host_run *play_with_fault(const char *fault, const char *text) {
    write_text("a.wick", text);
    setenv("MODULE_FAULT", fault, 1);
    return RUN_HOST("run", "--module", required_env("WICK_FAULTY_MODULE"), "a.wick", "--threads=0");
}

static void a_faulty_module_is_caught(void **state) {
    (void)state;
    const char *text = LIT_TORCH "unload 1 0\nset 15 8 8 torch\nsettle\nexpect exact 0\n"
                                 "load 1 0\nsettle\nexpect exact 2\n";
    succeeded(play_with_fault("none", text));
    assert_missed(play_with_fault("never-settles", text), ":4: expected the world to settle");
    assert_missed(play_with_fault("loses-arrays", text), "found none in the host's copy");
    assert_missed(play_with_fault("hides-staleness", text), "0 in light that is stored as trusted");
    assert_missed(play_with_fault("wrong-query", text), "by a query");
    assert_bad_input(play_with_fault("malformed-event", text), "malformed light event");
}

static void text_is_read_however_it_was_typed(void **state) {
    (void)state;
    succeeded(play("world \u221216 32\npayload 0 -16 0 \u201cx y\u201d\n"
                   "expect payload 0 -16 0 \"x y\"\n"));
    succeeded(play("world 0 32\npayload 0 0 0 \x93x y\x94\nexpect payload 0 0 0 \"x y\"\n"));
    succeeded(play("\xef\xbb\xbfWORLD\t0  64 # caf\xc3\xa9 [\r\n"
                   "  Fill 3 3 3 +0 0 0 minecraft:Oak_Slab[type=top, waterlogged=true]#x\r"
                   "expect\xc2\xa0state 1 2 3 \"oak_slab[waterlogged=true,type=top]\"\r\n"));
}

static void swap_looks_beside_the_scenario_and_then_here(void **state) {
    (void)state;
    write_text("Set [1]/a.wick", LIT_TORCH "swap \"New Build\xc3\xa9.so\"\nswap\nswap here.so\n");
    write_text("New Build\xc3\xa9.so", "not a module");
    assert_int_equal(symlink(required_env("WICK_MODULE"), "Set [1]/New Build\xc3\xa9.so"), 0);
    assert_int_equal(symlink(required_env("WICK_MODULE"), "here.so"), 0);
    RUN_OK("run", "Set [1]/a.wick");
    assert_int_equal(rename("here.so", "Here.so"), 0);
    assert_bad_input(RUN_HOST("run", "Set [1]/a.wick"), ":7: found no file 'here.so'");
}

static void every_file_is_played_and_the_worst_status_counts(void **state) {
    (void)state;
    write_text("good", LIT_TORCH "expect block 8 8 8 14\n");
    write_text("-missed", LIT_TORCH "expect block 8 8 8 14\nexpect block 8 8 8 1\nnonsense\n");
    const host_run *run = RUN_HOST("run", "good", "--threads", "1", "--", "-missed", "good");
    assert_missed(run, "-missed:6: ");
    assert_mentions(run->out, "good: passed, 1 expect\n2 of 3 scenarios passed\n");

    run = RUN_HOST("run", "--json", "gone", "./-missed", "good");
    assert_int_equal(run->status, 2);
    assert_int_equal(number_in(run->json, "passed"), 1);
    assert_int_equal(number_in(run->json, "failed"), 2);
    const json_t *missed = json_array_get(json_object_get(run->json, "scenarios"), 1);
    assert_int_equal(number_in(missed, "status"), 1);
    assert_int_equal(number_in(missed, "line"), 6);
    assert_int_equal(number_in(missed, "expects"), 1);
    assert_mentions(text_in(missed, "error"), "found 14");
}

// Only without workers is the work of a few ticks the same on every run.
static void priorities_reach_the_module(void **state) {
    (void)state;
    succeeded(play("world 0 64 area 1\nbudget units 1\npriority 7 6 6\nload 0 0 9 9\n"
                   "priority 7 8 3\ntick 30\nexpect chunk 6 6 lit\nexpect chunk 8 3 lit\n"
                   "expect chunk 3 6 not-lit\n"));
}

static void a_blocks_file_adds_states(void **state) {
    (void)state;
    write_text("mod.tsv", "state\temission\topacity\nmod:lamp\t9\t15\n");
    write_text("a.wick", LIT_TORCH "set 30 40 8 mod:lamp\nsettle\nexpect block 30 41 8 8\n");
    RUN_OK("run", "--blocks", "mod.tsv", "a.wick");
    assert_bad_input(RUN_HOST("run", "a.wick"), "mod:lamp");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(bad_lines_are_named),
        scratch_test(a_miss_says_what_was_expected_and_found),
        scratch_test(a_faulty_module_is_caught),
        scratch_test(text_is_read_however_it_was_typed),
        scratch_test(swap_looks_beside_the_scenario_and_then_here),
        scratch_test(every_file_is_played_and_the_worst_status_counts),
        scratch_test(priorities_reach_the_module),
        scratch_test(a_blocks_file_adds_states),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
