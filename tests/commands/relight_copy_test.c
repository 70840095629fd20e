// wick-host relight --out.

#include "commands/dark_world.h"
#include "support/check.h"

static const wick_chunk_pos corner = {-2, -2};

static unsigned darken_externally(lit_chunk *chunk) {
    return darken(chunk) | (chunk->recipe.x == 0 ? REGION_EXTERNAL : 0);
}

// The same server three times: to copy, to compare that with, and relit in place.
static void make_servers(void) {
    store_lit_world("a/w/region", corner, 5, 5, darken_externally);
    store_lit_world("a/w/dimensions/mod/moon/region", corner, 3, 3, darken);
    store_lit_world("a/w_nether/DIM-1/region", corner, 3, 3, darken);
    store_chunk("a/w/region", &(chunk_recipe){99, 99, .status = "minecraft:noise"});
    write_text("a/w/entities/r.0.0.mca", "cows");
    write_text("a/w/.hidden", "");
    assert_shell("mkdir a/w/empty && touch a/w/session.lock a/w_nether/session.lock &&"
                 "cp -r a before && cp -r a relit && \"$WICK_HOST\" relight relit/w");
}

static void the_copy_is_full_and_the_source_untouched(void **state) {
    (void)state;
    make_servers();
    assert_shell("touch -d 2001-02-03 a/w/.hidden && chmod 440 a/w/.hidden");
    assert_relit(RUN_HOST("relight", "a/w", "--out", "b/w", "--json", "--dry-run"), 0, 40, 3);
    assert_shell("test ! -e b");
    const host_run *run = RUN_HOST("relight", "a/w/", "--out", "b/w/", "--json");
    assert_relit(run, 0, 40, 3);
    assert_true(json_is_true(json_object_get(run->json, "copy_complete")));
    assert_shell("diff -r a before && diff -r b relit");
    assert_shell("test $(stat -c %a:%Y b/w/.hidden) = 640:$(stat -c %Y a/w/.hidden)");
}

static void what_is_not_selected_is_copied_as_it_is(void **state) {
    (void)state;
    make_servers();
    assert_relit(RUN_HOST("relight", "a/w", "--out", "b/w", "--json", "--dimension", "nether"), 0,
                 6, 3);
    assert_shell("diff -r b/w before/w && diff -r b/w_nether relit/w_nether");
    assert_relit(RUN_HOST("relight", "a/w/region", "--out", "c", "--json"), 0, 25, 0);
    assert_shell("diff -r c relit/w/region");
    assert_shell(
        "cd a/w && \"$WICK_HOST\" relight . --out ../../d/w && diff -r ../../d ../../relit");
}

static void shards_share_one_copy(void **state) {
    (void)state;
    make_servers();
    assert_mentions(RUN_HOST("relight", "a/w", "--out", "b/w", "--shard", "0/2")->out,
                    "when the other shards are done");
    assert_bad_input(RUN_HOST("relight", "a/w", "--out", "b/w", "--shard", "1/3"), "not empty");
    assert_bad_input(RUN_HOST("relight", "before/w", "--out", "b/w", "--shard", "1/2"),
                     "not empty");
    assert_mentions(RUN_HOST("relight", "a/w", "--out", "b/w", "--shard", "1/2")->out,
                    "is complete");
    assert_shell("for i in 1 2 3 4; do \"$WICK_HOST\" relight a/w --out c/w --shard $i/4 & done;"
                 "wait; diff -r b relit && diff -r c relit && diff -r a before");
}

static void a_source_that_changed_is_not_mixed_in(void **state) {
    (void)state;
    make_servers();
    RUN_OK("relight", "a/w", "--out", "b/w", "--shard", "0/2");
    // The clock of files may be coarse.
    assert_shell(
        "touch .then; until [ a/w/region/r.0.0.mca -nt .then ]; do touch a/w/region/*; done");
    assert_bad_input(RUN_HOST("relight", "a/w", "--out", "b/w", "--shard", "1/2"),
                     "has changed since");
}

static void nothing_that_exists_is_overwritten(void **state) {
    (void)state;
    make_servers();
    assert_shell("ln -s a/w alias && mkdir -p used/w_nether && touch used/w_nether/file");
    static const char *const within[] = {"a/w", "a/w/new/deep", "alias/new", "a/w_nether/new",
                                         "a/w/region/.."};
    for (size_t i = 0; i < COUNT_OF(within); i++)
        assert_bad_input(RUN_HOST("relight", "a/w", "--out", within[i]), "lies within the world");
    assert_bad_input(RUN_HOST("relight", "a/w", "--out", "a"), "is not empty");
    assert_bad_input(RUN_HOST("relight", "a/w", "--out", "before/w"), "is not empty");
    assert_bad_input(RUN_HOST("relight", "a/w", "--out", "used/w"), "w_nether is not empty");
    assert_bad_input(RUN_HOST("relight", "a/w", "--out", "used/w_nether/file"), "is not a folder");
    assert_shell("diff -r a before && test ! -e used/w");
}

static void the_copy_shares_nothing_with_its_source(void **state) {
    (void)state;
    make_servers();
    assert_shell("mv a/w/region disk && ln -s \"$PWD/disk\" a/w/region && ln -s nowhere a/w/lost &&"
                 "ln -s ../w_nether/DIM-1 a/w/DIM-1");
    const host_run *run = RUN_HOST("relight", "a/w", "--out", "b/w", "--json");
    assert_relit(run, 0, 40, 3);
    assert_mentions(run->err, "a/w/lost: a link that leads nowhere");
    assert_shell(
        "diff -r disk before/w/region && diff -r a/w_nether before/w_nether &&"
        "rm -r a/w_nether disk && mv b moved && diff -r -x DIM-1 moved/w relit/w &&"
        "diff -r moved/w_nether relit/w_nether && diff -r moved/w/DIM-1 relit/w_nether/DIM-1");
    assert_shell("ln -s .. before/w/empty/up");
    assert_bad_input(RUN_HOST("relight", "before/w", "--out", "c/w"), "leads in a circle");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_copy_is_full_and_the_source_untouched),
        scratch_test(what_is_not_selected_is_copied_as_it_is),
        scratch_test(shards_share_one_copy),
        scratch_test(a_source_that_changed_is_not_mixed_in),
        scratch_test(nothing_that_exists_is_overwritten),
        scratch_test(the_copy_shares_nothing_with_its_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
