// The rebuilt sections, and both engines' light, against the sections that Falco itself lit.

#include "harness/bench.h"
#include "light/falco_sections.h"
#include "queue/queue.h"
#include "support/check.h"

typedef struct recording {
    falco_section rebuilt;
    struct {
        uint8_t states[WICK_SECTION_CELLS], light[WICK_LIGHT_BYTES];
    } falco;
} recording;

static recording recordings[FALCO_SECTIONS];

static void read_recordings(void) {
    const char *folder = find_data("falco-sections");
    char path[2 * PATH_MAX];
    for (unsigned i = 0; i < FALCO_SECTIONS; i++) {
        falco_section_build(&recordings[i].rebuilt, i);
        snprintf(path, sizeof path, "%s/%.31s.bin", folder, recordings[i].rebuilt.name);
        FILE *file = fopen(path, "rb");
        require(file, "a section has no file of its name");
        assert_int_equal(fread(&recordings[i].falco, sizeof recordings[i].falco, 1, file), 1);
        fclose(file);
    }
}

static void the_sections_have_distinct_names(void **state) {
    (void)state;
    falco_section first, second;
    for (unsigned i = 0; i < FALCO_SECTIONS; i++)
        for (unsigned k = 0; k < i; k++) {
            falco_section_build(&first, i);
            falco_section_build(&second, k);
            assert_string_not_equal(first.name, second.name);
        }
}

static void rebuilt_blocks_are_falcos(void **state) {
    (void)state;
    read_recordings();
    for (const recording *each = recordings; each < recordings + FALCO_SECTIONS; each++)
        assert_memory_equal(each->rebuilt.states, each->falco.states, WICK_SECTION_CELLS);
}

static void the_queues_light_is_falcos(void **state) {
    (void)state;
    read_recordings();
    mc_error why;
    queue_world *queue = queue_create_section(&falco_registry, FALCO_FLAGS, &why);
    for (const recording *each = recordings; each < recordings + FALCO_SECTIONS; each++) {
        wick_view view = falco_section_view(&each->rebuilt);
        uint8_t light[WICK_LIGHT_BYTES] = {0};
        uint32_t level;
        assert_done(queue_light_section(queue, &view, WICK_BLOCK_LIGHT, light, &level, &why), &why);
        assert_memory_equal(light, each->falco.light, sizeof light);
    }
    queue_destroy(queue);
}

static void assert_modules_light(bool baseline_cpu) {
    session wick;
    mc_error why;
    bench run = {.module = required_env("WICK_MODULE")};
    assert_done(bench_open(&run, &wick, &falco_registry, 0, baseline_cpu, &why), &why);
    for (const recording *each = recordings; each < recordings + FALCO_SECTIONS; each++) {
        wick_view view = falco_section_view(&each->rebuilt);
        uint8_t light[WICK_LIGHT_BYTES] = {0};
        uint32_t level;
        assert_int_equal(wick.light.light_section(wick.loader.engine, &view, WICK_BLOCK_LIGHT,
                                                  FALCO_FLAGS, light, &level, NULL),
                         WICK_OK);
        assert_memory_equal(light, each->falco.light, sizeof light);
    }
    session_close(&wick);
}

static void the_modules_light_is_falcos_on_each_cpu_path(void **state) {
    (void)state;
    read_recordings();
    assert_modules_light(false);
    assert_modules_light(true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sections_have_distinct_names),
        cmocka_unit_test(rebuilt_blocks_are_falcos),
        cmocka_unit_test(the_queues_light_is_falcos),
        cmocka_unit_test(the_modules_light_is_falcos_on_each_cpu_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
