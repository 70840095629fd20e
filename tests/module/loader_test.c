// Opening modules, engines and tables.

#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "support/allocator.h"
#include "support/host.h"

static void wrong_files_are_refused(void **state) {
    (void)state;
    wick_loader wick;
    assert_refused(wick_open(&wick, "/no/such/libwick.so", NULL, &error), WICK_SYSTEM,
                   NO_SUCH_FILE);
    assert_refused(wick_open(&wick, "/no/such/libwick.so", NULL, &error), WICK_SYSTEM,
                   "/no/such/libwick.so: ");
    assert_refused(wick_open(&wick, NULL, NULL, &error), WICK_INVALID, "path is NULL");
    assert_refused(wick_open(&wick, "/", NULL, &error), WICK_INVALID, "not a file");
    assert_refused(wick_open(&wick, required_env("WICK_NO_ENTRY"), NULL, &error), WICK_UNSUPPORTED,
                   "does not export wick_entry");
    assert_refused(wick_open(&wick, required_env("WICK_OTHER_MAJOR"), NULL, &error),
                   WICK_UNSUPPORTED, "ABI major 1");
    wick_close(&wick);
}

static void a_module_cut_anywhere_is_refused(void **state) {
    (void)state;
    unsigned char *bytes = NULL;
    size_t length = 0;
    assert_ok(wick_library_read(required_env("WICK_MODULE"), &bytes, &length, &error));
    char path[] = "wick-cut-XXXXXX";
    const int file = mkstemp(path);
    assert_int_equal(write(file, bytes, length), length);
    free(bytes);
    for (size_t keep = length; keep > 0;) {
        keep = keep == length ? length - 1 : keep * 2 / 3;
        assert_int_equal(ftruncate(file, (off_t)keep), 0);
        wick_loader wick;
        assert_refused(wick_open(&wick, path, NULL, &error), WICK_DAMAGED,
                       keep < 4 ? "not a shared library" : "cut short");
    }
    close(file);
    unlink(path);
}

static void tables_are_found_by_name_and_cut_to_size(void **state) {
    (void)state;
    wick_loader wick;
    assert_ok(wick_open(&wick, required_env("WICK_MODULE"), NULL, &error));
    struct {
        wick_light_api known;
        void *later;
    } longer, shorter;
    memset(&longer, 0xFF, sizeof longer);
    memset(&shorter, 0, sizeof shorter);
    assert_refused(wick_bind(&wick, "wick.light/2", &longer, sizeof longer, &error),
                   WICK_UNSUPPORTED, "wick.light/2");
    assert_ok(wick_bind(&wick, WICK_LIGHT_API, &longer, sizeof longer, &error));
    assert_int_equal(longer.known.size, sizeof longer.known);
    assert_null(longer.later);
    assert_ok(
        wick_bind(&wick, WICK_LIGHT_API, &shorter, offsetof(wick_light_api, light_chunk), &error));
    assert_non_null(shorter.known.light_section);
    assert_null(shorter.known.light_chunk);
    assert_refused(longer.known.light_chunk(wick.engine, NULL, 0, 0, &error), WICK_INVALID,
                   "without a block registry");
    wick_close(&wick);
    assert_null(longer.known.light_section);
}

static void the_cpu_path_can_be_forced(void **state) {
    (void)state;
    for (int baseline = 0; baseline < 2; baseline++) {
        test_host *host = host_open((host_options){.baseline_cpu = baseline, .workers = 3});
        wick_engine_info info = {.size = sizeof info};
        assert_ok(CALL(host, loader.core.engine_info, &info));
        bool avx2 = false;
#ifdef __x86_64__
        unsigned a, b, c, d;
        avx2 = !baseline && __get_cpuid_count(7, 0, &a, &b, &c, &d) && b & bit_AVX2;
#endif
        assert_string_equal(info.cpu, avx2 ? "avx2" : "baseline");
        assert_int_equal(info.workers, 3);
        host_close(host);
    }
}

static void bad_options_leave_nothing_behind(void **state) {
    (void)state;
    const char *path = required_env("WICK_MODULE");
    atomic_llong live_bytes = 0;
    wick_services services = counting_services(&live_bytes);
    wick_engine_options options = {
        .size = sizeof options, .registry = &toy_registry, .services = &services};
    wick_loader wick;
    int nth = 1;
    for (;; nth++) {
        fail_allocation(nth, true);
        wick_status status = wick_open(&wick, path, &options, NULL);
        wick_close(&wick);
        assert_int_equal(live_bytes, 0);
        assert_int_equal(status, faults.injected ? WICK_NO_MEMORY : WICK_OK);
        if (status == WICK_OK)
            break;
    }
    assert_true(nth > 2);
    stop_faults();
    const wick_registry empty = {.size = sizeof empty};
    options.registry = &empty;
    assert_refused(wick_open(&wick, path, &options, &error), WICK_INVALID, "no describe");
    options.workers = WICK_MAX_WORKERS + 1;
    assert_refused(wick_open(&wick, path, &options, &error), WICK_LIMIT, "257 workers");
    options.workers = 0;
    services.deallocate = NULL;
    assert_refused(wick_open(&wick, path, &options, &error), WICK_INVALID, "or neither");
    assert_int_equal(live_bytes, 0);
}

static void check_example(const char *variable) {
    char command[4200], line[100] = "";
    snprintf(command, sizeof command, "'%s' '%s'", required_env(variable),
             required_env("WICK_MODULE"));
    FILE *output = popen(command, "r");
    require(output && fgets(line, sizeof line, output), "%s printed nothing", command);
    assert_int_equal(pclose(output), 0);
    assert_string_equal(line, "11 12 13 14 15 14 13 12 11 10 9 8 7 6 5 4\n");
}

static void the_example_hosts_print_their_row(void **state) {
    (void)state;
    if (!getenv("WICK_MINIMAL")) {
        print_message("this build has no hosts\n");
        skip();
    }
    check_example("WICK_MINIMAL");
    check_example("WICK_LIVE");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_files_are_refused),
        cmocka_unit_test(a_module_cut_anywhere_is_refused),
        cmocka_unit_test(tables_are_found_by_name_and_cut_to_size),
        cmocka_unit_test(the_cpu_path_can_be_forced),
        cmocka_unit_test(bad_options_leave_nothing_behind),
        cmocka_unit_test(the_example_hosts_print_their_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
