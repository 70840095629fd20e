// The host's own world, against plain arrays.

#include "support/check.h"
#include "support/random.h"
#include "world/supplier.h"

// Reads a cell as supplier.h defines the view, with none of the section's own code.
static uint32_t state_in_view(const wick_view *view, uint32_t cell) {
    if (view->bits == 0)
        return view->state;
    const uint32_t per_word = 64 / view->bits;
    assert_true((cell / per_word + 1) * 8 <= view->data_bytes);
    const uint64_t word = ((const uint64_t *)view->data)[cell / per_word];
    const uint32_t value = word >> cell % per_word * view->bits & ((1ULL << view->bits) - 1);
    assert_true(!view->palette || value < view->palette_count);
    return view->palette ? ((const uint32_t *)view->palette)[value] : value;
}

static void assert_holds(const host_section *section, const uint32_t *states, uint32_t bits) {
    wick_view view = {0};
    host_section_view(section, &view);
    assert_int_equal(view.bits, bits);
    for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++) {
        assert_int_equal(host_section_get(section, cell), states[cell]);
        assert_int_equal(state_in_view(&view, cell), states[cell]);
    }
}

static void a_section_widens_as_the_games_does(void **state) {
    (void)state;
    static const struct {
        uint32_t states, bits;
    } steps[] = {{1, 0},  {2, 4},   {16, 4},   {17, 5},   {33, 6},
                 {65, 7}, {256, 8}, {257, 15}, {3000, 17}};
    uint32_t model[WICK_SECTION_CELLS] = {0}, count = 0, old_state;
    host_section section = {0}, packed = {0}, copy = {0};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        for (; count < steps[i].states; count++) {
            const uint32_t cell = count * 1237 % WICK_SECTION_CELLS;
            assert_true(host_section_set(&section, cell, model[cell] = count * 31, &old_state));
            assert_int_equal(old_state, 0);
        }
        assert_true(host_section_pack(&packed, model) && host_section_copy(&copy, &section));
        assert_holds(&section, model, steps[i].bits);
        assert_holds(&packed, model, steps[i].bits);
        assert_holds(&copy, model, steps[i].bits);
    }
    assert_true(host_section_set(&copy, 1237, model[1237] = UINT32_MAX, &old_state));
    assert_int_equal(old_state, 31);
    assert_holds(&copy, model, 32);
    host_section_fill(&section, 0);
    host_section_fill(&packed, 0);
    host_section_fill(&copy, 0);
}

static void lists_and_packed_sections_agree_with_an_array(void **state) {
    (void)state;
    for (int seed = 0; seed < 20; seed++) {
        prng rng = {(uint64_t)seed};
        uint32_t model[WICK_SECTION_CELLS] = {0}, states[128];
        uint16_t cells[128];
        host_section section = {0};
        for (int round = 0; round < 30; round++) {
            const uint32_t count = (uint32_t)rng_below(&rng, 128), first = rng_next(&rng);
            for (uint32_t i = 0; i < count; i++) {
                cells[i] = (first + i * 31) % WICK_SECTION_CELLS;
                model[cells[i]] = states[i] = (uint32_t)rng_below(&rng, 2 + seed * round) * 400;
            }
            assert_true(host_section_set_cells(&section, cells, states, count));
            assert_holds(&section, model, section.bits);
            host_section adopted = {0};
            wick_view view = {0};
            host_section_view(&section, &view);
            assert_true(host_section_adopt(&adopted, &view));
            host_section_fill(&section, 0);
            section = adopted;
        }
        host_section_fill(&section, 0);
    }
}

#define SIDE 48
#define LOW (-16)

static void random_fills_agree_with_an_array(void **state) {
    (void)state;
    static uint32_t model[SIDE][SIDE][SIDE];
    host_world world = host_world_empty(LOW, SIDE);
    prng rng = {1};
    mc_error why;
    for (uint32_t round = 0; round < 400; round++) {
        int32_t low[3], high[3];
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = rng_below(&rng, SIDE);
            high[axis] = rng_between(&rng, low[axis], SIDE - 1);
        }
        const block_box box = {{low[0] + LOW, low[1] + LOW, low[2] + LOW},
                               {high[0] + LOW, high[1] + LOW, high[2] + LOW}};
        assert_done(host_world_fill(&world, &box, round, &why), &why);
        for (int32_t i = 0; i < SIDE * SIDE * SIDE; i++) {
            const int32_t x = i % SIDE, y = i / SIDE % SIDE, z = i / SIDE / SIDE;
            if (x >= low[0] && x <= high[0] && y >= low[1] && y <= high[1] && z >= low[2] &&
                z <= high[2])
                model[x][y][z] = round;
            if (round % 50 == 49)
                assert_int_equal(host_world_get(&world, x + LOW, y + LOW, z + LOW), model[x][y][z]);
        }
    }
    host_world_free(&world);
}

static void chunks_are_found_among_comings_and_goings(void **state) {
    (void)state;
    static host_chunk *model[SIDE * SIDE];
    host_world world = host_world_empty(0, 16);
    prng rng = {2};
    for (int round = 0; round < 50000; round++) {
        const int i = rng_below(&rng, SIDE * SIDE), x = i % SIDE + LOW, z = i / SIDE + LOW;
        assert_ptr_equal(host_world_find(&world, x, z), model[i]);
        if (model[i])
            host_world_forget(&world, model[i]);
        model[i] = model[i] ? NULL : host_world_ensure(&world, x, z, NULL);
    }
    host_world_free(&world);
}

static void light_is_lent_only_once_told_and_while_trusted(void **state) {
    (void)state;
    host_world world = host_world_empty(0, 16);
    const wick_supplier supplier = host_world_supplier(&world);
    host_chunk *chunk = host_world_ensure(&world, 0, 0, NULL);
    require(chunk, "no chunk");
    const uint8_t array[WICK_LIGHT_BYTES] = {0x21}, *lent = NULL;
    const wick_event told = {
        WICK_EVENT_LIGHT,           WICK_SKY_LIGHT,           .y = -1, .data = array,
        .data_bytes = sizeof array, .value = WICK_LEVEL_MIXED};
    void *acquired;
    uint32_t level;
    assert_int_equal(supplier.acquire(&world, 0, 0, WICK_ACCESS_READ, &acquired), WICK_ABSENT);
    assert_false(host_world_apply(&world, &told, NULL));

    chunk->loaded = true;
    assert_int_equal(supplier.view_light(&world, chunk, 1, -1, &lent, &level), WICK_ABSENT);
    assert_true(host_world_apply(&world, &told, NULL));
    assert_int_equal(supplier.view_light(&world, chunk, 1, -1, &lent, &level), WICK_OK);
    assert_memory_equal(lent, array, sizeof array);

    host_chunk_unload(chunk, true);
    assert_int_equal(host_world_light(&world, WICK_SKY_LIGHT, 1, -16, 0), 2);
    assert_true(host_world_apply(&world, &(wick_event){.kind = WICK_EVENT_LIGHT_STALE}, NULL));
    assert_int_equal(host_world_light(&world, WICK_SKY_LIGHT, 1, -16, 0), HOST_LIGHT_UNKNOWN);
    assert_false(chunk->trusted);
    host_world_free(&world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_section_widens_as_the_games_does),
        cmocka_unit_test(lists_and_packed_sections_agree_with_an_array),
        cmocka_unit_test(random_fills_agree_with_an_array),
        cmocka_unit_test(chunks_are_found_among_comings_and_goings),
        cmocka_unit_test(light_is_lent_only_once_told_and_while_trusted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
