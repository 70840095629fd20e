// The stateless light calls against the reference, on every CPU path.

#include <pthread.h>

#include "support/host.h"
#include "support/reference.h"
#include "support/supplier.h"
#include "support/views.h"

// Compares each delivery with the reference. It may be used from several threads.
typedef struct checker {
    model *world;
    uint8_t *expected[2];
    atomic_int *deliveries; // by chunk
    atomic_bool failed;
    char message[200];
    wick_supplier supplier;
    wick_light_job job;
} checker;

static bool arrays_are_mixed(const wick_chunk_light *light, uint32_t kind) {
    for (uint32_t i = 0; i < light->section_count; i++) {
        const uint8_t *array = light->arrays[kind][i];
        if ((array != NULL) != (light->levels[kind][i] == WICK_LEVEL_MIXED))
            return false;
        if (array && array[0] % 17 == 0 && memcmp(array, array + 1, WICK_LIGHT_BYTES - 1) == 0)
            return false;
    }
    return true;
}

static wick_status check_delivery(void *context, const wick_chunk_light *light) {
    checker *check = context;
    check->deliveries[model_chunk(check->world, light->x, light->z)]++;
    char message[200] = "the sections are not the world's, or a uniform one has an array";
    bool right = light->first_section == check->world->min_y / 16 - 1 &&
                 (int)light->section_count == check->world->height / 16 + 2;
    for (uint32_t kind = 0; kind < 2 && right; kind++)
        right = arrays_are_mixed(light, kind) &&
                reference_matches(check->world, check->expected[kind], kind, light, message);
    if (!right && !atomic_exchange(&check->failed, true))
        memcpy(check->message, message, sizeof message);
    return WICK_OK;
}

static void checker_init(checker *check, model *world) {
    *check = (checker){.world = world, .supplier = model_supplier(world)};
    for (uint32_t kind = 0; kind < 2; kind++)
        check->expected[kind] = reference_light(world, kind);
    check->deliveries =
        must_allocate((size_t)world->width * world->depth, sizeof *check->deliveries);
    check->job = (wick_light_job){.size = sizeof check->job,
                                  .flags = world->flags,
                                  .min_y = world->min_y,
                                  .height = (uint32_t)world->height,
                                  .supplier = &check->supplier,
                                  .context = check,
                                  .deliver = check_delivery};
}

static void checker_free(checker *check) {
    free(check->expected[0]);
    free(check->expected[1]);
    free(check->deliveries);
    model_free(check->world);
}

// Lights `percent` of the chunks that are present, some listed twice, as one set.
static void light_some(test_host *host, checker *check, prng *rng, int percent) {
    const model *world = check->world;
    const int chunks = world->width * world->depth;
    struct padded {
        wick_chunk_pos at;
        uint32_t later_field;
    } *list = must_allocate(2 * (size_t)chunks, sizeof *list);
    uint32_t count = 0;
    for (int i = chunks - 1; i >= 0; i--) {
        const bool chosen = world->present[i] && rng_chance(rng, percent);
        check->deliveries[i] = -chosen;
        for (int times = chosen ? 1 + rng_chance(rng, 10) : 0; times > 0; times--)
            list[count++].at = model_chunk_pos(world, i);
    }
    assert_ok(CALL(host, light.light_chunks, &check->job, &list->at, count, sizeof *list));
    free(list);
    require(!check->failed, "view seed %llu: %s", (unsigned long long)world->view_seed,
            check->message);
    for (int i = 0; i < chunks; i++)
        assert_int_equal(check->deliveries[i], 0);
}

static void check_on_every_cpu(model *world, prng *rng) {
    checker check;
    checker_init(&check, world);
    for (int baseline = 0; baseline < 2; baseline++) {
        test_host *host = host_open((host_options){.baseline_cpu = baseline});
        light_some(host, &check, rng, 100);
        light_some(host, &check, rng, 25);
        host_close(host);
    }
    checker_free(&check);
}

static void random_worlds_match_the_reference(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(80); seed++) {
        prng rng = {(uint64_t)seed};
        model world = {.view_seed = (uint64_t)seed, .flags = (uint32_t)seed % 4};
        world.first_x = rng_between(&rng, -3, 1);
        world.first_z = rng_between(&rng, -3, 1);
        world.width = rng_between(&rng, 1, 4);
        world.depth = rng_between(&rng, 1, 4);
        world.min_y = 16 * rng_between(&rng, -5, 2);
        world.height = 16 * rng_between(&rng, 1, 4);
        model_init(&world);
        model_randomise(&world, &rng);
        for (int i = 0; i < world.width * world.depth; i++)
            world.present[i] = !rng_chance(&rng, 12);
        check_on_every_cpu(&world, &rng);
    }
}

// Many cells of few shapes have their occlusion built on planes, and of more shapes by cell.
static void crowds_of_shapes_match_the_reference(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(12); seed++) {
        prng rng = {(uint64_t)seed};
        model world = {.width = 2, .depth = 2, .height = 32, .flags = (uint32_t)seed % 4};
        model_init(&world);
        const int variety = 2 + seed * 3 / 2 % 18, percent = rng_between(&rng, 30, 95);
        const int first = rng_between(&rng, TOY_LOW_SLAB, TOY_FIRST_PLAIN - variety);
        for (int i = 0; i < 32 * 32 * 32; i++)
            if (rng_chance(&rng, percent))
                model_set(&world, i % 32, i / 1024, i / 32 % 32,
                          rng_below(&rng, 500) ? (uint32_t)(first + rng_below(&rng, variety))
                                               : TOY_TORCH);
        check_on_every_cpu(&world, &rng);
    }
}

static void extreme_worlds_match_the_reference(void **state) {
    (void)state;
    const int32_t far = WICK_MAX_CHUNK_COORDINATE;
    const int32_t extents[][6] = {
        {far - 1, -far, 2, 2, 0, 32},     {-far, far - 1, 2, 2, INT32_MIN + 16, 32},
        {0, 0, 2, 1, INT32_MAX - 47, 32}, {-3, 0, 6, 1, -2048, WICK_MAX_HEIGHT},
        {-20, -9, 35, 2, 0, 16}, // these two span several tiles
        {5, -20, 2, 35, 0, 16},
    };
    for (size_t i = 0; i < COUNT_OF(extents); i++) {
        const int32_t *at = extents[i];
        model world = {.first_x = at[0],
                       .first_z = at[1],
                       .width = at[2],
                       .depth = at[3],
                       .min_y = at[4],
                       .height = at[5]};
        prng rng = {i};
        model_init(&world);
        model_randomise(&world, &rng);
        model_set(&world, at[0] * 16, at[4], at[1] * 16, TOY_LAMP);
        model_set(&world, at[0] * 16 + 15, at[4] + (at[5] - 1), at[1] * 16, TOY_LAMP);
        check_on_every_cpu(&world, &rng);
    }
}

// Sections of blocks with one to five empty ones between them, which the module lights as one.
static void floating_islands_match_the_reference(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(10); seed++) {
        prng rng = {(uint64_t)seed};
        model world = {.width = 2, .depth = 2, .height = 160, .view_seed = (uint64_t)seed};
        model_init(&world);
        for (int storey = rng_below(&rng, 5); storey < 10; storey += 2 + (seed + storey) % 5) {
            const int width = rng_between(&rng, 8, 32), y = storey * 16 + 15 * rng_below(&rng, 2);
            for (int i = 0; i < width * 28; i++)
                model_set(&world, i % width, y, i / width,
                          rng_chance(&rng, 97) ? TOY_STONE : toy_random(&rng));
            model_set(&world, 5, storey * 16, 20, TOY_LAMP);
            model_set(&world, 20, storey * 16 + 15, 5, TOY_LAMP);
        }
        check_on_every_cpu(&world, &rng);
    }
}

static void check_section(test_host *host, const model *world, view_form form, prng *rng) {
    encoded_view memory = {0};
    wick_view view = {.size = sizeof view};
    encode_view(world->cells + WICK_SECTION_CELLS, form, rng, &memory, &view);
    for (uint32_t kind = 0; kind < 2; kind++) {
        uint8_t array[WICK_LIGHT_BYTES];
        uint32_t level;
        assert_ok(CALL(host, light.light_section, &view, kind, world->flags, array, &level));
        uint8_t *expected = reference_light_enclosed(world, kind);
        for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++) {
            uint32_t found = level == WICK_LEVEL_MIXED ? wick_nibble(array, cell) : level;
            require(found == expected[WICK_SECTION_CELLS + cell], "%u bits, kind %u, cell %u",
                    view.bits, kind, cell);
        }
        free(expected);
    }
    encoded_view_free(&memory);
}

static void sections_match_in_every_view_width(void **state) {
    (void)state;
    for (int baseline = 0; baseline < 2; baseline++) {
        test_host *host = host_open((host_options){.baseline_cpu = baseline});
        for (int seed = 0; seed < 33 * 3 * seed_count(3); seed++) {
            prng rng = {(uint64_t)seed};
            view_form form = random_view_form(&rng);
            form.bits = (uint32_t)seed % 33;
            form.palette_bytes = (uint32_t)seed / 33 % 3 * 2;
            form.unused_entries = form.large_states = false;
            model world = {.width = 1, .depth = 1, .height = 16, .flags = rng_next(&rng) % 4};
            model_init(&world);
            // As many states as the width can hold, or about as many as the module lists by itself.
            // The top layer is air, which stands for the sky.
            const int wanted = seed / 99 % 3 ? rng_between(&rng, 60, 68) : TOY_STATES;
            const int states = form.bits < 9 && 1 << form.bits < wanted ? 1 << form.bits : wanted;
            const int filled = rng_below(&rng, 100);
            for (int cell = 0; cell < 15 * 256; cell++)
                if (rng_chance(&rng, filled))
                    world.cells[WICK_SECTION_CELLS + cell] = (uint16_t)rng_below(&rng, states);
            check_section(host, &world, form, &rng);
            model_free(&world);
        }
        host_close(host);
    }
}

static void sky_falls_onto_a_single_section(void **state) {
    (void)state;
    test_host *host = host_open((host_options){0});
    const wick_view view = {.size = sizeof view, .state = TOY_WATER};
    uint8_t array[WICK_LIGHT_BYTES];
    uint32_t level;
    assert_ok(CALL(host, light.light_section, &view, WICK_SKY_LIGHT, 0, array, &level));
    assert_int_equal(level, WICK_LEVEL_MIXED);
    for (int y = 0; y < 16; y++)
        assert_int_equal(wick_nibble(array, wick_cell_index(3, y, 9)), y ? y - 1 : 0);
    host_close(host);
}

// Levels worked out from the rule, so that the reference is checked too.
static void the_reference_follows_each_clause(void **state) {
    (void)state;
    model world = {.width = 2, .depth = 1, .height = 16};
    model_init(&world);
    for (int cell = 0; cell < 32 * 16 * 16; cell++)
        model_set(&world, cell % 32, cell / 512, cell / 32 % 16, TOY_STONE);
    const uint32_t tunnel[] = {TOY_LAMP, TOY_AIR, toy_plain(0, 3), TOY_LOW_SLAB, TOY_HIGH_SLAB};
    const uint32_t shaft[] = {TOY_GLASS, TOY_LOW_SLAB, TOY_AIR};
    for (int i = 0; i < 5; i++)
        model_set(&world, 12 + i, 8, 8, tunnel[i]);
    for (int i = 0; i < 3; i++)
        model_set(&world, 2, 15 - i, 2, shaft[i]);
    model_set(&world, 15, 0, 8, TOY_LAMP);
    const struct {
        uint32_t flags, kind;
        bool both_chunks;
        int x, y, z, level;
    } cases[] = {
        {0, WICK_BLOCK_LIGHT, true, 12, 8, 8, 15},
        {0, WICK_BLOCK_LIGHT, true, 14, 8, 8, 11},
        {0, WICK_BLOCK_LIGHT, true, 15, 8, 8, 10},
        {0, WICK_BLOCK_LIGHT, true, 16, 8, 8, 0},
        {WICK_WORLD_ENTERED_FACE, WICK_BLOCK_LIGHT, true, 16, 8, 8, 9},
        {0, WICK_BLOCK_LIGHT, true, 16, -1, 8, 13},
        {0, WICK_BLOCK_LIGHT, false, 16, -1, 8, 0},
        {0, WICK_SKY_LIGHT, true, 2, 14, 2, 15},
        {0, WICK_SKY_LIGHT, true, 2, 13, 2, 0},
        {WICK_WORLD_ENTERED_FACE, WICK_SKY_LIGHT, true, 2, 13, 2, 15},
        {WICK_WORLD_NO_SKY, WICK_SKY_LIGHT, true, 2, 20, 2, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        world.flags = cases[i].flags;
        world.present[1] = cases[i].both_chunks;
        uint8_t *levels = reference_light(&world, cases[i].kind);
        int found = levels[model_index(&world, cases[i].x, cases[i].y, cases[i].z)];
        free(levels);
        require(found == cases[i].level, "case %zu gives %d", i, found);
    }
    model_free(&world);
}

typedef struct caller {
    test_host *host;
    checker *check;
    wick_status status;
} caller;

static void *light_each_chunk(void *context) {
    caller *c = context;
    for (int i = 0; i < 9 && c->status == WICK_OK; i++)
        c->status =
            c->host->light.light_chunk(c->host->loader.engine, &c->check->job, i % 3, i / 3, NULL);
    return NULL;
}

static void threads_may_call_at_once(void **state) {
    (void)state;
    prng rng = {11};
    model world = {.width = 3, .depth = 3, .height = 32};
    model_init(&world);
    model_randomise(&world, &rng);
    checker check;
    checker_init(&check, &world);
    test_host *host = host_open((host_options){0});
    pthread_t threads[4];
    caller callers[4];
    for (int i = 0; i < 4; i++) {
        callers[i] = (caller){host, &check, WICK_OK};
        assert_int_equal(pthread_create(&threads[i], NULL, light_each_chunk, &callers[i]), 0);
    }
    for (int i = 0; i < 4; i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(callers[i].status, WICK_OK);
    }
    require(!check.failed, "%s", check.message);
    assert_int_equal(check.deliveries[4], 4);
    host_close(host);
    checker_free(&check);
}

static void a_concurrent_supplier_gives_the_same_light(void **state) {
    (void)state;
    prng rng = {12};
    model world = {.width = 50, .depth = 1, .height = 16};
    model_init(&world);
    model_randomise(&world, &rng);
    checker check;
    checker_init(&check, &world);
    check.supplier.flags = WICK_SUPPLIER_CONCURRENT;
    test_host *host = host_open((host_options){.workers = 3});
    light_some(host, &check, &rng, 100);
    host_close(host);
    checker_free(&check);
}

static void every_allocation_may_fail(void **state) {
    (void)state;
    prng rng = {3};
    model world = {.width = 3, .depth = 3, .height = 64, .view_seed = 3};
    model_init(&world);
    for (size_t i = 0; i < (size_t)48 * 48 * 64; i += 1 + (size_t)rng_below(&rng, 40))
        world.cells[(size_t)48 * 48 * 16 + i] = (uint16_t)toy_random(&rng);
    checker check;
    checker_init(&check, &world);
    int failures = 0;
    for (bool refused = true; refused; failures++) {
        test_host *host = host_open((host_options){0});
        fail_allocation(failures + 1, false);
        wick_error cause;
        wick_status status = host->light.light_chunk(host->loader.engine, &check.job, 1, 1, &cause);
        refused = faults.injected > 0;
        assert_int_equal(status, refused ? WICK_NO_MEMORY : WICK_OK);
        assert_true(!refused || strstr(cause.message, "out of memory"));
        stop_faults();
        assert_ok(CALL(host, light.light_chunk, &check.job, 1, 1));
        require(!check.failed, "%s", check.message);
        host_close(host);
    }
    assert_true(failures > 5);
    checker_free(&check);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_follows_each_clause),
        cmocka_unit_test(floating_islands_match_the_reference),
        cmocka_unit_test(sections_match_in_every_view_width),
        cmocka_unit_test(sky_falls_onto_a_single_section),
        cmocka_unit_test(random_worlds_match_the_reference),
        cmocka_unit_test(crowds_of_shapes_match_the_reference),
        cmocka_unit_test(extreme_worlds_match_the_reference),
        cmocka_unit_test(threads_may_call_at_once),
        cmocka_unit_test(a_concurrent_supplier_gives_the_same_light),
        cmocka_unit_test(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
