// Slabs and budgets, with the example generator's terrain and carvers.

#include "gen/fixture.h"
#include "generator/generator.h"

enum { ACROSS = 3, HIGH = 3, COLUMNS = ACROSS * ACROSS, CUBES = COLUMNS * HIGH };
enum { AREA = GENERATOR_SIDE * GENERATOR_SIDE, CELLS = AREA * GENERATOR_SIDE, SLAB = 8 * AREA };

static generator example;

static int make_generator(void **unused) {
    (void)unused;
    mc_error why;
    mc_blocks *table = block_table_create(&why);
    const bool made = table && generator_init(&example, 7, table, &why);
    mc_blocks_destroy(table);
    return !made;
}

static wick_pipeline_options up_to_carvers(uint32_t flags) {
    return options_of(example.stages, 2, GENERATOR_SIDE, WICK_PIPELINE_NO_WRITE | flags);
}

static test_pipeline *generate(wick_pipeline_options options, uint32_t workers, uint64_t order) {
    test_pipeline *p = gen_open((host_options){.workers = workers}, true);
    gen_declare(p, options);
    gen_request_shuffled(p, ACROSS, HIGH, ACROSS, &(prng){order});
    gen_settle(p);
    return p;
}

static void on_demand_computes_a_quarter_more_noise(void **unused) {
    (void)unused;
    test_pipeline *p = generate(up_to_carvers(WICK_PIPELINE_ON_DEMAND), 2, 1);
    assert_int_equal(gen_stage_stats(p, GENERATOR_TERRAIN).cells, CUBES * CELLS / 4 * 5);
    assert_int_equal(gen_stats(p).slabs, 0);
    gen_close(p);
}

static void the_cache_computes_nothing_twice_and_keeps_only_the_faces(void **unused) {
    (void)unused;
    for (uint32_t order = 0; order < 5; order++) {
        test_pipeline *p = generate(up_to_carvers(0), order, order);
        const wick_stage_stats noise = gen_stage_stats(p, GENERATOR_TERRAIN);
        assert_int_equal(noise.cells, CUBES * CELLS + COLUMNS * SLAB);
        assert_true(noise.slabs_reused > 0);
        assert_int_equal(gen_stats(p).slabs, 2 * COLUMNS);
        assert_int_equal(gen_stats(p).cube_bytes, 0);
        for (int i = 0; i < COLUMNS; i++)
            for (int32_t y = 0; y <= HIGH; y++)
                assert_int_equal(gen_cube_info(p, i % ACROSS, y, i / ACROSS).slabs_held,
                                 y == 0 || y == HIGH);
        assert_ok(PIPELINE_CALL(p, set_budgets, 0, WICK_NO_CACHE));
        assert_int_equal(gen_stats(p).slab_bytes, 0);
        assert_int_equal(gen_stats(p).slab_evictions, 2 * COLUMNS);
        gen_close(p);
    }
}

static void half_made_cubes_stay_under_their_budget(void **unused) {
    (void)unused;
    wick_pipeline_options options = generator_options(&example);
    options.flags = WICK_PIPELINE_NO_WRITE;
    test_pipeline *roomy = generate(options, 2, 1);
    options.cube_bytes = 5 << 20;
    test_pipeline *tight = generate(options, 2, 2);
    assert_true(gen_stats(roomy).peak_cube_bytes > 2 * options.cube_bytes);
    assert_true(gen_stats(tight).peak_cube_bytes <= options.cube_bytes);
    assert_int_equal(gen_hash(roomy), gen_hash(tight));
    gen_close(roomy);
    gen_close(tight);
}

// The lowest layers of each cube as they are now, which a scheduler without slabs would lend.
typedef uint32_t live_layers[HIGH + 1][ACROSS][ACROSS][SLAB];

static wick_status run_on_live_cubes(void *context, const wick_gen_task *task, wick_error *error) {
    live_layers *live = context;
    wick_gen_task *changed = (wick_gen_task *)task;
    wick_gen_input above;
    if (task->stage == GENERATOR_CARVERS) {
        above = task->inputs[0];
        above.slab = (*live)[above.y][above.z][above.x];
        changed->inputs = &above;
    }
    const wick_status status = example.stages[task->stage].run(&example, task, error);
    memcpy((*live)[task->y][task->z][task->x], task->blocks(task), sizeof(uint32_t[SLAB]));
    changed->inputs = NULL;
    return status;
}

static uint64_t hash_by_layers(const wick_stage *stages, bool downward) {
    test_pipeline *p = gen_open((host_options){0}, true);
    gen_declare(p, options_of(stages, 2, GENERATOR_SIDE, WICK_PIPELINE_NO_WRITE));
    for (int i = 0; i < CUBES; i++)
        gen_request(p, i % ACROSS, downward ? HIGH - 1 - i / COLUMNS : i / COLUMNS,
                    i / ACROSS % ACROSS, 0);
    gen_settle(p);
    const uint64_t hash = gen_hash(p);
    gen_close(p);
    return hash;
}

static void reading_the_live_cube_above_gives_another_world(void **unused) {
    (void)unused;
    const uint64_t right = hash_by_layers(example.stages, false);
    assert_int_equal(hash_by_layers(example.stages, true), right);
    wick_stage faulty[2] = {example.stages[0], example.stages[1]};
    faulty[0].flags = 0;
    faulty[0].run = faulty[1].run = run_on_live_cubes;
    faulty[0].context = faulty[1].context = must_allocate(1, sizeof(live_layers));
    // Going up, the cube above has not been carved yet. Going down, it has.
    assert_int_equal(hash_by_layers(faulty, false), right);
    assert_int_not_equal(hash_by_layers(faulty, true), right);
    free(faulty[0].context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_demand_computes_a_quarter_more_noise),
        cmocka_unit_test(the_cache_computes_nothing_twice_and_keeps_only_the_faces),
        cmocka_unit_test(half_made_cubes_stay_under_their_budget),
        cmocka_unit_test(reading_the_live_cube_above_gives_another_world),
    };
    return cmocka_run_group_tests(tests, make_generator, NULL);
}
