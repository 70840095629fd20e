// Everything that can happen to a live world, in random order, against the reference.

#include "module/viewer.h"
#include "support/deferred_executor.h"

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
    bool trusts;         // it loads stored light as trusted
    viewer viewer;       // reads beside all else, if the world is published
    uint64_t updates, borrowed, evictions, reach_checks;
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

// The same box in each of up to 2x2 chunks, reported cell by cell, which may call for a relight.
static void fill_wide_box(simulation *s) {
    const wick_block_pos at = pick_cell(s);
    const model *m = &s->w->blocks;
    const int side = rng_between(&s->rng, 2, 12), gap = rng_chance(&s->rng, 50) ? 1 : 16;
    const uint32_t state = pick_state(s);
    for (int i = 0; i < 8 * side * side; i++) {
        const int32_t x = at.x + i % side + i / side / side % 2 * 16;
        const int32_t z = at.z + i / side % side + i / side / side / 2 % 2 * 16;
        const int32_t y = at.y - i / side / side / 4 * gap;
        if (y >= m->min_y && model_chunk(m, x >> 4, z >> 4) >= 0)
            world_set(s->w, x, y, z, state);
    }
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

// With background reads, the host must keep its writers out while a worker reads.
static void keep_readers_out(simulation *s) {
    if (s->w->supplier.flags & WICK_SUPPLIER_BACKGROUND_READS)
        deferred_wait(&s->executor);
}

static void load(simulation *s, int index, uint32_t priority) {
    const wick_chunk_pos at = model_chunk_pos(&s->w->blocks, index);
    s->w->chunks[index].trusted &= s->trusts;
    world_load(s->w, at.x, at.z, priority);
}

static void load_or_unload(simulation *s, int unload_percent) {
    const int index = rng_below(&s->rng, s->w->blocks.width * s->w->blocks.depth);
    const wick_chunk_pos at = model_chunk_pos(&s->w->blocks, index);
    if (!rng_chance(&s->rng, unload_percent)) {
        report_late(s);
        load(s, index, (uint32_t)rng_below(&s->rng, WICK_MAX_PRIORITY + 1));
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
    viewer_stop(&s->viewer);
    s->viewer.cursor = 0;
    host_close(s->w->host);
    world_attach(s->w, host_open(s->options));
    memset(s->lights, 0, sizeof s->lights);
    for (int i = 0; i < count; i++) {
        const wick_chunk_pos at = model_chunk_pos(m, i);
        if (s->w->chunks[i].excluded)
            assert_ok(WORLD_CALL(s->w, worlds.exclude_chunk, at.x, at.z));
        else if (was_loaded[i])
            load(s, i, 0);
    }
    free(was_loaded);
}

static void swap(simulation *s) {
    viewer_stop(&s->viewer);
    if (s->executor.held_count > 0)
        assert_refused(host_try_swap(s->w->host, &error), WICK_BUSY, "executor");
    deferred_drain(&s->executor);
    const char *path = required_env(rng_chance(&s->rng, 50) ? "WICK_MODULE" : "WICK_OTHER_BUILD");
    assert_ok(wick_swap(&s->w->host->loader, path, &error));
}

// Whatever is called lit can be read, and the events must have said the same of it.
static void query(simulation *s) {
    const wick_block_pos at = pick_cell(s);
    const uint32_t kind = (uint32_t)rng_below(&s->rng, 2);
    if (world_chunk_flags(s->w, at.x >> 4, at.z >> 4) && rng_chance(&s->rng, 30)) {
        uint32_t flags = 0;
        assert_ok(WORLD_CALL(s->w, light.wait_for_chunk, at.x >> 4, at.z >> 4, &flags));
        assert_true(flags & WICK_CHUNK_SETTLED &&
                    (flags & WICK_CHUNK_LIT || s->w->flags & WICK_WORLD_COMPLETE_ONLY));
    }
    const bool lit = world_chunk_flags(s->w, at.x >> 4, at.z >> 4) & WICK_CHUNK_LIT;
    if (lit && rng_chance(&s->rng, 50))
        assert_ok(WORLD_CALL(s->w, light.get_packet, at.x >> 4, at.z >> 4,
                             (uint32_t)rng_below(&s->rng, 2), SIZED(wick_light_packet)));
    uint32_t level;
    const wick_status status = s->w->host->light.get_level(s->w->host->loader.engine, s->w->handle,
                                                           kind, at.x, at.y, at.z, &level, NULL);
    world_poll_all(s->w);
    if (lit || status != WICK_NOT_READY) {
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
    if (s->w->flags & WICK_WORLD_PUBLISHED)
        viewer_check(&s->viewer);
}

static void compare_beyond_reach(const simulation *s, int chunk, const uint8_t *before,
                                 wick_block_pos at) {
    const wick_chunk_pos pos = model_chunk_pos(&s->w->blocks, chunk);
    for (int slot = 0; slot < 2 * (s->w->blocks.height / 16 + 2); slot++) {
        const uint8_t *old = before + slot * WICK_LIGHT_BYTES,
                      *now = s->w->chunks[chunk].light[slot];
        if (memcmp(old, now, WICK_LIGHT_BYTES) == 0)
            continue;
        for (int cell = 0; cell < (int)WICK_SECTION_CELLS; cell++) {
            const int rise = s->w->blocks.min_y + (slot / 2 - 1) * 16 + cell / 256 - at.y;
            const int steps = abs(pos.x * 16 + cell % 16 - at.x) +
                              abs(pos.z * 16 + cell / 16 % 16 - at.z) +
                              (slot % 2 == WICK_SKY_LIGHT && rise < 0 ? 0 : abs(rise));
            require(steps < 15 ||
                        wick_nibble(old, (uint32_t)cell) == wick_nibble(now, (uint32_t)cell),
                    "seed %llu: a change at %d, %d, %d altered a cell %d steps away",
                    (unsigned long long)s->w->blocks.view_seed, at.x, at.y, at.z, steps);
        }
    }
}

// In partial chunks too. Trusted light that is not lent is unknown, so the module cannot keep it.
static void a_change_stays_within_its_reach(simulation *s) {
    if (s->trusts && !s->w->supplier.view_light)
        return;
    report_late(s);
    world_settle(s->w);
    const int count = s->w->blocks.width * s->w->blocks.depth;
    const size_t bytes = 2 * ((size_t)s->w->blocks.height / 16 + 2) * WICK_LIGHT_BYTES;
    uint8_t *before = must_allocate((size_t)count, bytes);
    for (int i = 0; i < count; i++)
        memcpy(before + (size_t)i * bytes, s->w->chunks[i].light, bytes);
    const wick_block_pos at = pick_cell(s);
    world_set(s->w, at.x, at.y, at.z, pick_state(s));
    world_settle(s->w);
    for (int i = 0; i < count; i++)
        compare_beyond_reach(s, i, before + (size_t)i * bytes, at);
    free(before);
    s->reach_checks++;
}

static void take_step(simulation *s, int unload_percent) {
    keep_readers_out(s);
    if (s->w->flags & WICK_WORLD_PUBLISHED)
        viewer_start(&s->viewer);
    const int choice = rng_below(&s->rng, 200);
    if (choice < (s->dim ? 30 : 60))
        change_block(s);
    else if (choice < (s->dim ? 73 : 65))
        (rng_chance(&s->rng, 50) ? fill_box : fill_wide_box)(s);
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
    else if (choice < 181)
        a_change_stays_within_its_reach(s);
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
    s->w->flags = (rng_chance(rng, 35) ? WICK_WORLD_PUBLISHED : 0) |
                  (rng_chance(rng, 20) ? WICK_WORLD_COMPLETE_ONLY : 0);
    if (s->options.submit && rng_chance(rng, 60))
        s->w->supplier.flags |= WICK_SUPPLIER_CONCURRENT | WICK_SUPPLIER_BACKGROUND_READS;
    s->trusts = rng_chance(rng, s->w->supplier.view_light ? 80 : 50);
    viewer_init(&s->viewer, s->w);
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
    keep_readers_out(s);
    world_load_all(s->w);
    settle_and_check(s);
    count_paths(s);
    viewer_free(&s->viewer);
    deferred_drain(&s->executor);
}

static void random_operations_end_with_the_right_light(void **state) {
    (void)state;
    uint64_t updates = 0, borrowed = 0, evictions = 0, stale = 0, reach_checks = 0;
    for (int seed = 0; seed < seed_count(45); seed++) {
        simulation *s = must_allocate(1, sizeof *s);
        s->rng.state = (uint64_t)seed;
        simulate(s, seed);
        updates += s->updates;
        reach_checks += s->reach_checks;
        borrowed += s->borrowed;
        evictions += s->evictions;
        stale += (uint64_t)TALLY(s->w, WICK_EVENT_LIGHT_STALE).count;
        world_close(s->w);
        free(s);
    }
    print_message("%llu updates, %llu borrowed, %llu evictions, %llu stale\n",
                  (unsigned long long)updates, (unsigned long long)borrowed,
                  (unsigned long long)evictions, (unsigned long long)stale);
    const uint64_t enough = 100 * (uint64_t)seed_count(45) / 45;
    assert_true(updates > enough && borrowed > enough && evictions > enough && stale > enough);
    assert_in_range(reach_checks, enough + 1, UINT64_MAX);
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
            else if (rng_chance(&s->rng, 10))
                fill_box(s);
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

// Toggles a quarter of the chunks' lamps and ticks within a budget, and returns the work done.
static uint64_t tick_with_lamps(simulation *s, int tick) {
    const model *m = &s->w->blocks;
    for (int i = tick % 4; i < m->width * m->depth; i += 4) {
        const int32_t x = i % m->width * 16 + 7, z = i / m->width * 16 + 7;
        world_set(s->w, x, 9, z, model_get(m, x, 9, z) == TOY_AIR ? toy_plain(6, 0) : TOY_AIR);
    }
    const uint64_t computed = world_light_stats(s->w).computed_chunks;
    const wick_tick_report report = world_tick(s->w, (uint64_t)(m->width * m->depth / 2));
    deferred_drain(&s->executor);
    world_poll_all(s->w);
    return report.units + report.pending + world_light_stats(s->w).computed_chunks - computed;
}

static void disturb(simulation *s, int kind) {
    const wick_block_pos at = pick_cell(s);
    const uint32_t old = model_get(&s->w->blocks, at.x, at.y, at.z);
    switch (kind) {
    case 0:
        for (int i = 0; i < 125; i++)
            world_set(s->w, 30 + i % 5, 3 + i / 25, 30 + i / 5 % 5, TOY_AIR);
        break;
    case 1:
        host_swap(s->w->host);
        break;
    case 2:
        world_set(s->w, at.x, at.y, at.z, TOY_LAMP);
        world_set(s->w, at.x, at.y, at.z, old);
        break;
    case 3:
        world_unload(s->w, at.x >> 4, at.z >> 4);
        world_load(s->w, at.x >> 4, at.z >> 4, 0);
        break;
    case 4:
        assert_ok(CALL(s->w->host, loader.core.registry_changed));
        break;
    default:
        for (int i = 0; i < 12; i++)
            fill_box(s);
    }
}

static void a_steady_load_returns_to_its_cost_after_any_disturbance(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(2); seed++) {
        simulation *s = must_allocate(1, sizeof *s);
        s->rng.state = (uint64_t)seed + 2000000;
        s->executor.hold_all = true;
        s->w = world_open(6, 6, 16,
                          (host_options){.workers = (uint32_t)seed % 2 * 2,
                                         .submit = seed % 2 ? deferred_submit : NULL,
                                         .executor = &s->executor});
        s->w->blocks.views = VIEWS_OF_16_BITS;
        world_load_all(s->w);
        world_settle(s->w);
        deferred_drain(&s->executor);
        int tick = 0;
        const uint64_t steady = tick_with_lamps(s, tick++);
        assert_int_equal(steady, 6 * 6 / 4);
        for (int kind = 0; kind < 6; kind++) {
            disturb(s, (kind + seed) % 6);
            const int end = tick + 40;
            for (int calm = 0; calm < 5; tick++) {
                calm = tick_with_lamps(s, tick) == steady ? calm + 1 : 0;
                require(tick < end, "seed %d: disturbance %d does not end", seed,
                        (kind + seed) % 6);
            }
        }
        settle_and_check(s);
        world_close(s->w);
        free(s);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_incremental_update_matches_the_reference),
        cmocka_unit_test(a_steady_load_returns_to_its_cost_after_any_disturbance),
        cmocka_unit_test(random_operations_end_with_the_right_light),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
