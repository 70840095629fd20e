// Regions, masks and patterns.

#include "edit/fixture.h"
#include "edit/paint_reference.h"

#define PLAIN(block) SIZED(wick_brush, block)
#define MASKED(block, terms)                                                                       \
    SIZED(wick_brush, block, .mask = (terms), .mask_count = COUNT_OF(terms),                       \
          .mask_stride = sizeof *(terms))

static void painting_agrees_with_the_reference(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(6); seed++) {
        prng rng = {(uint64_t)seed};
        test_world *w = open_editable((host_options){.baseline_cpu = seed % 2});
        w->blocks.view_seed = (uint64_t)seed * 100;
        randomise_world(w, &rng);
        const wick_handle contents = make_buffer(w, (uint32_t)seed / 2 % 3);
        const wick_handle other = make_buffer(w, WICK_TRACK_AUTO);
        block_array *array = array_new(), *other_array = array_new();
        for (int i = 0; i < 6; i++)
            assert_ok(change_at_random(w, other, other_array, &rng, &error));
        const wick_handle backdrops[] = {w->handle, w->handle, other, 0};
        const block_array *models[] = {world_contents(w), world_contents(w), other_array, NULL};
        for (int step = 0; step < 25; step++) {
            random_brush made;
            make_random_brush(&made, &rng);
            const wick_region region = random_region(&rng);
            const int under = rng_below(&rng, COUNT_OF(backdrops));
            fail_allocation(rng_chance(&rng, 30) ? 1 + rng_below(&rng, 1 << step % 7) : 0, false);
            wick_error ignored;
            const wick_status status = w->host->edits.paint(
                w->host->loader.engine, contents, backdrops[under], &region, &made.brush, &ignored);
            assert_int_equal(status, faults.injected ? WICK_NO_MEMORY : WICK_OK);
            stop_faults();
            if (status == WICK_OK)
                array_paint(array, models[under], &region, &made.brush);
            assert_buffer_is(w, contents, array);
            const wick_box gone = random_box(&rng);
            assert_ok(EDITS(w, unset, contents, &gone));
            array_unset(array, gone);
        }
        free(array);
        free(other_array);
        world_close(w);
    }
}

static uint64_t count_painted(test_world *w, const wick_region *region) {
    wick_handle contents;
    wick_buffer_info info = {.size = sizeof info};
    assert_ok(EDITS(w, create_buffer, NULL, &contents));
    assert_ok(EDITS(w, paint, contents, 0, region, PLAIN(TOY_ORE)));
    assert_ok(EDITS(w, buffer_info, contents, &info));
    assert_ok(EDITS(w, destroy_buffer, contents));
    return info.blocks;
}

static void regions_have_the_cells_counted_by_hand(void **state) {
    test_world *w = *state;
    const uint32_t hollow = WICK_REGION_HOLLOW;
    assert_int_equal(count_painted(w, SIZED(wick_region, WICK_REGION_SPHERE, 0, 0)), 1);
    // A cube of 27 without its corners, and then without its centre.
    assert_int_equal(count_painted(w, SIZED(wick_region, WICK_REGION_SPHERE, 0, 1)), 19);
    assert_int_equal(count_painted(w, SIZED(wick_region, WICK_REGION_SPHERE, hollow, 1)), 18);
    // A square of 25 without its corners, four high, and then without its middle nine.
    assert_int_equal(count_painted(w, SIZED(wick_region, WICK_REGION_CYLINDER, 0, 2, .to_y = -3)),
                     84);
    assert_int_equal(
        count_painted(w, SIZED(wick_region, WICK_REGION_CYLINDER, hollow, 2, .to_x = 3)), 48);
    assert_int_equal(count_painted(w, SIZED(wick_region, WICK_REGION_BOX, hollow, 9, 3, 3, 3)), 56);
    assert_int_equal(count_painted(w, SIZED(wick_region, WICK_REGION_LINE, 0, 0, 900, -70, 333)),
                     901);
}

static void a_region_is_cut_to_the_bounds(void **state) {
    test_world *w = *state;
    wick_handle contents;
    assert_ok(EDITS(w, create_buffer, NULL, &contents));
    const wick_region line = {sizeof line, WICK_REGION_LINE, 0,         0,         INT32_MIN,
                              INT32_MIN,   INT32_MIN,        INT32_MAX, INT32_MAX, INT32_MAX};
    const wick_region far = {sizeof far,      WICK_REGION_SPHERE, 0,
                             WICK_MAX_RADIUS, .x = INT32_MAX,     INT32_MIN};
    assert_ok(EDITS(w, paint, contents, w->handle, &line, PLAIN(TOY_ORE)));
    assert_ok(EDITS(w, paint, contents, w->handle, &far, PLAIN(TOY_ORE)));
    block_array *diagonal = array_new();
    for (int32_t i = LOW; i <= HIGH; i++)
        array_set(diagonal, cell_at(i, i, i), TOY_ORE, 0);
    assert_buffer_is(w, contents, diagonal);
    free(diagonal);
}

enum { SAMPLE_SIDE = 48, SAMPLES = SAMPLE_SIDE * SAMPLE_SIDE * SAMPLE_SIDE };

static uint32_t *paint_sample(test_world *w, uint64_t seed) {
    static const wick_weighted_state pattern[] = {{0, 50}, {1, 0}, {2, 49}, {3, 1}};
    const wick_handle contents = make_buffer(w, WICK_TRACK_AUTO);
    uint32_t *states = must_allocate(SAMPLES, sizeof *states);
    assert_ok(EDITS(w, paint, contents, 0,
                    SIZED(wick_region, WICK_REGION_BOX, 0, 0, LOW, LOW, LOW, HIGH, HIGH, HIGH),
                    SIZED(wick_brush, 0, pattern, COUNT_OF(pattern), sizeof *pattern, seed)));
    assert_ok(EDITS(w, get_box, contents, WICK_LIST_BLOCKS, &EVERYWHERE, UNSET, states, SAMPLES));
    return states;
}

// Each margin is about five standard deviations.
static void a_pattern_follows_its_weights_without_streaks(void **state) {
    uint32_t *first = paint_sample(*state, 1), *second = paint_sample(*state, 2);
    int counts[4] = {0};
    for (size_t i = 0; i < SAMPLES; i++)
        counts[first[i]]++;
    assert_in_range(counts[0], SAMPLES / 2 - 850, SAMPLES / 2 + 850);
    assert_int_equal(counts[1], 0);
    assert_in_range(counts[3], SAMPLES / 100 - 170, SAMPLES / 100 + 170);
    // A cell says nothing about its neighbours, its match in the next section, or another seed.
    static const size_t steps[] = {0, 1, 2, 16, SIDE, 16 * SIDE, SIDE * SIDE, 16 * SIDE * SIDE};
    for (size_t k = 0; k < 2 * COUNT_OF(steps); k++) {
        const uint32_t *other = k % 2 || k == 0 ? second : first;
        int alike = 0;
        for (size_t i = 0; i < SAMPLES; i++)
            alike += (first[i] == 0) == (other[(i + steps[k / 2]) % SAMPLES] == 0);
        assert_in_range(alike, SAMPLES / 2 - 850, SAMPLES / 2 + 850);
    }
    free(first);
    free(second);
}

static void a_mask_needs_only_the_chunks_that_it_reads(void **state) {
    test_world *w = *state;
    const wick_handle contents = make_buffer(w, WICK_TRACK_AUTO);
    const wick_mask_term exposed[] = {{.kind = WICK_MASK_EXPOSED}},
                         air[] = {{.kind = WICK_MASK_AIR}};
    wick_region ball = {sizeof ball, WICK_REGION_SPHERE, .radius = 3, 11, -8, 8};
    world_unload(w, 1, 0);
    assert_ok(EDITS(w, paint, contents, w->handle, &ball, MASKED(TOY_ORE, exposed)));
    ball.x++;
    assert_ok(EDITS(w, paint, contents, w->handle, &ball, MASKED(TOY_ORE, air)));
    assert_refused(EDITS(w, paint, contents, w->handle, &ball, MASKED(TOY_ORE, exposed)),
                   WICK_ABSENT, "chunk 1, 0 is not loaded");
    uint32_t found;
    assert_refused(EDITS(w, get_block, contents, 15, -8, 8, &found), WICK_ABSENT, "no block");
    assert_ok(WORLD_CALL(w, worlds.exclude_chunk, 1, 0));
    assert_ok(EDITS(w, paint, contents, w->handle, &ball, MASKED(TOY_ORE, exposed)));
    assert_ok(EDITS(w, get_block, contents, 15, -8, 8, &found));
}

static void bad_brushes_and_regions_are_named(void **state) {
    test_world *w = *state;
    const wick_handle contents = make_buffer(w, WICK_TRACK_AUTO);
    const wick_region cell = {.size = sizeof cell};
    const wick_mask_term lone[] = {{.kind = WICK_MASK_AIR}, {.kind = WICK_MASK_AND}},
                         unknown[] = {{.kind = 6}}, no_states[] = {{.kind = WICK_MASK_STATES, 1}};
    wick_weighted_state pattern[2] = {0};
    const wick_brush weighted = {sizeof weighted, 0, pattern, 2, .pattern_stride = sizeof *pattern};
    assert_refused(EDITS(w, paint, contents, 0, &cell, MASKED(1, lone)), WICK_INVALID,
                   "term 1 of the mask needs 2 before it, and has 1");
    assert_refused(EDITS(w, paint, contents, 0, &cell, MASKED(1, unknown)), WICK_UNSUPPORTED,
                   "term 6");
    assert_refused(EDITS(w, paint, contents, 0, &cell, MASKED(1, no_states)), WICK_INVALID, "NULL");
    assert_refused(EDITS(w, paint, contents, 0, &cell, &weighted), WICK_INVALID, "add up to 0");
    pattern[0].weight = pattern[1].weight = 1U << 31;
    assert_refused(EDITS(w, paint, contents, 0, &cell, &weighted), WICK_INVALID, "to 4294967296");
    assert_refused(EDITS(w, paint, contents, 0, SIZED(wick_region, 4), PLAIN(1)), WICK_UNSUPPORTED,
                   "kind 4");
    assert_refused(EDITS(w, paint, contents, 0,
                         SIZED(wick_region, WICK_REGION_CYLINDER, .x = 1, .y = 1), PLAIN(1)),
                   WICK_INVALID, "does not lie along x, y or z");
    assert_refused(EDITS(w, paint, contents, 0, NULL, PLAIN(1)), WICK_INVALID,
                   "wick_region is NULL");
    assert_refused(EDITS(w, paint, contents, 0, &cell, NULL), WICK_INVALID, "wick_brush is NULL");
    assert_refused(EDITS(w, paint, contents, 77, &cell, PLAIN(1)), WICK_STALE_HANDLE,
                   "world or buffer");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(painting_agrees_with_the_reference),
        WITH_WORLD(regions_have_the_cells_counted_by_hand),
        WITH_WORLD(a_region_is_cut_to_the_bounds),
        WITH_WORLD(a_pattern_follows_its_weights_without_streaks),
        WITH_WORLD(a_mask_needs_only_the_chunks_that_it_reads),
        WITH_WORLD(bad_brushes_and_regions_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
