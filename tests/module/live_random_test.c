// Everything that can happen to a live world, in random order, against the reference.

#include "support/deferred_executor.h"
#include "support/world.h"

enum { DYNAMIC_LIGHTS = 4, LATE_NOTICES = 8 };

typedef struct dynamic_light {
    wick_handle handle;
    wick_block_pos at;
    uint32_t level;
} dynamic_light;

typedef struct simulation {
    prng rng;
    test_world *w;
    host_options options;
    deferred_executor executor;
    dynamic_light lights[DYNAMIC_LIGHTS];
    wick_block_change late[LATE_NOTICES]; // made, and not reported yet
    uint32_t late_count;
    wick_block_pos last; // changes cluster, so that they meet
    bool dim;            // few blocks emit light, so that many changes concern only the sky
    uint64_t updates, borrowed, evictions;
} simulation;

static int32_t near(prng *rng, int32_t last, int32_t low, int extent) {
    int32_t at =
        rng_chance(rng, 60) ? last + rng_between(rng, -2, 2) : low + rng_below(rng, extent);
    at = rng_chance(rng, 15) ? (at & ~15) + 15 * rng_below(rng, 2) : at;
    return at < low ? low : at >= low + extent ? low + extent - 1 : at;
}

static wick_block_pos pick_cell(simulation *s) {
    const model *m = &s->w->blocks;
    s->last.x = near(&s->rng, s->last.x, m->first_x * 16, m->width * 16);
    s->last.y = near(&s->rng, s->last.y, m->min_y, m->height);
    s->last.z = near(&s->rng, s->last.z, m->first_z * 16, m->depth * 16);
    return s->last;
}

static uint32_t pick_state(simulation *s) {
    const uint32_t state = toy_random(&s->rng);
    return s->dim && toy_block(state)->emission && rng_chance(&s->rng, 90) ? TOY_AIR : state;
}

static void report_late(simulation *s) {
    assert_ok(WORLD_CALL(s->w, worlds.blocks_changed, s->late, s->late_count, sizeof *s->late));
    s->late_count = 0;
}

static void change_block(simulation *s) {
    const wick_block_pos at = pick_cell(s);
    model *m = &s->w->blocks;
    wick_block_change change = {at.x,
                                at.y,
                                at.z,
                                rng_chance(&s->rng, 50) ? WICK_CHANGE_STATES : 0,
                                model_get(m, at.x, at.y, at.z),
                                0};
    change.new_state = pick_state(s);
    model_set(m, at.x, at.y, at.z, change.new_state);
    if (s->late_count < LATE_NOTICES && rng_chance(&s->rng, 10))
        s->late[s->late_count++] = change;
    else if (rng_chance(&s->rng, 10))
        assert_ok(WORLD_CALL(s->w, worlds.section_changed, at.x >> 4, at.y >> 4, at.z >> 4));
    else
        assert_ok(WORLD_CALL(s->w, worlds.blocks_changed, &change, 1, sizeof change));
}

static void fill_box(simulation *s) {
    const wick_block_pos at = pick_cell(s);
    const int width = rng_between(&s->rng, 1, 16), height = rng_between(&s->rng, 1, 3);
    const uint32_t state = pick_state(s);
    for (int i = 0; i < width * width * height; i++)
        model_set(&s->w->blocks, (at.x & ~15) + (at.x + i % width + 1600) % 16,
                  at.y + i / width / width, (at.z & ~15) + (at.z + i / width % width + 1600) % 16,
                  state);
    assert_ok(WORLD_CALL(s->w, worlds.chunk_changed, at.x >> 4, at.z >> 4));
}

static void change_dynamic_light(simulation *s) {
    dynamic_light *l = &s->lights[rng_below(&s->rng, DYNAMIC_LIGHTS)];
    const int choice = rng_below(&s->rng, 5);
    if (!l->handle) {
        l->at = pick_cell(s);
        l->level = (uint32_t)rng_below(&s->rng, 16);
        assert_ok(
            WORLD_CALL(s->w, light.add_light, l->at.x, l->at.y, l->at.z, l->level, &l->handle));
    } else if (choice < 2) {
        assert_ok(CALL(s->w->host, light.remove_light, l->handle));
        l->handle = 0;
    } else if (choice == 2) {
        l->level = (uint32_t)rng_below(&s->rng, 16);
        assert_ok(CALL(s->w->host, light.set_light_level, l->handle, l->level));
    } else {
        l->at = pick_cell(s);
        assert_ok(CALL(s->w->host, light.move_light, l->handle, l->at.x, l->at.y, l->at.z));
    }
}

static void load_or_unload(simulation *s, int unload_percent) {
    const int index = rng_below(&s->rng, s->w->blocks.width * s->w->blocks.depth);
    const wick_chunk_pos at = model_chunk_pos(&s->w->blocks, index);
    if (!rng_chance(&s->rng, unload_percent)) {
        report_late(s);
        world_load(s->w, at.x, at.z, (uint32_t)rng_below(&s->rng, WICK_MAX_PRIORITY + 1));
        return;
    }
    world_unload(s->w, at.x, at.z);
    if (rng_chance(&s->rng, 10)) {
        assert_ok(WORLD_CALL(s->w, worlds.chunk_changed, at.x, at.z));
        assert_ok(WORLD_CALL(s->w, worlds.exclude_chunk, at.x, at.z));
        s->w->chunks[index].excluded = true;
    }
}

static void count_paths(simulation *s) {
    const wick_light_stats stats = world_light_stats(s->w);
    s->updates += stats.updates;
    s->borrowed += stats.borrowed_chunks;
    s->evictions += stats.evictions;
}

// Saves what may be trusted, and starts again in a new engine.
static void restart(simulation *s) {
    const model *m = &s->w->blocks;
    const int count = m->width * m->depth;
    bool *was_loaded = memcpy(must_allocate((size_t)count, 1), m->present, (size_t)count);
    report_late(s);
    world_unload_all(s->w);
    world_poll_all(s->w);
    count_paths(s);
    deferred_drain(&s->executor);
    host_close(s->w->host);
    world_attach(s->w, host_open(s->options));
    memset(s->lights, 0, sizeof s->lights);
    for (int i = 0; i < count; i++) {
        const wick_chunk_pos at = model_chunk_pos(m, i);
        if (s->w->chunks[i].excluded)
            assert_ok(WORLD_CALL(s->w, worlds.exclude_chunk, at.x, at.z));
        else if (was_loaded[i])
            world_load(s->w, at.x, at.z, 0);
    }
    free(was_loaded);
}

static void swap(simulation *s) {
    if (s->executor.held_count > 0)
        assert_refused(host_try_swap(s->w->host, &error), WICK_BUSY, "executor");
    deferred_drain(&s->executor);
    const char *path = required_env(rng_chance(&s->rng, 50) ? "WICK_MODULE" : "WICK_OTHER_BUILD");
    assert_ok(wick_swap(&s->w->host->loader, path, &error));
}

// Whatever the module says of a cell, the events must have said too.
static void query(simulation *s) {
    const wick_block_pos at = pick_cell(s);
    const uint32_t kind = (uint32_t)rng_below(&s->rng, 2);
    if (world_chunk_flags(s->w, at.x >> 4, at.z >> 4) && rng_chance(&s->rng, 30)) {
        uint32_t flags = 0;
        assert_ok(WORLD_CALL(s->w, light.wait_for_chunk, at.x >> 4, at.z >> 4, &flags));
        assert_true(flags & WICK_CHUNK_LIT && flags & WICK_CHUNK_SETTLED);
    }
    uint32_t level;
    const wick_status status = s->w->host->light.get_level(s->w->host->loader.engine, s->w->handle,
                                                           kind, at.x, at.y, at.z, &level, NULL);
    world_poll_all(s->w);
    if (status != WICK_NOT_READY) {
        assert_int_equal(status, WICK_OK);
        assert_int_equal(level, world_level(s->w, kind, at.x, at.y, at.z));
    }
}

static void settle_and_check(simulation *s) {
    report_late(s);
    world_settle(s->w);
    model *m = &s->w->blocks;
    memset(m->dynamic_light, 0, model_cell_count(m));
    for (const dynamic_light *l = s->lights; l < s->lights + DYNAMIC_LIGHTS; l++) {
        uint8_t *cell =
            l->handle ? &m->dynamic_light[model_index(m, l->at.x, l->at.y, l->at.z)] : NULL;
        if (cell && *cell < l->level)
            *cell = (uint8_t)l->level;
    }
    world_check_light(s->w);
}

static void take_step(simulation *s, int unload_percent) {
    const int choice = rng_below(&s->rng, 200);
    if (choice < (s->dim ? 30 : 60))
        change_block(s);
    else if (choice < (s->dim ? 73 : 63))
        fill_box(s);
    else if (choice < 75)
        change_dynamic_light(s);
    else if (choice < 95)
        load_or_unload(s, unload_percent);
    else if (choice < 135)
        world_tick(s->w, (uint64_t)rng_below(&s->rng, 6));
    else if (choice < 150)
        deferred_run_one(&s->executor);
    else if (choice < 165)
        world_poll(s->w, (uint32_t)rng_below(&s->rng, 60));
    else if (choice < 175)
        query(s);
    else if (choice < 192)
        world_settle(s->w);
    else if (choice < 194)
        report_late(s);
    else if (choice < 196)
        swap(s);
    else if (choice < 198)
        restart(s);
    else
        settle_and_check(s);
}

static void simulate(simulation *s, int seed) {
    prng *rng = &s->rng;
    const uint64_t budgets[] = {0, 0, 0, WICK_NO_CACHE, 150000};
    s->options = (host_options){
        .light_only = true, .baseline_cpu = seed % 7 == 0, .kept_bytes = budgets[seed % 5]};
    s->options.workers = seed % 3 == 0 ? 0 : (uint32_t)rng_between(rng, 1, 3);
    s->options.submit = seed % 3 == 1 ? deferred_submit : NULL;
    s->options.executor = &s->executor;
    s->executor.rng.state = (uint64_t)seed;
    model extent = {.first_x = -2, .first_z = -1, .min_y = -16, .view_seed = (uint64_t)seed};
    extent.width = rng_between(rng, 2, 6);
    extent.depth = rng_between(rng, 1, 4);
    extent.height = 16 * rng_between(rng, 1, 3);
    extent.flags = rng_chance(rng, 60) ? 0 : (uint32_t)rng_below(rng, 4);
    s->w = world_new(extent, rng_chance(rng, 70), false);
    s->w->area_chunks = (uint32_t)rng_below(rng, 8);
    model_randomise(&s->w->blocks, rng);
    s->dim = seed % 4 == 1;
    for (size_t i = 0; s->dim && i < model_cell_count(&s->w->blocks); i++)
        if (toy_block(s->w->blocks.cells[i])->emission)
            s->w->blocks.cells[i] = TOY_STONE;
    world_attach(s->w, host_open(s->options));
    if (rng_chance(rng, 70))
        world_load_all(s->w);
    const int unload_percent = rng_below(rng, 3) * 15;
    for (int step = 0; step < 300; step++)
        take_step(s, unload_percent);
    settle_and_check(s);
    world_load_all(s->w);
    settle_and_check(s);
    count_paths(s);
    deferred_drain(&s->executor);
}

static void random_operations_end_with_the_right_light(void **state) {
    (void)state;
    uint64_t updates = 0, borrowed = 0, evictions = 0, stale = 0;
    for (int seed = 0; seed < seed_count(45); seed++) {
        simulation *s = must_allocate(1, sizeof *s);
        s->rng.state = (uint64_t)seed;
        simulate(s, seed);
        updates += s->updates;
        borrowed += s->borrowed;
        evictions += s->evictions;
        stale += (uint64_t)TALLY(s->w, WICK_EVENT_LIGHT_STALE).count;
        world_close(s->w);
        free(s);
    }
    print_message("%llu updates, %llu borrowed, %llu evictions, %llu stale\n",
                  (unsigned long long)updates, (unsigned long long)borrowed,
                  (unsigned long long)evictions, (unsigned long long)stale);
    assert_true(updates > 100 && borrowed > 100 && evictions > 100 && stale > 100);
}

// One small change after another in a settled world, so that each is propagated incrementally.
static void every_incremental_update_matches_the_reference(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(16); seed++) {
        simulation *s = must_allocate(1, sizeof *s);
        s->rng.state = (uint64_t)seed + 1000000;
        const model extent = {.width = 3 + seed % 2,
                              .depth = 3,
                              .height = 48,
                              .flags = (uint32_t)seed / 2 % 4 & WICK_WORLD_ENTERED_FACE,
                              .view_seed = (uint64_t)seed};
        s->w = world_new(extent, false, false);
        model_randomise(&s->w->blocks, &s->rng);
        world_attach(s->w, host_open((host_options){.baseline_cpu = seed / 2 % 2}));
        world_load_all(s->w);
        world_settle(s->w);
        s->w->repeats = 0;
        for (int round = 0; round < 150; round++) {
            const wick_block_pos at = pick_cell(s);
            if (rng_chance(&s->rng, 15))
                change_dynamic_light(s);
            else
                world_set(s->w, at.x, at.y, at.z, toy_random(&s->rng));
            world_settle(s->w);
            if (round % 30 == 29)
                settle_and_check(s);
        }
        assert_true(world_light_stats(s->w).updates > 80);
        assert_int_equal(s->w->repeats, 0);
        world_close(s->w);
        free(s);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_incremental_update_matches_the_reference),
        cmocka_unit_test(random_operations_end_with_the_right_light),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
