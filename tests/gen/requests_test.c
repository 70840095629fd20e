// Requests, failures, refusals, and the way of a cube into its world.

#include "gen/fixture.h"
#include "support/deferred_executor.h"

static const wick_stage_need ring = {.min_x = -1, .min_z = -1, .max_x = 1, .max_z = 1};

// Fails in cube 0, 0, 0 while its context says so.
static wick_status idle(void *context, const wick_gen_task *task, wick_error *error) {
    if (!context || !*(bool *)context || task->x || task->y || task->z)
        return WICK_OK;
    snprintf(error->message, sizeof error->message, "no such structure");
    return WICK_ABSENT;
}

static test_pipeline *open_idle(uint32_t workers, bool *broken) {
    const wick_stage stages[] = {{"starts", idle, .context = broken},
                                 {"later", idle, .needs = &ring, 1, sizeof ring}};
    test_pipeline *p = gen_open((host_options){.workers = workers}, true);
    gen_declare(p, options_of(stages, 2, 16, WICK_PIPELINE_NO_WRITE));
    return p;
}

static void exactly_the_needed_neighbours_come_up(void **unused) {
    (void)unused;
    test_pipeline *p = open_idle(0, NULL);
    const wick_cube_request early = {100, -WICK_MAX_CUBE_Y, 0, .stage = 0};
    assert_ok(PIPELINE_CALL(p, request, &early, 1, sizeof early));
    gen_request(p, 15, 0, -1, 0);
    gen_request(p, 16, 0, -1, 0);
    gen_settle(p);
    assert_int_equal(gen_stage_stats(p, 0).runs, 1 + 4 * 3);
    assert_int_equal(gen_stage_stats(p, 1).runs, 2);
    assert_int_equal(p->events[0].event.detail, 0);
    assert_int_equal(gen_cube_info(p, 17, 0, 0).stages_run, 1);
    gen_request(p, 15, 0, -1, 0);
    gen_settle(p);
    assert_int_equal(gen_find(p, WICK_EVENT_CUBE_READY, 15, 0, -1)->event.value, 1);
    const wick_cube_request again = {15, 0, -1, .stage = 1, .flags = WICK_REQUEST_AGAIN};
    assert_ok(PIPELINE_CALL(p, request, &again, 1, sizeof again));
    gen_settle(p);
    assert_int_equal(gen_stage_stats(p, 1).repeats, 1);
    gen_close(p);
}

static void priorities_cancelling_and_the_budget_are_obeyed(void **unused) {
    (void)unused;
    test_pipeline *p = open_idle(0, NULL);
    for (int32_t i = 0; i < 4; i++)
        gen_request(p, 10 * i, 0, 0, 1);
    gen_tick(p, 4, NULL);
    const uint64_t begun = gen_stage_stats(p, 0).runs;
    assert_in_range(begun, 1, 4);
    assert_ok(PIPELINE_CALL(p, cancel, 0, 0, 0));
    assert_refused(PIPELINE_CALL(p, cancel, 0, 0, 0), WICK_ABSENT, "no request");
    gen_tick(p, 4, NULL);
    gen_request(p, 30, 0, 0, 2);
    gen_settle(p);
    assert_int_equal(p->event_count, 3);
    for (int i = 0; i < 3; i++)
        assert_int_equal(p->events[i].event.x, ((int[]){30, 10, 20})[i]);
    assert_int_equal(gen_stage_stats(p, 0).runs, begun + 3 * 9);
    gen_close(p);
}

// One request draws in more cubes than the budget holds, but the next in a row adds only a few.
static void wide_margins_do_not_hold_workers_to_one_request_a_tick(void **unused) {
    (void)unused;
    enum { REQUESTS = 100, BUDGET_CUBES = 200 };
    static const wick_stage_need wide = {.min_x = -8, .min_z = -8, .max_x = 8, .max_z = 8};
    const wick_stage stages[] = {{.run = idle}, {.run = idle, .needs = &wide, 1, sizeof wide}};
    deferred_executor executor = {.hold_all = true};
    test_pipeline *p = gen_open(
        (host_options){.workers = 1, .submit = deferred_submit, .executor = &executor}, true);
    wick_pipeline_options options = options_of(stages, 2, 16, WICK_PIPELINE_NO_WRITE);
    options.cube_bytes = BUDGET_CUBES * sizeof(uint32_t[WICK_SECTION_CELLS]);
    gen_declare(p, options);
    for (int32_t x = 0; x < REQUESTS; x++)
        gen_request(p, x, 0, 0, 0);
    for (int tick = 0; tick < REQUESTS / 8; tick++) {
        wick_tick_report report;
        assert_int_equal(gen_tick(p, 100000, &report), WICK_OK);
        assert_true(report.running <= BUDGET_CUBES / 17);
        deferred_drain(&executor);
    }
    assert_int_equal(gen_stage_stats(p, 1).runs, REQUESTS);
    gen_close(p);
}

static void a_failure_takes_down_only_what_depends_on_it(void **unused) {
    (void)unused;
    for (uint32_t workers = 0; workers <= 2; workers += 2) {
        bool broken = true;
        test_pipeline *p = open_idle(workers, &broken);
        for (int32_t x = 0; x < 4; x++)
            gen_request(p, x, 0, 0, 0);
        gen_settle(p);
        for (int32_t x = 0; x < 4; x++)
            assert_non_null(
                gen_find(p, x < 2 ? WICK_EVENT_CUBE_FAILED : WICK_EVENT_CUBE_READY, x, 0, 0));
        const cube_event *failed = gen_find(p, WICK_EVENT_CUBE_FAILED, 1, 0, 0);
        assert_string_equal(failed->message, "stage 0 (starts) of cube 0, 0, 0: no such structure");
        assert_int_equal(failed->event.value, WICK_ABSENT);
        host_swap(p->host);
        assert_int_equal(gen_stats(p).failed_requests, 2);
        assert_int_equal(gen_cube_info(p, 0, 0, 0).stages_failed, 1);
        broken = false;
        assert_ok(PIPELINE_CALL(p, retry));
        gen_settle(p);
        assert_int_equal(gen_stats(p).finished_cubes, 4);
        assert_int_equal(p->event_count, 6);
        gen_close(p);
    }
}

enum { GROUND = 8, CLIFF = 50 };

// Ground under a roof of rock, and a biome that tells where it is.
static wick_status overhang(void *context, const wick_gen_task *task, wick_error *error) {
    (void)error;
    uint32_t *blocks = task->blocks(task), *biomes = task->biomes(task);
    const uint32_t area = task->side * task->side, quarter = task->side / 4;
    for (uint32_t i = 0; i < area * task->layers; i++) {
        const int32_t y = task->min_y + (int32_t)(i / area);
        blocks[i] =
            y < GROUND || y == CLIFF ? (context ? *(uint32_t *)context : TOY_STONE) : TOY_AIR;
    }
    for (uint32_t i = 0; i < area * task->layers / 64; i++)
        biomes[i] = (uint32_t)task->min_x + i % quarter * 4 +
                    100 * ((uint32_t)task->min_y + i / quarter / quarter * 4);
    return WICK_OK;
}

static const wick_stage overhang_stage = {.run = overhang};

static uint32_t sky_on_ground(test_pipeline *p) {
    uint32_t level;
    assert_ok(WORLD_CALL(p->world, light.get_level, WICK_SKY_LIGHT, 16, GROUND, 16, &level));
    return level;
}

static void ground_is_shaded_by_a_cliff_that_comes_later(void **unused) {
    (void)unused;
    test_pipeline *p = gen_open((host_options){.workers = 2}, true);
    world_load_all(p->world);
    gen_declare(p, options_of(&overhang_stage, 1, 32, 0));
    gen_request(p, 0, 0, 0, 0);
    gen_settle(p);
    assert_int_equal(sky_on_ground(p), 15);
    gen_request(p, 0, 1, 0, 0);
    gen_request(p, 0, 2, 0, 0);
    gen_settle(p);
    assert_int_equal(sky_on_ground(p), 0);
    assert_int_equal(gen_find(p, WICK_EVENT_CUBE_READY, 0, 1, 0)->event.data_bytes, 0);
    assert_true(gen_find(p, WICK_EVENT_CUBE_READY, 0, 2, 0)->event.data_bytes > 0);
    gen_close(p);
}

static void every_shape_waits_for_its_chunks_and_outlasts_a_failed_write(void **unused) {
    (void)unused;
    static const uint32_t shapes[][2] = {
        {16, WICK_PIPELINE_COLUMNS}, {32, WICK_PIPELINE_COLUMNS}, {64, 0}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        test_pipeline *p = gen_open((host_options){0}, i != 1);
        gen_declare(
            p, options_of(&overhang_stage, 1, shapes[i][0], shapes[i][1] | WICK_PIPELINE_BIOMES));
        gen_request(p, 0, 0, 0, 0);
        wick_tick_report report;
        gen_tick(p, 0, NULL);
        host_swap(p->host);
        gen_tick(p, 0, &report);
        assert_int_equal(report.waiting, 1);
        assert_int_equal(p->event_count, (i + 1) * (i + 1));
        assert_non_null(gen_find(p, WICK_EVENT_CUBE_WANTS_CHUNK, (int32_t)i, 0, 0));
        world_load_all(p->world);
        inject_fault(BLOCK_WRITES, 3 + 4 * (int)i, false);
        assert_int_equal(gen_tick(p, 0, NULL), WICK_HOST_FAILED);
        host_swap(p->host);
        gen_settle(p);
        const int32_t last = 16 * (int32_t)i + 15;
        for (int32_t y = 0; y < WORLD_HEIGHT; y++)
            assert_int_equal(model_get(&p->world->blocks, last, y, last), y < GROUND || y == CLIFF);
        assert_int_equal(*model_biome(&p->world->blocks, 16 * (int32_t)i + 4, 56, 0),
                         16 * i + 4 + 100 * 56);
        assert_int_equal(gen_stage_stats(p, 0).runs, 1);
        gen_close(p);
    }
}

static void supplied_cubes_are_kept_or_built_on(void **unused) {
    (void)unused;
    static const uint32_t blocks[WICK_SECTION_CELLS] = {TOY_LAMP};
    const wick_stage stages[] = {overhang_stage, {.run = idle}};
    test_pipeline *p = gen_open((host_options){0}, true);
    world_load_all(p->world);
    gen_declare(p, options_of(stages, 2, 16, 0));
    assert_ok(PIPELINE_CALL(p, supply, 0, 0, 0, WICK_LAST_STAGE, NULL, NULL));
    assert_ok(PIPELINE_CALL(p, supply, 1, 0, 0, 0, blocks, NULL));
    for (int32_t x = 0; x < 3; x++)
        gen_request(p, x, 0, 0, 0);
    gen_settle(p);
    for (int32_t x = 0; x < 3; x++)
        assert_int_equal(model_get(&p->world->blocks, 16 * x, 0, 0),
                         ((uint32_t[]){TOY_AIR, TOY_LAMP, TOY_STONE})[x]);
    assert_int_equal(gen_stage_stats(p, 0).runs, 1);
    assert_refused(PIPELINE_CALL(p, supply, 2, 0, 0, 0, blocks, NULL), WICK_INVALID, "is finished");
    assert_refused(PIPELINE_CALL(p, supply, 2, 1, 0, 0, NULL, NULL), WICK_INVALID,
                   "needs its blocks");
    gen_close(p);
}

// Its cube 0, 0, 0 covers four chunks, with two sections in each.
static test_pipeline *open_overhang(void) {
    test_pipeline *p = gen_open((host_options){0}, true);
    gen_declare(p, options_of(&overhang_stage, 1, 32, 0));
    gen_request(p, 0, 0, 0, 0);
    return p;
}

static void a_request_after_a_cancel_asks_for_its_chunks_again(void **unused) {
    (void)unused;
    test_pipeline *p = open_overhang();
    gen_settle(p);
    assert_int_equal(p->event_count, 4);
    assert_ok(PIPELINE_CALL(p, cancel, 0, 0, 0));
    gen_request(p, 0, 0, 0, 0);
    gen_settle(p);
    assert_int_equal(p->event_count, 8);
    gen_close(p);
}

static void a_finished_cube_stays_so_unless_it_is_made_again_to_the_end(void **unused) {
    (void)unused;
    const wick_stage stages[] = {overhang_stage, {.run = idle}};
    for (uint32_t stage = 0; stage < COUNT_OF(stages); stage++) {
        test_pipeline *p = gen_open((host_options){0}, true);
        world_load_all(p->world);
        gen_declare(p, options_of(stages, 2, 16, 0));
        gen_request(p, 0, 0, 0, 0);
        gen_settle(p);
        const wick_cube_request again = {.stage = stage, .flags = WICK_REQUEST_AGAIN};
        assert_ok(PIPELINE_CALL(p, request, &again, 1, sizeof again));
        host_swap(p->host);
        if (stage == 1)
            assert_ok(PIPELINE_CALL(p, cancel, 0, 0, 0));
        gen_settle(p);
        gen_request(p, 0, 0, 0, 0);
        gen_settle(p);
        assert_int_equal(callback_count(BLOCK_WRITES), 1);
        gen_close(p);
    }
}

static void a_second_delivery_writes_a_chunk_that_has_come_to_exist(void **unused) {
    (void)unused;
    test_pipeline *p = open_overhang();
    assert_ok(WORLD_CALL(p->world, worlds.exclude_chunk, 0, 0));
    for (int32_t i = 1; i < 4; i++)
        world_load(p->world, i % 2, i / 2, 0);
    inject_fault(BLOCK_WRITES, 3, false);
    assert_int_equal(gen_tick(p, 0, NULL), WICK_HOST_FAILED);
    world_load_all(p->world);
    gen_settle(p);
    assert_int_equal(model_get(&p->world->blocks, 0, 0, 0), TOY_STONE);
    assert_int_equal(callback_count(BLOCK_WRITES), 4 * 2 + 1);
    gen_close(p);
}

static void a_supplied_cube_replaces_what_a_failed_delivery_wrote(void **unused) {
    (void)unused;
    static const uint32_t blocks[32 * 32 * 32] = {TOY_LAMP};
    test_pipeline *p = open_overhang();
    world_load_all(p->world);
    inject_fault(BLOCK_WRITES, 3, false);
    assert_int_equal(gen_tick(p, 0, NULL), WICK_HOST_FAILED);
    assert_ok(PIPELINE_CALL(p, supply, 0, 0, 0, WICK_LAST_STAGE, blocks, NULL));
    gen_settle(p);
    assert_int_equal(model_get(&p->world->blocks, 0, 0, 0), TOY_LAMP);
    gen_close(p);
}

static void a_cube_that_cannot_be_written_holds_up_no_other(void **unused) {
    (void)unused;
    test_pipeline *p = open_overhang();
    world_load_all(p->world);
    p->world->blocks.present[model_chunk(&p->world->blocks, 2, 2)] = false;
    gen_request(p, 1, 0, 1, WICK_MAX_PRIORITY);
    for (int tick = 0; tick < 2; tick++)
        assert_int_equal(gen_tick(p, 0, NULL), WICK_HOST_FAILED);
    assert_non_null(gen_find(p, WICK_EVENT_CUBE_READY, 0, 0, 0));
    gen_close(p);
}

static wick_status count_run(void *context, const wick_gen_task *task, wick_error *error) {
    (void)task, (void)error;
    ++*(atomic_int *)context;
    return WICK_OK;
}

static void a_stage_that_was_replaced_never_runs_again(void **unused) {
    (void)unused;
    atomic_int old_runs = 0, new_runs = 0;
    const wick_stage stage = {.run = count_run, .context = &old_runs};
    test_pipeline *p = gen_open((host_options){.workers = 2}, true);
    gen_declare(p, options_of(&stage, 1, 16, WICK_PIPELINE_NO_WRITE));
    gen_request_shuffled(p, 10, 5, 10, &(prng){1});
    gen_tick(p, 300, NULL);
    assert_refused(PIPELINE_CALL(p, set_stage, 1, idle, NULL), WICK_INVALID, "no stage 1");
    assert_refused(PIPELINE_CALL(p, set_stage, 0, NULL, NULL), WICK_INVALID, "needs a function");
    assert_ok(PIPELINE_CALL(p, set_stage, 0, count_run, &new_runs));
    const int before = old_runs;
    host_swap(p->host);
    gen_settle(p);
    assert_int_equal(old_runs, before);
    assert_int_equal(new_runs, 500 - before);
    gen_close(p);
}

static wick_status overreach(void *context, const wick_gen_task *task, wick_error *error) {
    (void)context, (void)error;
    const wick_gen_write far = {.x = task->min_x - 3};
    task->write(task, &far, 1, sizeof far);
    task->biomes(task);
    return WICK_OK;
}

static void a_stage_that_breaks_the_rules_fails(void **unused) {
    (void)unused;
    static uint32_t large_state = 256;
    const wick_stage stages[] = {{"beyond its reach", overreach, .reach_x = 2},
                                 {"declares no reach", overreach, .flags = WICK_STAGE_LAYERED},
                                 {"does not fit", overhang, .context = &large_state}};
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        test_pipeline *p = gen_open((host_options){0}, true);
        world_load_all(p->world);
        wick_stage unnamed = stages[i];
        unnamed.name = NULL;
        gen_declare(p, options_of(&unnamed, 1, 16, 0));
        gen_request(p, 0, 0, 0, 0);
        gen_settle(p);
        assert_mentions(p->events[0].message, stages[i].name);
        gen_close(p);
    }
}

static void refuse_stage(test_pipeline *p, wick_stage second, wick_stage_need need, uint32_t flags,
                         wick_status status, const char *words) {
    second.needs = &need;
    second.need_count = 1;
    second.need_stride = sizeof need;
    const wick_stage stages[] = {{.run = idle}, second};
    const wick_pipeline_options options = options_of(stages, 2, 16, flags);
    assert_refused(WORLD_CALL(p->world, gen.create_pipeline, &options, &p->handle), status, words);
}

static void bad_declarations_and_calls_are_refused(void **unused) {
    (void)unused;
    test_pipeline *p = gen_open((host_options){0}, true);
    const wick_stage fine = {.name = "caves", .run = idle};
    refuse_stage(p, fine, (wick_stage_need){.stage = 1}, 0, WICK_INVALID,
                 "(caves): it needs stage 1");
    refuse_stage(p, fine, (wick_stage_need){.min_z = 1}, 0, WICK_INVALID, "minimum above");
    refuse_stage(p, fine, (wick_stage_need){.min_x = INT32_MIN}, 0, WICK_LIMIT, "32 cubes");
    refuse_stage(p, fine, (wick_stage_need){0, -32, -32, -32, 32, 32, 32}, 0, WICK_LIMIT, "add up");
    refuse_stage(p, fine, (wick_stage_need){.max_y = 1}, WICK_PIPELINE_COLUMNS, WICK_INVALID,
                 "columns");
    refuse_stage(p, (wick_stage){0}, ring, 0, WICK_INVALID, "no function");
    refuse_stage(p, (wick_stage){.run = idle, .slab_layers = 17}, ring, 0, WICK_INVALID,
                 "17 layers");
    refuse_stage(p, (wick_stage){.run = idle, .slab_layers = 1, .reach_up = 1}, ring, 0,
                 WICK_INVALID, "cannot have a slab");
    gen_declare(p, options_of(&fine, 1, 0, 0));
    refuse_stage(p, fine, ring, 0, WICK_LIMIT, "has a pipeline already");
    const wick_cube_request bad[][2] = {
        {{0}, {.x = INT32_MAX}}, {{0}, {.stage = 1}}, {{0}, {.priority = 8}}};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_refused(PIPELINE_CALL(p, request, bad[i], 2, sizeof **bad), WICK_INVALID,
                       ((const char *[]){"out of range", "no stage 1", "priority 8"})[i]);
    assert_int_equal(gen_stats(p).requests, 0);
    assert_ok(PIPELINE_CALL(p, destroy_pipeline));
    assert_refused(PIPELINE_CALL(p, retry), WICK_STALE_HANDLE, "pipeline");
    gen_close(p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exactly_the_needed_neighbours_come_up),
        cmocka_unit_test(priorities_cancelling_and_the_budget_are_obeyed),
        cmocka_unit_test(wide_margins_do_not_hold_workers_to_one_request_a_tick),
        cmocka_unit_test(a_failure_takes_down_only_what_depends_on_it),
        cmocka_unit_test(ground_is_shaded_by_a_cliff_that_comes_later),
        cmocka_unit_test(every_shape_waits_for_its_chunks_and_outlasts_a_failed_write),
        cmocka_unit_test(supplied_cubes_are_kept_or_built_on),
        cmocka_unit_test(a_request_after_a_cancel_asks_for_its_chunks_again),
        cmocka_unit_test(a_finished_cube_stays_so_unless_it_is_made_again_to_the_end),
        cmocka_unit_test(a_second_delivery_writes_a_chunk_that_has_come_to_exist),
        cmocka_unit_test(a_supplied_cube_replaces_what_a_failed_delivery_wrote),
        cmocka_unit_test(a_cube_that_cannot_be_written_holds_up_no_other),
        cmocka_unit_test(a_stage_that_was_replaced_never_runs_again),
        cmocka_unit_test(a_stage_that_breaks_the_rules_fails),
        cmocka_unit_test(bad_declarations_and_calls_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
