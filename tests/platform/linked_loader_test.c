// The compiled loader, used as a binding would: with bytes from its caller, and in steps.

#include <wick/library.h>
#include <wick/linked_loader.h>
#include <wick/world.h>

#include "support/allocator.h"
#include "support/check.h"
#include "support/toy_blocks.h"

typedef struct module_file {
    unsigned char *bytes;
    size_t length;
} module_file;

static module_file read_module(const char *variable) {
    module_file file = {0};
    assert_ok(wick_library_read(required_env(variable), &file.bytes, &file.length, &error));
    return file;
}

static wick_status acquire(void *context, int32_t x, int32_t z, uint32_t access, void **chunk) {
    (void)context, (void)x, (void)z, (void)access, (void)chunk;
    return WICK_ABSENT;
}

static wick_status view_blocks(void *context, void *chunk, int32_t section_y, wick_view *view) {
    (void)context, (void)chunk, (void)section_y, (void)view;
    return WICK_ABSENT;
}

static wick_linked_loader *loader;
static wick_world_api worlds;
static wick_handle world;

// The world has had one tick with each module so far.
static void assert_running(bool other_build, uint64_t ticks) {
    wick_engine *engine = wick_linked_engine(loader);
    wick_engine_info info = {.size = sizeof info};
    assert_ok(wick_linked_core(loader)->engine_info(engine, &info, &error));
    assert_int_equal(strcmp(info.version, "other") == 0, other_build);
    wick_world_stats stats = {.size = sizeof stats};
    assert_ok(worlds.tick(engine, world, NULL, NULL, &error));
    assert_ok(worlds.world_stats(engine, world, &stats, &error));
    assert_int_equal(stats.ticks, ticks);
}

static void a_world_goes_on_through_every_kind_of_swap(void **state) {
    (void)state;
    atomic_llong live_bytes = 0;
    const wick_services services = counting_services(&live_bytes);
    module_file file = read_module("WICK_MODULE");
    const module_file other = read_module("WICK_OTHER_BUILD");
    assert_ok(wick_linked_open_bytes(
        file.bytes, file.length,
        SIZED(wick_engine_options, .registry = &toy_registry, .services = &services), &loader,
        &error));
    free(file.bytes);
    assert_ok(wick_linked_bind(loader, WICK_WORLD_API, &worlds, sizeof worlds, &error));
    const wick_supplier *supplier =
        SIZED(wick_supplier, .acquire = acquire, .view_blocks = view_blocks);
    assert_ok(worlds.create_world(wick_linked_engine(loader),
                                  SIZED(wick_world_options, .height = 16, .supplier = supplier),
                                  &world, &error));
    assert_running(false, 1);
    assert_ok(wick_linked_swap_bytes(loader, other.bytes, other.length, &error));
    assert_running(true, 2);
    assert_ok(wick_linked_swap(loader, required_env("WICK_MODULE"), &error));
    assert_running(false, 3);

    wick_linked_standby *first, *second;
    assert_ok(wick_linked_swap_prepare_bytes(loader, other.bytes, other.length, &first, &error));
    assert_running(false, 4);
    assert_ok(wick_linked_swap_commit(loader, first, &error));
    assert_running(true, 5);
    assert_ok(wick_linked_swap_prepare(loader, required_env("WICK_MODULE"), &second, &error));
    assert_int_equal(wick_linked_swap_retire(first), WICK_OK);
    assert_ok(wick_linked_swap_commit(loader, second, &error));
    assert_refused(wick_linked_swap_bytes(loader, other.bytes, other.length / 9, &error),
                   WICK_DAMAGED, "the module's bytes: the file is cut short");
    assert_refused(wick_linked_swap_prepare_bytes(loader, NULL, 0, &first, &error), WICK_INVALID,
                   "bytes are NULL");
    assert_null(first);
    assert_running(false, 6);

    assert_int_equal(wick_linked_close(loader), WICK_OK);
    assert_null(worlds.tick);
    assert_int_equal(wick_linked_swap_retire(second), WICK_OK);
    assert_int_equal(live_bytes, 0);
    free(other.bytes);
}

static void a_failed_open_leaves_nothing_to_free(void **state) {
    (void)state;
    assert_refused(wick_linked_open(required_env("WICK_OTHER_MAJOR"), NULL, &loader, &error),
                   WICK_UNSUPPORTED, "ABI major");
    assert_null(loader);
    assert_refused(wick_linked_swap(loader, "x", &error), WICK_INVALID, "is NULL");
    assert_refused(wick_linked_swap_commit(loader, NULL, &error), WICK_INVALID, "is NULL");
    assert_refused(wick_linked_open("x", NULL, NULL, &error), WICK_INVALID, "is NULL");
    assert_int_equal(wick_linked_close(loader), WICK_OK);
    assert_int_equal(wick_linked_swap_retire(NULL), WICK_OK);
}

// No field of the headers can lead the check outside the bytes.
static void damaged_headers_are_checked_safely(void **state) {
    (void)state;
    const module_file file = read_module("WICK_NO_ENTRY");
    int refusals = 0;
    for (size_t i = 0; i < 1024; i++) {
        for (int bit = 0; bit < 8; bit++) {
            file.bytes[i] ^= 1 << bit;
            refusals += wick_library_fault(file.bytes, file.length) != NULL;
            file.bytes[i] ^= 1 << bit;
        }
        assert_non_null(wick_library_fault(file.bytes, i));
    }
    assert_in_range(refusals, 100, 4000);
    free(file.bytes);
}

static wick_status make_view(void *calls, void *chunk, int32_t section_y) {
    ++*(int *)calls;
    if (section_y == 0)
        ((wick_lent_chunk *)chunk)->views[1] = (wick_view){.size = sizeof(wick_view), .state = 9};
    return section_y == 2 ? WICK_HOST_FAILED : WICK_OK;
}

static void a_lent_chunk_calls_back_only_for_views_that_it_lacks(void **state) {
    (void)state;
    const uint64_t words[64] = {0};
    wick_view views[4] = {{.size = sizeof(wick_view), .bits = 1, .data = words}};
    wick_lent_chunk chunk = {sizeof chunk, -1, 4, sizeof(wick_view), views, make_view};
    uint32_t buffer;
    wick_view view = {.size = sizeof view, .buffer = &buffer};
    int calls = 0;
    assert_int_equal(wick_linked_view_blocks(&calls, &chunk, -1, &view), WICK_OK);
    assert_true(view.bits == 1 && view.data == words && view.buffer == &buffer && calls == 0);
    for (int round = 0; round < 2; round++) {
        assert_int_equal(wick_linked_view_blocks(&calls, &chunk, 0, &view), WICK_OK);
        assert_true(view.bits == 0 && view.state == 9 && calls == 1);
    }
    assert_int_equal(wick_linked_view_blocks(&calls, &chunk, 1, &view), WICK_INVALID);
    assert_int_equal(wick_linked_view_blocks(&calls, &chunk, 2, &view), WICK_HOST_FAILED);
    assert_int_equal(wick_linked_view_blocks(&calls, &chunk, 3, &view), WICK_INVALID);
    assert_int_equal(wick_linked_view_blocks(&calls, &chunk, -2, &view), WICK_INVALID);
    chunk.size = offsetof(wick_lent_chunk, make_view);
    assert_int_equal(wick_linked_view_blocks(&calls, &chunk, 2, &view), WICK_INVALID);
    assert_int_equal(calls, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_goes_on_through_every_kind_of_swap),
        cmocka_unit_test(a_failed_open_leaves_nothing_to_free),
        cmocka_unit_test(damaged_headers_are_checked_safely),
        cmocka_unit_test(a_lent_chunk_calls_back_only_for_views_that_it_lacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
