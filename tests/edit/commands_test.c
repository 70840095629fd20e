// The lines for edits in wick-host run, and the benchmarks' own checks.

#include "anvil/saved_files.h"
#include "commands/run_host.h"
#include "support/check.h"

#define WORLD "world 0 64\nload -1 -1 1 1\n"
#define WRITTEN WORLD "edit a set 0 0 0 chest\nedit a payload 0 0 0 gold\nedit a sync\n"

typedef struct failure_case {
    const char *lines, *cause;
} failure_case;

static const host_run *run_lines(const char *lines) {
    write_text("edit.wick", lines);
    return RUN_HOST("run", "edit.wick", "--threads", "0");
}

// A Sponge schematic of 6 by 1 by 1 in the desert: air, a lamp with a payload, and stone.
static void write_schematic(const char *path, size_t missing_bytes) {
    mc_buffer out = {0};
    mc_put_tag(&out, MC_NBT_COMPOUND, "Schematic");
    snbt_put(&out, "{Version:2,Width:6s,Height:1s,Length:1s,"
                   "Palette:{'minecraft:air':0,'minecraft:beacon':1,'minecraft:stone':2},"
                   "BlockData:[B;0,1,2,2,2,2],"
                   "BiomePalette:{'minecraft:desert':0},BiomeData:[B;0,0,0,0,0,0],"
                   "BlockEntities:[{Pos:[I;1,0,0],Id:'minecraft:beacon'}]}");
    write_file(path, out.bytes, out.size - missing_bytes);
    mc_buffer_free(&out);
}

static void a_schematic_is_pasted_at_its_lowest_corner(void **state) {
    (void)state;
    write_schematic("Row.schem", 0);
    succeeded(run_lines(WORLD "fill -3 5 0 -3 5 9 dirt\n"
                              "edit a paste Row.schem -3 5 0\n"
                              "edit a paste Row.schem -3 5 9 noair\n"
                              "edit a flush\nsettle\n"
                              "expect state -3 5 0 air\nexpect state -3 5 9 dirt\n"
                              "expect state 2 5 0 stone\nexpect state 3 5 0 air\n"
                              "expect payload -2 5 9 beacon\nexpect block -2 6 0 14\n"
                              "expect biome 3 7 3 desert\nexpect biome 4 5 0 plains\n"));
}

static void a_buffer_is_saved_in_each_format(void **state) {
    (void)state;
    const host_run *run = succeeded(run_lines(
        WORLD
        "edit a set 4 5 6 oak_stairs[facing=west]\nedit a set 5 5 7 air\nedit a entity 5 5 7 cow\n"
        "edit a origin 3 5 6\nedit a save A.schem\nedit a save a.litematic\nedit a save a.dat "
        "structure\n"
        "edit b import A.schem 0 1 0\nedit b import a.litematic 0 2 0\nedit b paste a.dat 1 3 0\n"
        "expect edit b blocks 6\nexpect edit b holds 1 1 0 oak_stairs[facing=west]\n"
        "expect edit b holds 1 2 0 oak_stairs[facing=west]\nexpect edit b holds 2 3 1 air\n"
        "expect edit b entities 2 1 1 1\nexpect edit b entities 2 2 1 1\nexpect edit b entities 2 "
        "3 1 1\n"));
    assert_mentions(run->err, "a.dat has no origin");
}

static void bad_edits_are_named(void **state) {
    (void)state;
    static const failure_case cases[] = {
        {WORLD "edit a flush", "there is no edit called 'a'"},
        {WORLD "edit a set 0 0 0 air\nedit a undo", "the edit 'a' has not been flushed"},
        {WORLD "edit a fly", "edit NAME paste; edit NAME import; edit NAME save"},
        {WORLD "edit a set 0 64 0 stone", "Y is '64'"},
        {WORLD "edit a fill 0 0 0 9999 9 9999 stone", "the limit is 65,536"},
        {WORLD "edit a payload 0 0 0 gold", "no block at 0, 0, 0"},
        {WORLD "edit a copy 0 0 0 40 0 0", "chunk 2, 0 is not loaded"},
        {WRITTEN "edit a undo please", "the last word may be 'force', not 'please'"},
        {WRITTEN "edit a stamp a 0 -1 0", "0, -1, 0 lies outside the world"},
        {"world 0 64 bounds 0 0 0 0\nedit a set 16 0 0 stone", "16, 0, 0 lies outside the world"},
        {WORLD "edit a set 40 0 0 stone\nedit a sync nowait", "chunk 2, 0 is not loaded"},
        {WORLD "exclude 2 0\nedit a set 40 0 0 stone\nedit a flush\ntick",
         "edit.wick:6: the edit 'a' failed: chunk 2, 0 is excluded"},
        {WORLD "edit a sphere 0 0 0 600 stone", "the limit is 1,073,741,824"},
        {WORLD "edit a sphere 0 0 0 2 half%stone", "the weight of 'stone' is not a whole number"},
        {WORLD "edit a mask not\nedit a sphere 0 0 0 2 stone", "edit.wick:4: "},
        {WORLD "edit a turn 45", "'45' is not degrees in steps of 90"},
        {WRITTEN "edit a save a.txt", "must end in .schem, .nbt or .litematic"},
        {WRITTEN "edit a save a.schem", "the payload at 0, 0, 0 is not a compound of NBT"},
        {WORLD "edit a paste gone.schem 0 0 0", "found no file 'gone.schem'"},
        {WORLD "edit a paste cut.schem 0 0 0", "edit.wick:3: cut.schem: "},
        {"world 0 64 bounds 0 0 0 0\nedit a paste row.schem 12 0 0",
         "row.schem, which is 6 by 1 by 1: 16, 0, 0 lies outside the world"},
    };
    write_schematic("row.schem", 0);
    write_schematic("cut.schem", 9);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_bad_input(run_lines(cases[i].lines), cases[i].cause);
}

static void each_check_can_miss(void **state) {
    (void)state;
    static const failure_case cases[] = {
        {WRITTEN "expect biome 0 0 0 desert", "found minecraft:plains"},
        {WRITTEN "expect payload 0 0 0 none", "found 4 bytes"},
        {WRITTEN "expect payload 0 0 0 lead", "found another"},
        {WRITTEN "expect surface 0 0 0", "found 1"},
        {WRITTEN "expect surface 20 0 0", "found none"},
        {WRITTEN "expect edit a is lit", "to be lit, found it written"},
        {WRITTEN "expect edit a skipped 1", "expected 1 skipped cells, found 0"},
        {WRITTEN "expect edit a dropped 1", "expected 1 dropped payloads, found 0"},
        {WRITTEN "expect edit a holds 1 1 1 stone", "found none"},
        {WRITTEN "expect edit a blocks 2", "expected 2 blocks, found 1"},
        {WRITTEN "expect edit a entities 0 0 0 1", "expected 1 entities, found 0"},
        {WRITTEN "expect edit a origin 1 0 0", "found 0 0 0"},
        {WRITTEN "expect edit a extent 0 0 0 1 1 1", "found 0 0 0 0 0 0"},
        {WORLD "edit a queue copy 0 0 0 1 1 1\nexpect edit a read done", "found it reading"},
        {WORLD "edit a set 40 0 0 stone\nedit a flush\nsettle", "an edit waiting for chunk 2 0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const host_run *run = run_lines(cases[i].lines);
        assert_mentions(run->err, cases[i].cause);
        assert_int_equal(run->status, 1);
    }
}

static void the_benchmarks_agree_with_their_baselines(void **state) {
    (void)state;
    const host_run *run = succeeded(
        run_program(required_env("WICK_BENCH"),
                    (const char *const[]){"edit-paste", "edit-fill-offgrid", "edit-sparse", "--row",
                                          "write-back", "--check", NULL}));
    assert_mentions(run->out, "same output");
}

static void the_paste_benchmark_runs_far_from_the_origin(void **state) {
    (void)state;
    const char *world = find_data("worlds/build-1.21.10");
    succeeded(run_program(required_env("WICK_BENCH"),
                          (const char *const[]){"edit-paste", "--row", "write-back", "--check",
                                                "--world", world, NULL}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_schematic_is_pasted_at_its_lowest_corner),
        scratch_test(a_buffer_is_saved_in_each_format),
        scratch_test(bad_edits_are_named),
        scratch_test(each_check_can_miss),
        scratch_test(the_benchmarks_agree_with_their_baselines),
        scratch_test(the_paste_benchmark_runs_far_from_the_origin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
