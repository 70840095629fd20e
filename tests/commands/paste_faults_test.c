// wick-host paste and undo when the disk fails, when they are killed, and when the world is in use.

#include <fcntl.h>

#include "commands/pasted_world.h"
#include "support/check.h"

#define FAULTY(command)                                                                            \
    "\"$WICK_FAULTY_HOST\" " command " --threads 0 --module \"$WICK_MODULE\" >.out "
#define PASTE FAULTY("paste w row.schem -1 20 0")
#define UNDO FAULTY("undo w")

static unsigned one_external(lit_chunk *chunk) {
    return chunk->recipe.x == -1 ? ANVIL_GZIP | REGION_EXTERNAL : ANVIL_ZLIB;
}

// The paste changes two regions, a .mcc file and points of interest, and makes a folder of
// entities.
static void make_worlds(void) {
    store_lit_world("old/region", (wick_chunk_pos){-1, 0}, 2, 1, one_external);
    store_snbt("old/poi", 0, 0, "{Sections:{1:{Valid:1b,Records:[{pos:[I;0,20,0]}]}}}");
    write_snbt("row.schem", "{DataVersion:3700,Width:2s,Height:1s,Length:1s,Palette:{glowstone:0},"
                            "BlockData:[B;0,0],Entities:[{Id:'cow',Pos:[1d,1d,0d]}]}");
    assert_shell("cp -r old w && " PASTE "&& mv w new");
}

// Every other call fails for lack of space, and the rest are killed.
static void interrupt(const char *world, const char *command, int call) {
    char line[1024];
    snprintf(line, sizeof line,
             "rm -rf w; cp -r %s w; FAULT_AT=%d FAULT='%s' %s 2>.said; test $? = %d", world, call,
             call % 2 ? "kill -KILL $PPID" : "lasting", command, call % 2 ? 128 + 9 : 2);
    assert_shell(line);
}

#define UNDO_ALL "while ls w/wick-undo/*.undo >.out 2>&1; do " UNDO "|| exit 1; done"

static void an_interrupted_paste_is_undone(void **state) {
    (void)state;
    make_worlds();
    for (int call = count_calls(); call > 0; call--) {
        interrupt("old", PASTE, call);
        assert_shell(UNDO_ALL);
        assert_true(has_same_chunks("w", "old"));
    }
}

static void an_interrupted_paste_is_finished(void **state) {
    (void)state;
    make_worlds();
    for (int call = count_calls(); call > 0; call -= 3) {
        interrupt("old", PASTE, call);
        assert_shell(PASTE "&& test -z \"$(find w -name '*draft')\"");
        assert_string_equal(saved_block("w", -1, 20, 0), "glowstone");
        assert_int_equal(saved_level("w/region", WICK_BLOCK_LIGHT, 0, 25, 0), 10);
        assert_string_equal(saved_tag("w/poi", 0, 0, "Sections/1"), "{Valid:0b,Records:[]}");
        assert_null(strstr(strstr(saved_tag("w/entities", 0, 0, "Entities"), "cow") + 1, "cow"));
        assert_shell(UNDO_ALL);
        assert_true(has_same_chunks("w", "old"));
    }
}

static void an_interrupted_undo_is_finished(void **state) {
    (void)state;
    make_worlds();
    assert_shell("cp -r new w && " UNDO);
    for (int call = count_calls(); call > 0; call--) {
        interrupt("new", UNDO, call);
        assert_shell(UNDO_ALL);
        assert_true(has_same_chunks("w", "old"));
    }
}

static void a_world_in_use_is_refused(void **state) {
    (void)state;
    make_worlds();
    const int lock = open("new/session.lock", O_RDWR);
    assert_int_equal(fcntl(lock, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}), 0);
    assert_bad_input(RUN_HOST("paste", "new", "row.schem", "0", "30", "0"), "the world is in use");
    assert_bad_input(RUN_HOST("undo", "new"), "the world is in use");
    assert_bad_input(RUN_HOST("copy", "new", "0,0,0,1,1,1", "--out", "a.schem"),
                     "the world is in use");
    close(lock);
    // A game before 1.16 takes no lock.
    write_snbt("other.schem", "{Width:1s,Height:1s,Length:1s,Palette:{dirt:0},BlockData:[B;0]}");
    assert_shell("cp -r old w && cp -r old other && " FAULTY("paste other other.schem 5 20 5"));
    assert_shell("FAULT_AT=1 FAULT='cp other/region/r.0.0.mca w/region' " PASTE
                 "2>.said; test $? = 2");
    assert_shell("grep -q 'another program changed chunk 0, 0' .said");
    assert_string_equal(saved_block("w", 5, 20, 5), "dirt");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(an_interrupted_paste_is_undone),
        scratch_test(an_interrupted_paste_is_finished),
        scratch_test(an_interrupted_undo_is_finished),
        scratch_test(a_world_in_use_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
