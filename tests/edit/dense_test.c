// Dense boxes and whole sections, into a buffer and out of it.

#include "edit/fixture.h"

typedef struct dense_sample {
    wick_box box;
    wick_dense_box cells;
    size_t row, layer; // the strides in use
    uint8_t *memory;   // the indices start at its second byte
    uint32_t palette[700];
} dense_sample;

static uint32_t index_at(const dense_sample *sample, int32_t x, int32_t y, int32_t z) {
    const size_t place = (size_t)(y - sample->box.min_y) * sample->layer +
                         (size_t)(z - sample->box.min_z) * sample->row +
                         (size_t)(x - sample->box.min_x);
    const size_t bytes = sample->cells.index_bytes ? sample->cells.index_bytes : 4;
    uint32_t index = 0;
    memcpy(&index, sample->memory + 1 + place * bytes, bytes);
    return index;
}

// Few or many indices, low or high, reach each way in which a section is loaded.
static void make_sample(dense_sample *sample, prng *rng) {
    static const int varieties[] = {1, 2, 16, 40, 64, 65, 200, 256, 400};
    const wick_box box = sample->box = random_box(rng);
    const uint32_t bytes = 1U << rng_below(rng, 3);
    const bool paletted = rng_chance(rng, 60), gaps = rng_chance(rng, 50);
    const int drawn = varieties[rng_below(rng, COUNT_OF(varieties))];
    const int variety = bytes == 1 && drawn > 256 ? 256 : drawn;
    const uint32_t lowest = bytes == 1 || rng_chance(rng, 40) ? 0
                            : bytes == 2 || paletted          ? 300
                                                              : 65500;
    const uint32_t skipped = rng_chance(rng, 50) ? lowest : UINT32_MAX >> (32 - 8 * bytes);
    sample->row = (size_t)(box.max_x - box.min_x + 1) + (gaps ? 3 : 0);
    sample->layer = sample->row * (size_t)(box.max_z - box.min_z + 1) + (gaps ? 5 : 0);
    const size_t count = sample->layer * (size_t)(box.max_y - box.min_y + 1);
    sample->memory = must_allocate(count * bytes + 1, 1);
    sample->cells = (wick_dense_box){.size = sizeof sample->cells,
                                     .flags = rng_chance(rng, 40) ? WICK_DENSE_SKIP : 0,
                                     .indices = sample->memory + 1,
                                     .palette = paletted ? sample->palette : NULL,
                                     .palette_count = paletted ? lowest + (uint32_t)variety : 0,
                                     .index_bytes = bytes == 4 && gaps ? 0 : bytes,
                                     .row_stride = gaps ? sample->row : 0,
                                     .layer_stride = gaps ? sample->layer : 0,
                                     .skipped = skipped};
    for (size_t i = 0; i < COUNT_OF(sample->palette); i++)
        sample->palette[i] = rng_chance(rng, 10) ? TOY_ORE : rng_next(rng) >> (1 + i % 2 * 20);
    for (size_t i = 0; i < count; i++) {
        const uint32_t index = sample->cells.flags && rng_chance(rng, 30)
                                   ? skipped
                                   : lowest + (uint32_t)rng_below(rng, variety);
        memcpy(sample->memory + 1 + i * bytes, &index, bytes);
    }
}

static void array_set_box(block_array *array, uint32_t list, const dense_sample *sample) {
    bool *cube_taken = must_allocate(CELLS, sizeof *cube_taken);
    EACH_CELL(sample->box) {
        const uint32_t index = index_at(sample, x, y, z);
        if (sample->cells.flags && index == sample->cells.skipped)
            continue;
        const uint32_t value = sample->cells.palette ? sample->palette[index] : index;
        if (list == WICK_LIST_BLOCKS)
            array_set(array, cell_at(x, y, z), value, 0);
        else if (!cube_taken[cube_at(x, y, z)])
            array->biomes[cube_at(x, y, z)] = value;
        cube_taken[cube_at(x, y, z)] = true;
    }
    free(cube_taken);
}

static void assert_box_is(test_world *w, wick_handle contents, const block_array *array,
                          uint32_t list, wick_box box) {
    const size_t count = (size_t)(box.max_x - box.min_x + 1) * (size_t)(box.max_y - box.min_y + 1) *
                         (size_t)(box.max_z - box.min_z + 1);
    uint32_t *values = must_allocate(count, sizeof *values), *next = values;
    assert_ok(EDITS(w, get_box, contents, list, &box, UNSET, values, count));
    EACH_CELL(box) {
        assert_int_equal(*next++, list == WICK_LIST_BLOCKS ? array->states[cell_at(x, y, z)]
                                                           : array->biomes[cube_at(x, y, z)]);
    }
    free(values);
}

static void boxes_agree_with_arrays(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(6); seed++) {
        prng rng = {(uint64_t)seed};
        test_world *w = open_editable((host_options){.baseline_cpu = seed % 2});
        const wick_handle contents = make_buffer(w, (uint32_t)seed % 3);
        block_array *array = array_new();
        for (int step = 0; step < 50; step++) {
            dense_sample sample;
            make_sample(&sample, &rng);
            const uint32_t list = rng_chance(&rng, 20) ? WICK_LIST_BIOMES : WICK_LIST_BLOCKS;
            fail_allocation(rng_chance(&rng, 25) ? 1 + rng_below(&rng, 1 << step % 7) : 0, false);
            const wick_status status = w->host->edits.set_box(
                w->host->loader.engine, contents, list, &sample.box, &sample.cells, NULL);
            assert_int_equal(status, faults.injected ? WICK_NO_MEMORY : WICK_OK);
            stop_faults();
            if (status == WICK_OK)
                array_set_box(array, list, &sample);
            free(sample.memory);
            assert_box_is(w, contents, array, list, sample.box);
            assert_ok(change_at_random(w, contents, array, &rng, &error));
            assert_box_is(w, contents, array, list, random_box(&rng));
            if (step % 10 == 9)
                assert_buffer_is(w, contents, array);
        }
        free(array);
        world_close(w);
    }
}

// The world's supplier lends its sections in views of several forms.
static void whole_sections_are_copied(void **state) {
    test_world *w = *state;
    prng rng = {3};
    randomise_world(w, &rng);
    const wick_handle contents = make_buffer(w, WICK_TRACK_NONE);
    block_array *expected = array_new();
    memcpy(expected->states, world_contents(w)->states, sizeof expected->states);
    uint32_t room[WICK_SECTION_CELLS];
    const wick_box sections = {-1, -1, -1, 1, 1, 1};
    EACH_CELL(sections) {
        void *chunk;
        wick_view view = {.size = sizeof view, .buffer = room};
        assert_int_equal(w->supplier.acquire(w, x, z, WICK_ACCESS_READ, &chunk), WICK_OK);
        assert_int_equal(w->supplier.view_blocks(w, chunk, y, &view), WICK_OK);
        assert_ok(EDITS(w, set_section, contents, x, y, z, &view));
        w->supplier.release(w, chunk);
    }
    assert_buffer_is(w, contents, expected);
    free(expected);
}

static void bad_arrays_are_named_and_change_nothing(void **state) {
    test_world *w = *state;
    const wick_handle contents = make_buffer(w, WICK_TRACK_AUTO);
    const wick_box pair = {15, 2, 3, 16, 2, 3};
    uint32_t values[2] = {0, 2};
    wick_dense_box cells = {sizeof cells, 0, values, values, .palette_count = 2};
    for (uint32_t list = WICK_LIST_BLOCKS; list <= WICK_LIST_BIOMES; list++)
        assert_refused(EDITS(w, set_box, contents, list, &pair, &cells), WICK_BAD_VIEW,
                       "the cell 16, 2, 3 has index 2, in a palette of 2");
    assert_refused(EDITS(w, set_box, contents, WICK_LIST_PAYLOADS, &pair, &cells), WICK_INVALID,
                   "blocks or biomes");
    cells.row_stride = 1;
    assert_refused(EDITS(w, set_box, contents, 0, &pair, &cells), WICK_INVALID, "too short");
    cells.index_bytes = 3;
    assert_refused(EDITS(w, set_box, contents, 0, &pair, &cells), WICK_INVALID, "3 bytes");
    assert_refused(EDITS(w, set_box, contents, 0, &pair, SIZED(wick_dense_box, 0)), WICK_INVALID,
                   "indices are NULL");
    assert_refused(EDITS(w, get_box, contents, 0, &pair, 0, values, 1), WICK_LIMIT,
                   "2 cells, and there is room for 1");
    assert_refused(EDITS(w, set_section, contents, INT32_MAX, 0, 0, SIZED(wick_view, 0)),
                   WICK_INVALID, "outside");
    assert_refused(EDITS(w, set_section, contents, 0, 0, 0, SIZED(wick_view, 4)), WICK_BAD_VIEW,
                   "");
    block_array *empty = array_new();
    assert_buffer_is(w, contents, empty);
    free(empty);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boxes_agree_with_arrays),
        WITH_WORLD(whole_sections_are_copied),
        WITH_WORLD(bad_arrays_are_named_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
