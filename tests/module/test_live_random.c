// Everything that can happen to a live world, in random order, against the reference.

#include "support/check.h"
#include "support/late_executor.h"
#include "support/live_host.h"

enum { LAMPS = 4, LATE_NOTICES = 8 };

typedef struct lamp {
    wick_handle handle;
    wick_block_pos at;
    uint32_t level;
} lamp;

typedef struct story {
    dice d;
    rig r;
    rig_options options;
    late_executor executor;
    live_host host;
    lamp lamps[LAMPS];
    wick_block_change late[LATE_NOTICES]; // made, and not reported yet
    uint32_t late_count;
    wick_block_pos last; // changes cluster, so that they meet
    bool dim;            // few blocks emit light, so that many changes concern only the sky
    uint64_t updates, borrowed, evictions;
} story;

#define ENGINE s->r.wick.engine, s->host.world

static int32_t near(dice *d, int32_t last, int32_t low, int extent) {
    int32_t at = dice_chance(d, 60) ? last + dice_between(d, -2, 2) : low + dice_below(d, extent);
    at = dice_chance(d, 15) ? (at & ~15) + 15 * dice_below(d, 2) : at;
    return at < low ? low : at >= low + extent ? low + extent - 1 : at;
}

static wick_block_pos pick_cell(story *s) {
    const model *m = &s->host.blocks;
    s->last.x = near(&s->d, s->last.x, m->first_x * 16, m->width * 16);
    s->last.y = near(&s->d, s->last.y, m->min_y, m->height);
    s->last.z = near(&s->d, s->last.z, m->first_z * 16, m->depth * 16);
    return s->last;
}

static wick_chunk_pos pick_chunk(story *s, int *index) {
    const model *m = &s->host.blocks;
    *index = dice_below(&s->d, m->width * m->depth);
    return (wick_chunk_pos){m->first_x + *index % m->width, m->first_z + *index / m->width};
}

static uint32_t pick_state(story *s) {
    const uint32_t state = toy_random(&s->d);
    return s->dim && toy_block(state)->emission && dice_chance(&s->d, 90) ? TOY_AIR : state;
}

static void report_late(story *s) {
    assert_ok(s->host.api.blocks_changed(ENGINE, s->late, s->late_count, sizeof *s->late, &error));
    s->late_count = 0;
}

static void change_block(story *s) {
    const wick_block_pos at = pick_cell(s);
    model *m = &s->host.blocks;
    wick_block_change change = {at.x,
                                at.y,
                                at.z,
                                dice_chance(&s->d, 50) ? WICK_CHANGE_STATES : 0,
                                m->cells[model_index(m, at.x, at.y, at.z)],
                                0};
    change.new_state = pick_state(s);
    model_set(m, at.x, at.y, at.z, change.new_state);
    if (s->late_count < LATE_NOTICES && dice_chance(&s->d, 10))
        s->late[s->late_count++] = change;
    else if (dice_chance(&s->d, 10))
        assert_ok(s->host.api.section_changed(ENGINE, at.x >> 4, at.y >> 4, at.z >> 4, &error));
    else
        assert_ok(s->host.api.blocks_changed(ENGINE, &change, 1, sizeof change, &error));
}

static void fill_box(story *s) {
    const wick_block_pos at = pick_cell(s);
    const int width = dice_between(&s->d, 1, 16), height = dice_between(&s->d, 1, 3);
    const uint32_t state = pick_state(s);
    for (int i = 0; i < width * width * height; i++)
        model_set(&s->host.blocks, (at.x & ~15) + (at.x + i % width + 1600) % 16,
                  at.y + i / width / width, (at.z & ~15) + (at.z + i / width % width + 1600) % 16,
                  state);
    assert_ok(s->host.api.chunk_changed(ENGINE, at.x >> 4, at.z >> 4, &error));
}

static void work_lamp(story *s) {
    lamp *l = &s->lamps[dice_below(&s->d, LAMPS)];
    wick_engine *engine = s->r.wick.engine;
    const int choice = dice_below(&s->d, 5);
    if (!l->handle) {
        l->at = pick_cell(s);
        l->level = (uint32_t)dice_below(&s->d, 16);
        assert_ok(
            s->r.light.add_light(ENGINE, l->at.x, l->at.y, l->at.z, l->level, &l->handle, &error));
    } else if (choice < 2) {
        assert_ok(s->r.light.remove_light(engine, l->handle, &error));
        l->handle = 0;
    } else if (choice == 2) {
        l->level = (uint32_t)dice_below(&s->d, 16);
        assert_ok(s->r.light.set_light_level(engine, l->handle, l->level, &error));
    } else {
        l->at = pick_cell(s);
        assert_ok(s->r.light.move_light(engine, l->handle, l->at.x, l->at.y, l->at.z, &error));
    }
}

static void come_or_go(story *s, int unload_percent) {
    int index;
    const wick_chunk_pos at = pick_chunk(s, &index);
    if (!dice_chance(&s->d, unload_percent)) {
        report_late(s);
        live_load(&s->host, at.x, at.z, (uint32_t)dice_below(&s->d, WICK_MAX_PRIORITY + 1));
        return;
    }
    live_unload(&s->host, at.x, at.z);
    if (dice_chance(&s->d, 10)) {
        assert_ok(s->host.api.chunk_changed(ENGINE, at.x, at.z, &error));
        assert_ok(s->host.api.exclude_chunk(ENGINE, at.x, at.z, &error));
        s->host.chunks[index].excluded = true;
    }
}

static void count_paths(story *s) {
    const wick_light_stats stats = live_stats(&s->host);
    s->updates += stats.updates;
    s->borrowed += stats.borrowed_chunks;
    s->evictions += stats.evictions;
}

// Saves what may be trusted, and starts again in a new engine.
static void restart(story *s) {
    const model *m = &s->host.blocks;
    const int count = m->width * m->depth;
    bool *was_loaded = memcpy(must_allocate((size_t)count, 1), m->present, (size_t)count);
    report_late(s);
    for (int i = 0; i < count; i++)
        live_unload(&s->host, m->first_x + i % m->width, m->first_z + i / m->width);
    live_poll_all(&s->host);
    count_paths(s);
    late_drain(&s->executor);
    rig_close(&s->r);
    rig_open(&s->r, s->options);
    live_host_attach(&s->host, &s->r);
    memset(s->lamps, 0, sizeof s->lamps);
    for (int i = 0; i < count; i++) {
        const int32_t x = m->first_x + i % m->width, z = m->first_z + i / m->width;
        if (s->host.chunks[i].excluded)
            assert_ok(s->host.api.exclude_chunk(ENGINE, x, z, &error));
        else if (was_loaded[i])
            live_load(&s->host, x, z, 0);
    }
    free(was_loaded);
}

static void swap(story *s) {
    if (s->executor.held_count > 0)
        assert_refused(wick_swap(&s->r.wick, rig_path("WICK_MODULE"), &error), WICK_BUSY,
                       "executor");
    late_drain(&s->executor);
    const char *path = rig_path(dice_chance(&s->d, 50) ? "WICK_MODULE" : "WICK_OTHER_BUILD");
    assert_ok(wick_swap(&s->r.wick, path, &error));
}

// Whatever the module says of a cell, the events must have said too.
static void query(story *s) {
    const wick_block_pos at = pick_cell(s);
    const uint32_t kind = (uint32_t)dice_below(&s->d, 2);
    if (live_flags(&s->host, at.x >> 4, at.z >> 4) && dice_chance(&s->d, 30)) {
        uint32_t flags = 0;
        assert_ok(s->r.light.wait_for_chunk(ENGINE, at.x >> 4, at.z >> 4, &flags, &error));
        assert_true(flags & WICK_CHUNK_LIT && flags & WICK_CHUNK_SETTLED);
    }
    uint32_t level;
    const wick_status status = s->r.light.get_level(ENGINE, kind, at.x, at.y, at.z, &level, NULL);
    live_poll_all(&s->host);
    if (status != WICK_NOT_READY) {
        assert_int_equal(status, WICK_OK);
        assert_int_equal(level, live_level(&s->host, kind, at.x, at.y, at.z));
    }
}

static void settle_and_check(story *s) {
    report_late(s);
    live_settle(&s->host);
    model *m = &s->host.blocks;
    memset(m->extra, 0, model_cell_count(m));
    for (const lamp *l = s->lamps; l < s->lamps + LAMPS; l++) {
        uint8_t *cell = l->handle ? &m->extra[model_index(m, l->at.x, l->at.y, l->at.z)] : NULL;
        if (cell && *cell < l->level)
            *cell = (uint8_t)l->level;
    }
    live_check(&s->host);
}

static void take_step(story *s, int unload_percent) {
    const int choice = dice_below(&s->d, 200);
    if (choice < (s->dim ? 30 : 60))
        change_block(s);
    else if (choice < (s->dim ? 73 : 63))
        fill_box(s);
    else if (choice < 75)
        work_lamp(s);
    else if (choice < 95)
        come_or_go(s, unload_percent);
    else if (choice < 135)
        live_tick(&s->host, (uint64_t)dice_below(&s->d, 6));
    else if (choice < 150)
        late_pump(&s->executor);
    else if (choice < 165)
        live_poll(&s->host, (uint32_t)dice_below(&s->d, 60), NULL);
    else if (choice < 175)
        query(s);
    else if (choice < 192)
        live_settle(&s->host);
    else if (choice < 194)
        report_late(s);
    else if (choice < 196)
        swap(s);
    else if (choice < 198)
        restart(s);
    else
        settle_and_check(s);
}

static void tell_story(story *s, int seed) {
    dice *d = &s->d;
    const uint64_t budgets[] = {0, 0, 0, WICK_NO_CACHE, 150000};
    s->options = (rig_options){.baseline_cpu = seed % 7 == 0, .kept_bytes = budgets[seed % 5]};
    s->options.workers = seed % 3 == 0 ? 0 : (uint32_t)dice_between(d, 1, 3);
    s->options.submit = seed % 3 == 1 ? late_submit : NULL;
    s->options.executor = &s->executor;
    s->executor.d.state = (uint64_t)seed;
    s->host.blocks =
        (model){.first_x = -2, .first_z = -1, .min_y = -16, .view_seed = (uint64_t)seed};
    s->host.blocks.width = dice_between(d, 2, 6);
    s->host.blocks.depth = dice_between(d, 1, 4);
    s->host.blocks.height = 16 * dice_between(d, 1, 3);
    s->host.blocks.flags = dice_chance(d, 60) ? 0 : (uint32_t)dice_below(d, 4);
    s->host.lends_light = dice_chance(d, 70);
    s->host.area_chunks = (uint32_t)dice_below(d, 8);
    model_init(&s->host.blocks);
    model_randomise(&s->host.blocks, d);
    s->dim = seed % 4 == 1;
    for (size_t i = 0; s->dim && i < model_cell_count(&s->host.blocks); i++)
        if (toy_block(s->host.blocks.cells[i])->emission)
            s->host.blocks.cells[i] = TOY_STONE;
    rig_open(&s->r, s->options);
    live_host_init(&s->host, &s->r);
    if (dice_chance(d, 70))
        live_load_all(&s->host);
    const int unload_percent = dice_below(d, 3) * 15;
    for (int step = 0; step < 300; step++)
        take_step(s, unload_percent);
    settle_and_check(s);
    live_load_all(&s->host);
    settle_and_check(s);
    count_paths(s);
    late_drain(&s->executor);
    rig_close(&s->r);
    live_host_free(&s->host);
}

static void random_stories_end_with_the_right_light(void **state) {
    (void)state;
    uint64_t updates = 0, borrowed = 0, evictions = 0, stale = 0;
    for (int seed = 0; seed < seed_count(45); seed++) {
        story *s = must_allocate(1, sizeof *s);
        s->d.state = (uint64_t)seed;
        tell_story(s, seed);
        updates += s->updates;
        borrowed += s->borrowed;
        evictions += s->evictions;
        stale += s->host.stale_events;
        free(s);
    }
    print_message("%llu updates, %llu borrowed, %llu evictions, %llu stale\n",
                  (unsigned long long)updates, (unsigned long long)borrowed,
                  (unsigned long long)evictions, (unsigned long long)stale);
    assert_true(updates > 100 && borrowed > 100 && evictions > 100 && stale > 100);
}

// One small change after another in a settled world, so that each is mended in place.
static void every_mend_matches_the_reference(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(16); seed++) {
        story *s = must_allocate(1, sizeof *s);
        s->d.state = (uint64_t)seed + 1000000;
        s->host.blocks = (model){.width = 3 + seed % 2,
                                 .depth = 3,
                                 .height = 48,
                                 .flags = (uint32_t)seed / 2 % 4 & WICK_WORLD_ENTERED_FACE,
                                 .view_seed = (uint64_t)seed};
        model_init(&s->host.blocks);
        model_randomise(&s->host.blocks, &s->d);
        rig_open(&s->r, (rig_options){.baseline_cpu = seed / 2 % 2});
        live_host_init(&s->host, &s->r);
        live_load_all(&s->host);
        live_settle(&s->host);
        s->host.repeats = 0;
        for (int round = 0; round < 150; round++) {
            const wick_block_pos at = pick_cell(s);
            if (dice_chance(&s->d, 15))
                work_lamp(s);
            else
                live_set(&s->host, at.x, at.y, at.z, toy_random(&s->d));
            live_settle(&s->host);
            if (round % 30 == 29)
                settle_and_check(s);
        }
        assert_true(live_stats(&s->host).updates > 80);
        assert_int_equal(s->host.repeats, 0);
        rig_close(&s->r);
        live_host_free(&s->host);
        free(s);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mend_matches_the_reference),
        cmocka_unit_test(random_stories_end_with_the_right_light),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
