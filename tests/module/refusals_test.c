// Bad views, jobs and registries get an error that names the cause.

#include "support/host.h"
#include "support/supplier.h"

static uint8_t array[WICK_LIGHT_BYTES];
static uint32_t level;

static wick_status light_view(test_host *host, wick_view view, wick_error *error) {
    view.size = sizeof view;
    return host->light.light_section(host->loader.engine, &view, WICK_BLOCK_LIGHT, 0, array, &level,
                                     error);
}

static void malformed_views_are_refused(void **state) {
    (void)state;
    static const uint32_t zeros[WICK_SECTION_CELLS];
    const struct {
        wick_view view;
        const char *words;
    } cases[] = {
        {{.bits = 33, .data = zeros}, "33 bits"},
        {{.bits = 4}, "data is NULL"},
        {{.bits = 5, .data = zeros, .data_bytes = 2560}, "need 2736 bytes"},
        {{.bits = 4, .data = zeros, .palette = zeros}, "palette_count is 0"},
        {{.bits = 4, .data = zeros, .palette_count = 2}, "palette is NULL"},
        {{.bits = 4, .data = zeros, .palette = zeros, .palette_count = 65537}, "65537"},
        {{.palette = zeros, .palette_count = 1, .palette_entry_bytes = 3}, "not 2 or 4"},
    };
    test_host *host = host_open((host_options){0});
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(light_view(host, cases[i].view, &error), WICK_BAD_VIEW, cases[i].words);
    const wick_view unsized = {0};
    assert_refused(CALL(host, light.light_section, &unsized, 0, 0, array, &level), WICK_INVALID,
                   "wick_view has size 0");
    assert_refused(CALL(host, light.light_section, NULL, 0, 0, array, &level), WICK_INVALID,
                   "wick_view is NULL");
    assert_refused(CALL(host, light.light_section, &unsized, 2, 0, array, &level), WICK_UNSUPPORTED,
                   "no kind of light");
    assert_refused(host->light.light_section(NULL, &unsized, 0, 0, array, &level, &error),
                   WICK_INVALID, "engine is NULL");
    assert_int_equal(light_view(host, cases[0].view, NULL), WICK_BAD_VIEW);
    host_close(host);
}

// Also where all the palette's entries are alike, so that the light does not depend on the index.
static void an_index_past_the_palette_is_found_in_any_cell(void **state) {
    (void)state;
    for (int trial = 0; trial < 2 * 4 * 32; trial++) {
        const uint32_t bits = (uint32_t)trial / 8 + 1, per_word = 64 / bits;
        // Wide cells are all checked in one way, whatever the palette holds.
        if (bits > 8 && trial / 2 % 4 != (int)bits % 4)
            continue;
        test_host *host = host_open((host_options){.baseline_cpu = trial & 1});
        // These need no plane, one, two, and only the list of shaped cells.
        static const uint32_t palettes[4][3] = {{TOY_STONE, TOY_ORE, TOY_STONE},
                                                {TOY_STONE, TOY_AIR, TOY_STONE},
                                                {TOY_STONE, TOY_AIR, TOY_WATER},
                                                {TOY_AIR, TOY_LOW_SLAB, TOY_AIR}};
        const uint32_t *palette = palettes[trial / 2 % 4];
        uint64_t words[WICK_SECTION_CELLS / 2] = {0};
        const wick_view view = {
            .bits = bits, .data = words, .palette = palette, .palette_count = bits == 1 ? 1 : 3};
        for (uint32_t cell = 0; cell < WICK_SECTION_CELLS;
             cell += cell < 130 || cell > 3900 ? 1 : 97) {
            words[cell / per_word] = (uint64_t)view.palette_count << cell % per_word * bits;
            char place[40];
            snprintf(place, sizeof place, "x %u, y %u, z %u has index", cell & 15, cell >> 8,
                     cell >> 4 & 15);
            assert_refused(light_view(host, view, &error), WICK_BAD_VIEW, place);
            words[cell / per_word] = (uint64_t)(view.palette_count - 1) << cell % per_word * bits;
            assert_ok(light_view(host, view, &error));
            words[cell / per_word] = 0;
        }
        host_close(host);
    }
}

static wick_status accept(void *context, const wick_chunk_light *light) {
    (void)light;
    return context ? WICK_SYSTEM : WICK_OK;
}

static wick_status fail_to_acquire(void *context, int32_t x, int32_t z, uint32_t access,
                                   void **chunk) {
    (void)context, (void)x, (void)z, (void)access, (void)chunk;
    return 77;
}

static wick_status give_bad_view(void *context, void *chunk, int32_t section_y, wick_view *view) {
    (void)context, (void)chunk;
    view->bits = section_y == 1 ? 40 : 0;
    return section_y < 0 ? WICK_SYSTEM : WICK_OK;
}

static wick_status forget_the_bits(void *context, void *chunk, int32_t section_y, wick_view *view) {
    (void)context, (void)chunk, (void)section_y;
    view->data = view->buffer;
    return WICK_OK;
}

static wick_status narrow_the_buffer(void *context, void *chunk, int32_t section_y,
                                     wick_view *view) {
    view->bits = 16;
    return forget_the_bits(context, chunk, section_y, view);
}

static void bad_jobs_are_refused(void **state) {
    (void)state;
    model world = {.width = 1, .depth = 1, .height = 32};
    model_init(&world);
    wick_supplier supplier = model_supplier(&world);
    const wick_light_job good = {
        .size = sizeof good, .height = 32, .supplier = &supplier, .deliver = accept};
    test_host *host = host_open((host_options){0});
    wick_light_job job;
#define REFUSED(change, x, status, words)                                                          \
    job = good, supplier = model_supplier(&world), (change);                                       \
    assert_refused(CALL(host, light.light_chunk, &job, x, 0), status, words)
    REFUSED(job.height = 0, 0, WICK_INVALID, "height is 0");
    REFUSED(job.height = 40, 0, WICK_INVALID, "height is 40");
    REFUSED(job.height = 4112, 0, WICK_LIMIT, "height is 4112");
    REFUSED(job.min_y = -3, 0, WICK_INVALID, "min_y is -3");
    REFUSED(job.min_y = INT32_MAX - 31, 0, WICK_INVALID, "32 bits");
    REFUSED(job.flags = 64, 0, WICK_UNSUPPORTED, "flags 0x40");
    REFUSED(job.deliver = NULL, 0, WICK_INVALID, "deliver");
    REFUSED(job.size = offsetof(wick_light_job, deliver), 0, WICK_INVALID, "deliver");
    REFUSED(job.supplier = NULL, 0, WICK_INVALID, "wick_supplier is NULL");
    REFUSED(job.context = &job, 0, WICK_HOST_FAILED, "deliver failed");
    REFUSED(supplier.acquire = NULL, 0, WICK_INVALID, "needs acquire");
    REFUSED(supplier.acquire = fail_to_acquire, 0, WICK_HOST_FAILED, "status 77");
    REFUSED(supplier.view_blocks = give_bad_view, 0, WICK_BAD_VIEW, "chunk 0, 0, section 1: cells");
    REFUSED(supplier.view_blocks = forget_the_bits, 0, WICK_BAD_VIEW, "bits is 0");
    REFUSED(supplier.view_blocks = narrow_the_buffer, 0, WICK_BAD_VIEW, "bits is 16, not 32");
    REFUSED((supplier.view_blocks = give_bad_view, job.min_y = -16), 0, WICK_HOST_FAILED,
            "section -1");
    REFUSED(job.flags = 0, 1, WICK_ABSENT, "no chunk 1, 0");
    REFUSED(job.flags = 0, INT32_MIN, WICK_INVALID, "beyond the limit");
    const wick_chunk_pos origin = {0, 0};
    assert_refused(CALL(host, light.light_chunks, &good, &origin, 1, 4), WICK_INVALID, "stride");
    assert_ok(CALL(host, light.light_chunks, &good, NULL, 0, 0));
    assert_ok(CALL(host, light.light_chunk, &good, 0, 0));
    host_close(host);
    model_free(&world);
}

typedef struct mock_registry {
    int asked;
    uint32_t emission;
    wick_status status;
    test_host *call_back;
} mock_registry;

static wick_status describe(void *context, uint32_t state, wick_block_info *info) {
    mock_registry *mock = context;
    mock->asked++;
    info->emission = mock->emission;
    return mock->call_back ? light_view(mock->call_back, (wick_view){.state = state + 1}, NULL)
                           : mock->status;
}

static void the_registry_is_asked_once_for_each_state(void **state) {
    (void)state;
    mock_registry mock = {.emission = 5};
    const wick_registry registry = {
        .size = sizeof registry, .context = &mock, .describe = describe};
    test_host *host = host_open((host_options){.registry = &registry});
    for (int round = 0; round < 2; round++)
        for (uint32_t i = 0; i < 3000; i++)
            assert_ok(light_view(host, (wick_view){.state = UINT32_MAX - i * 1431655U}, &error));
    assert_int_equal(mock.asked, 3000);
    assert_int_equal(level, 5);

    mock = (mock_registry){.emission = 9};
    assert_ok(CALL(host, loader.core.registry_changed));
    assert_ok(light_view(host, (wick_view){.state = UINT32_MAX}, &error));
    assert_int_equal(level, 9);

    // Only the states that a view without a palette really holds.
    uint8_t cells[WICK_SECTION_CELLS] = {20};
    mock.asked = 0;
    assert_ok(light_view(host, (wick_view){.bits = 8, .data = cells}, &error));
    assert_int_equal(mock.asked, 2);
    host_close(host);
}

static void registry_faults_are_named(void **state) {
    (void)state;
    mock_registry mock = {.emission = 16};
    const wick_registry registry = {
        .size = sizeof registry, .context = &mock, .describe = describe};
    test_host *host = host_open((host_options){.registry = &registry});
    const wick_view view = {.state = 42};
    assert_refused(light_view(host, view, &error), WICK_HOST_FAILED, "state 42 emission 16");
    mock = (mock_registry){.status = WICK_SYSTEM};
    assert_refused(light_view(host, view, &error), WICK_HOST_FAILED, "describe state 42");
    mock = (mock_registry){.call_back = host};
    assert_refused(light_view(host, view, &error), WICK_HOST_FAILED, "(status 9)");

    mock = (mock_registry){.emission = 7, .status = WICK_ABSENT};
    assert_ok(light_view(host, view, &error));
    assert_ok(light_view(host, view, &error));
    assert_int_equal(level, 0);
    assert_int_equal(host->warnings, 1);
    host_close(host);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(malformed_views_are_refused),
        cmocka_unit_test(an_index_past_the_palette_is_found_in_any_cell),
        cmocka_unit_test(bad_jobs_are_refused),
        cmocka_unit_test(the_registry_is_asked_once_for_each_state),
        cmocka_unit_test(registry_faults_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
