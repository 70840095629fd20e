// wick-host relight when the disk fails, when it is killed, and when other programs get in its way.

#include <fcntl.h>

#include "commands/dark_world.h"
#include "support/check.h"

#define FAULTY "\"$WICK_FAULTY_HOST\" relight --threads 0 --module \"$WICK_MODULE\" "

// Two regions. In the first, one chunk is external and another will outgrow its 255 sectors.
static unsigned vary_size(lit_chunk *chunk) {
    darken(chunk);
    if (chunk->recipe.x != -2)
        return chunk->recipe.x == -1 ? ANVIL_GZIP | REGION_EXTERNAL : ANVIL_ZLIB;
    chunk->recipe.padding_bytes = 254 * REGION_SECTOR_BYTES;
    return ANVIL_UNCOMPRESSED;
}

static void make_worlds(void) {
    store_lit_world("old/region", (wick_chunk_pos){-2, 0}, 3, 1, vary_size);
    write_text("old/session.lock", "lock");
    assert_shell("cp -r old w && " FAULTY "w && mv w new && test -f new/region/c.-2.0.mcc");
}

// `fault` is as faults.c takes it, and `status` as a shell reports it.
static void run_with_fault(const char *arguments, const char *fault, int call, int status) {
    char line[1024];
    snprintf(line, sizeof line,
             "rm -rf w copy; cp -r old w; FAULT_AT=%d FAULT='%s' " FAULTY
             "%s 2>.said; test $? = %d",
             call, fault, arguments, status);
    assert_shell(line);
}

// No chunk is damaged, as one would be if its region came before its .mcc file.
#define NOTHING_IS_LOST                                                                            \
    "for f in $(ls old/region) $(ls w/region | grep -v draft); do "                                \
    "cmp -s w/region/$f old/region/$f || cmp w/region/$f new/region/$f || exit 1; done; "          \
    "test -f w/region/c.-2.0.mcc || cmp w/region/r.-1.0.mca old/region/r.-1.0.mca"
#define NO_DRAFT_IS_LEFT "test -z \"$(find . -name '*draft')\""

static void each_call_fails_in_turn_and_nothing_is_lost(void **state) {
    (void)state;
    make_worlds();
    for (int call = count_calls(); call > 0; call--) {
        run_with_fault("w", call % 2 ? "full" : "lasting", call, 2);
        assert_shell("grep -q 'No space left on device' .said && " NO_DRAFT_IS_LEFT);
        assert_shell(NOTHING_IS_LOST);
        assert_shell(FAULTY "w && diff -r w new");
    }
}

static void a_kill_at_each_call_loses_nothing(void **state) {
    (void)state;
    make_worlds();
    for (int call = count_calls(); call > 0; call--) {
        run_with_fault("w", "kill -KILL $PPID", call, 128 + 9);
        assert_shell(NOTHING_IS_LOST);
        assert_shell(FAULTY "w && diff -r w new");
    }
}

static void a_copy_is_finished_after_any_failure(void **state) {
    (void)state;
    make_worlds();
    assert_shell(FAULTY "old --out copy && diff -r copy new");
    // The last call makes the marker's removal durable, and the copy is complete before it.
    for (int call = count_calls() - 1; call > 0; call--) {
        bool kills = call % 3 == 0;
        run_with_fault("w --out copy", kills ? "kill -KILL $PPID" : "full", call,
                       kills ? 128 + 9 : 2);
        assert_shell(FAULTY "w --out copy && diff -r copy new && diff -r w old");
    }
}

static void files_are_synced_before_and_folders_after_each_rename(void **state) {
    (void)state;
    make_worlds();
    assert_string_equal(run_program("uniq", (const char *const[]){".calls", NULL})->out,
                        "write c.-2.0.mcc.wick-draft\nsync c.-2.0.mcc.wick-draft\n"
                        "write c.-1.0.mcc.wick-draft\nsync c.-1.0.mcc.wick-draft\n"
                        "write r.-1.0.mca.wick-draft\nsync r.-1.0.mca.wick-draft\n"
                        "rename c.-2.0.mcc\nsync region\n"
                        "rename c.-1.0.mcc\nsync region\n"
                        "rename r.-1.0.mca\nsync region\n"
                        "write r.0.0.mca.wick-draft\nsync r.0.0.mca.wick-draft\n"
                        "rename r.0.0.mca\nsync region\n");
}

static void a_signal_stops_it_tidily(void **state) {
    (void)state;
    make_worlds();
    run_with_fault("w", "kill -TERM $PPID", 1, 128 + 15);
    assert_shell("grep -q interrupted .said && grep -q 'same command finishes' .said");
    assert_shell(NO_DRAFT_IS_LEFT " && cmp w/region/r.0.0.mca old/region/r.0.0.mca");
    assert_shell(NOTHING_IS_LOST);
}

static void a_region_that_changes_meanwhile_is_left_alone(void **state) {
    (void)state;
    make_worlds();
    run_with_fault("w", "echo more | tee -a old/region/r.-1.0.mca >>w/region/r.-1.0.mca", 1, 2);
    assert_shell("grep -q 'another program changed it' .said && diff -r w old");
}

static void a_neighbour_that_goes_stale_is_opened_again(void **state) {
    (void)state;
    make_worlds();
    assert_shell("STALE_FILE=r.0.0.mca " FAULTY "old 2>&1 | grep -q stale && diff -r old new");
}

static void the_games_lock_is_respected(void **state) {
    (void)state;
    make_worlds();
    assert_shell("cp -r old w");
    int game = open("w/session.lock", O_WRONLY | O_CLOEXEC);
    assert_int_equal(fcntl(game, F_SETLK, &(struct flock){.l_type = F_WRLCK}), 0);
    static const char refusal[] = "session.lock: the world is in use";
    assert_bad_input(RUN_HOST("relight", "w"), refusal);
    assert_bad_input(RUN_HOST("relight", "w/region"), refusal);
    assert_bad_input(RUN_HOST("relight", "w", "--shard", "0/2"), refusal);
    assert_bad_input(RUN_HOST("relight", "w", "--out", "copy"), refusal);
    assert_shell("mkdir -p folder files/region && touch folder/level.dat &&"
                 " ln -s ../w/region folder && ln -s ../../w/region/r.0.0.mca files/region");
    assert_bad_input(RUN_HOST("relight", "folder"), refusal);
    assert_bad_input(RUN_HOST("relight", "files"), refusal);
    close(game);
    assert_shell("diff -r w old && test ! -e copy");
}

static void the_lock_is_held_and_only_shards_share_it(void **state) {
    (void)state;
    make_worlds();
    assert_shell("rm old/session.lock; : >new/session.lock");
    run_with_fault("w", HOST "relight w --shard 0/2 2>.other", 1, 0);
    assert_shell("grep -q 'in use' .other");
    run_with_fault("w --shard 1/2", HOST "relight w 2>.other", 1, 0);
    assert_shell("grep -q 'in use' .other");
    run_with_fault("w --shard 1/2", HOST "relight w --out copy 2>.other", 1, 0);
    assert_shell("grep -q 'in use' .other");
    // The second shard comes and goes while the first has a draft open.
    run_with_fault("w --shard 1/2", HOST "relight w --shard 2/2", 1, 0);
    assert_shell("diff -r w new");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(each_call_fails_in_turn_and_nothing_is_lost),
        scratch_test(a_kill_at_each_call_loses_nothing),
        scratch_test(a_copy_is_finished_after_any_failure),
        scratch_test(files_are_synced_before_and_folders_after_each_rename),
        scratch_test(a_signal_stops_it_tidily),
        scratch_test(a_region_that_changes_meanwhile_is_left_alone),
        scratch_test(a_neighbour_that_goes_stale_is_opened_again),
        scratch_test(the_games_lock_is_respected),
        scratch_test(the_lock_is_held_and_only_shards_share_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
