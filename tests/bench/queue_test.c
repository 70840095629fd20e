// The queue engine on seeded random worlds: against the module, and its updates against itself.

#include "harness/bench.h"
#include "harness/memory.h"
#include "light/light_copy.h"
#include "support/check.h"

enum { SIDE = 2, SECTIONS = 2, MIN_Y = -16, FIRST_X = -1, FIRST_Z = 7 };
// States: each opacity, each emission in clear and in solid blocks, then shapes.
enum { STONE = 15, CLEAR_LAMPS = 16, SOLID_LAMPS = 32, SHAPED = 48, STATE_COUNT = 112 };

typedef struct fixture {
    uint64_t random;
    queue_area area;
    wick_supplier supplier;
    bool has_hole; // the last chunk is missing
    uint8_t cells[SIDE][SIDE][SECTIONS][WICK_SECTION_CELLS];
} fixture;

static uint32_t below(uint64_t *random, uint32_t bound) {
    *random = *random * 6364136223846793005ULL + 1442695040888963407ULL;
    return (uint32_t)(*random >> 33) % bound;
}

// Each face is bare, covered, or one of two halves that only seal together.
static wick_status describe(void *context, uint32_t state, wick_block_info *info) {
    static const uint16_t rows[] = {0, 0xFFFF, 0x00FF, 0xFF00};
    (void)context;
    if (state < SHAPED) {
        info->opacity = state < CLEAR_LAMPS ? state : state < SOLID_LAMPS ? 0 : 15;
        info->emission = state < CLEAR_LAMPS ? 0 : state % 16;
        return WICK_OK;
    }
    uint64_t random = state;
    info->opacity = state % 5 == 0 ? 2 : 0;
    info->emission = state % 16 == 0 ? 12 : 0;
    for (int face = 0; face < 6; face++) {
        uint16_t row = rows[below(&random, 4)];
        for (int v = 0; v < 16; v++)
            info->faces[face][v] = row;
    }
    return WICK_OK;
}

static const wick_registry registry = {.size = sizeof registry, .describe = describe};

static bool has_chunk(const fixture *world, int32_t x, int32_t z) {
    uint32_t column = (uint32_t)(x - FIRST_X), row = (uint32_t)(z - FIRST_Z);
    return column < SIDE && row < SIDE && !(world->has_hole && column + row == 2 * (SIDE - 1));
}

static wick_status acquire(void *context, int32_t x, int32_t z, uint32_t access, void **chunk) {
    fixture *world = context;
    (void)access;
    if (!has_chunk(world, x, z))
        return WICK_ABSENT;
    *chunk = world->cells[z - FIRST_Z][x - FIRST_X];
    return WICK_OK;
}

static wick_status view_blocks(void *context, void *chunk, int32_t section_y, wick_view *view) {
    const uint8_t *cells = (uint8_t *)chunk + (section_y - MIN_Y / 16) * (int)WICK_SECTION_CELLS;
    (void)context;
    view->bits = memcmp(cells, cells + 1, WICK_SECTION_CELLS - 1) == 0 ? 0 : 8;
    view->state = cells[0];
    view->data = cells;
    return WICK_OK;
}

static uint8_t random_state(fixture *world) {
    uint32_t roll = below(&world->random, 100);
    if (roll < 65)
        return roll < 30 ? STONE : (uint8_t)(SHAPED + below(&world->random, STATE_COUNT - SHAPED));
    return (uint8_t)below(&world->random, roll < 80 ? 2 : roll < 97 ? CLEAR_LAMPS : SHAPED);
}

// The seed's low bits choose the occlusion rule, the sky and the hole.
static fixture *make_world(uint32_t seed) {
    static const uint32_t per_thousand[] = {0, 0, 5, 100, 600};
    fixture *world = bench_allocate(1, sizeof *world);
    uint32_t flags = (seed & 1 ? WICK_WORLD_ENTERED_FACE : 0) | (seed % 7 ? 0 : WICK_WORLD_NO_SKY);
    world->random = seed;
    world->has_hole = seed & 2;
    world->area = (queue_area){FIRST_X, FIRST_Z, SIDE, SIDE, MIN_Y, SECTIONS * 16, flags};
    world->supplier = (wick_supplier){.size = sizeof(wick_supplier),
                                      .context = world,
                                      .acquire = acquire,
                                      .view_blocks = view_blocks};
    for (int i = 0; i < SIDE * SIDE * SECTIONS; i++) {
        uint8_t *cells = world->cells[i / SECTIONS / SIDE][i / SECTIONS % SIDE][i % SECTIONS];
        uint32_t density = per_thousand[below(&world->random, 5)];
        uint8_t filling = below(&world->random, 6) == 0 ? random_state(world) : 0;
        for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++)
            cells[cell] = below(&world->random, 1000) < density ? random_state(world) : filling;
    }
    return world;
}

static queue_world *make_queue(const fixture *world) {
    mc_error why;
    queue_world *queue = queue_create(&registry, &world->area, &why);
    assert_done(queue != NULL, &why);
    return queue;
}

static void light_from_scratch(const fixture *world, queue_world *queue, light_copy *copy) {
    mc_error why;
    memset(copy->memory, 0, copy->bytes);
    assert_done(queue_light(queue, &world->supplier, &why), &why);
    assert_done(queue_deliver(queue, light_copy_deliver, copy, &why), &why);
}

static void assert_same_light(const light_copy *found, const light_copy *expected, uint32_t seed) {
    if (memcmp(found->memory, expected->memory, expected->bytes) != 0)
        fail_msg("the light differs with seed %u", seed);
}

static void light_with_module(session *wick, const fixture *world, light_copy *copy) {
    wick_light_job job = {sizeof job,         world->area.flags, MIN_Y,
                          world->area.height, &world->supplier,  copy,
                          light_copy_deliver};
    for (int32_t z = FIRST_Z; z < FIRST_Z + SIDE; z++)
        for (int32_t x = FIRST_X; x < FIRST_X + SIDE; x++)
            assert_int_equal(wick->light.light_chunk(wick->loader.engine, &job, x, z, NULL),
                             has_chunk(world, x, z) ? WICK_OK : WICK_ABSENT);
}

static void chunks_equal_the_modules(void **state) {
    for (uint32_t seed = 0; seed < 28; seed++) {
        fixture *world = make_world(seed);
        queue_world *queue = make_queue(world);
        light_copy found, expected;
        light_copy_init(&found, &world->area);
        light_copy_init(&expected, &world->area);
        light_from_scratch(world, queue, &found);
        light_with_module(*state, world, &expected);
        assert_same_light(&found, &expected, seed);
        light_copy_free(&found);
        light_copy_free(&expected);
        queue_destroy(queue);
        free(world);
    }
}

static void lone_sections_equal_the_modules(void **state) {
    session *wick = *state;
    for (uint32_t seed = 0; seed < 60; seed++) {
        fixture *world = make_world(seed);
        uint32_t flags = world->area.flags & WICK_WORLD_ENTERED_FACE;
        mc_error why;
        queue_world *queue = queue_create_section(&registry, flags, &why);
        wick_view view = {.size = sizeof view, .bits = 8, .data = world->cells[0][0][0]};
        for (uint32_t kind = 0; kind < 2; kind++) {
            uint8_t found[WICK_LIGHT_BYTES] = {0}, expected[WICK_LIGHT_BYTES] = {0};
            uint32_t found_level, expected_level;
            assert_done(queue_light_section(queue, &view, kind, found, &found_level, &why), &why);
            assert_int_equal(wick->light.light_section(wick->loader.engine, &view, kind, flags,
                                                       expected, &expected_level, NULL),
                             WICK_OK);
            assert_int_equal(found_level, expected_level);
            assert_memory_equal(found, expected, sizeof found);
        }
        queue_destroy(queue);
        free(world);
    }
}

// Edits crowd into a box, so that a batch often changes one cell or column more than once.
static void edit_batch(fixture *world, queue_world *queue) {
    uint32_t reach = 1U << below(&world->random, 5), corner = 16 - below(&world->random, reach + 1);
    for (uint32_t count = 1U << below(&world->random, 7); count > 0; count--) {
        int32_t x = FIRST_X * 16 + (int32_t)(corner + below(&world->random, reach));
        int32_t y = MIN_Y + (int32_t)below(&world->random, SECTIONS * 16);
        int32_t z = FIRST_Z * 16 + (int32_t)(corner + below(&world->random, reach));
        uint32_t roll = below(&world->random, 10);
        uint8_t block = roll < 4   ? 0
                        : roll < 5 ? (uint8_t)below(&world->random, SHAPED)
                                   : random_state(world);
        bool present = has_chunk(world, x >> 4, z >> 4);
        assert_int_equal(queue_set_block(queue, x, y, z, block, NULL), present);
        world->cells[(z >> 4) - FIRST_Z][(x >> 4) - FIRST_X][(y - MIN_Y) / 16]
                    [wick_cell_index(x, y, z)] = block;
    }
}

// Also checks that each section that is reported did change.
static void apply_changes(queue_world *queue, light_copy *copy) {
    const queue_change *changes;
    for (size_t i = 0, count = queue_update(queue, &changes); i < count; i++) {
        queue_change at = changes[i];
        size_t entry = light_copy_entry(copy, at.kind, at.x, at.section_y, at.z);
        uint8_t array[WICK_LIGHT_BYTES] = {0};
        uint32_t level = queue_read_light(queue, at.kind, at.x, at.section_y, at.z, array);
        assert_true(level != *light_copy_level(copy, entry) ||
                    memcmp(array, light_copy_array(copy, entry), sizeof array) != 0);
        *light_copy_level(copy, entry) = (uint8_t)level;
        memcpy(light_copy_array(copy, entry), array, sizeof array);
    }
}

static void reported_updates_equal_light_from_scratch(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < 16; seed++) {
        fixture *world = make_world(seed);
        queue_world *live = make_queue(world), *fresh = make_queue(world);
        light_copy found, expected;
        light_copy_init(&found, &world->area);
        light_copy_init(&expected, &world->area);
        light_from_scratch(world, live, &found);
        for (int batch = 0; batch < 40; batch++) {
            edit_batch(world, live);
            apply_changes(live, &found);
            light_from_scratch(world, fresh, &expected);
            assert_same_light(&found, &expected, seed);
        }
        light_copy_free(&found);
        light_copy_free(&expected);
        queue_destroy(live);
        queue_destroy(fresh);
        free(world);
    }
}

static void bad_input_is_named(void **state) {
    (void)state;
    mc_error why;
    assert_null(queue_create(&registry, &(queue_area){.width = 1, .depth = 1, .height = 8}, &why));
    assert_mentions(why.message, "8 high");
    assert_null(
        queue_create(&registry, &(queue_area){.width = 999, .depth = 999, .height = 16}, &why));
    assert_mentions(why.message, "999 by 999");

    uint8_t cells[WICK_SECTION_CELLS] = {[100] = 2}, array[WICK_LIGHT_BYTES];
    uint32_t palette[] = {0, STONE}, level;
    wick_view view = {.bits = 8, .data = cells, .palette = palette, .palette_count = 2};
    queue_world *queue = queue_create_section(&registry, 0, &why);
    assert_false(queue_light_section(queue, &view, WICK_BLOCK_LIGHT, array, &level, &why));
    assert_mentions(why.message, "index 2 is past a palette of 2");
    queue_destroy(queue);
}

static int open_module(void **state) {
    static session wick;
    mc_error why;
    assert_done(bench_open(&(bench){.module = required_env("WICK_MODULE")}, &wick, &registry, 0,
                           false, &why),
                &why);
    *state = &wick;
    return 0;
}

static int close_module(void **state) {
    session_close(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(chunks_equal_the_modules, open_module, close_module),
        cmocka_unit_test_setup_teardown(lone_sections_equal_the_modules, open_module, close_module),
        cmocka_unit_test(reported_updates_equal_light_from_scratch),
        cmocka_unit_test(bad_input_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
