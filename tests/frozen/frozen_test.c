// frozen_test FOLDER MODULE OTHER_MODULE GROWN: a host of one version with a module of another.
// GROWN says which of the two was built from grown headers: `host`, `module` or `neither`.

#include "frozen/fixtures.h"
#include "frozen/scenes.h"

static const char *folder, *module, *other_module, *grown;

static int open_host(void **state) {
    *state = host_open(module);
    return 0;
}

static int close_host(void **state) {
    host_close(*state);
    return 0;
}

static void check_table(const void *theirs, const void *copy, uint32_t own_size) {
    const uint32_t size = *(const uint32_t *)theirs;
    if (strcmp(grown, "neither") == 0)
        assert_true(size >= own_size);
    else
        assert_true(strcmp(grown, "module") == 0 ? size > own_size : size < own_size);
    assert_int_equal(*(const uint32_t *)copy, size < own_size ? size : own_size);
    // Calls follow the size, and only those that the module lacks are NULL.
    for (size_t offset = sizeof(void *); offset < own_size; offset += sizeof(void *)) {
        uintptr_t call;
        memcpy(&call, (const char *)copy + offset, sizeof call);
        assert_int_equal(call != 0, offset < size);
    }
}

static void the_tables_differ_as_the_versions_do(void **state) {
    host *h = *state;
    for (uint32_t i = 0; i < h->wick.binding_count; i++) {
        const wick_binding *bound = &h->wick.bindings[i];
        check_table(h->wick.core.find_table(bound->name), bound->table, bound->size);
    }
    wick_engine_info info = {.size = sizeof info, .workers = 1};
    CALL(wick.core.engine_info, &info);
    assert_true(info.workers == 0 && info.kept_bytes == 256 << 20);
}

static void every_table_works(void **state) {
    scenes_begin(*state);
    scenes_finish(*state);
}

static void the_other_module_takes_over(void **state) {
    host *h = *state;
    scenes_begin(h);
    assert_ok(wick_swap(&h->wick, other_module, &error));
    scenes_finish(h);
}

static void the_released_swap_state_goes_on(void **state) {
    host *h = *state;
    const bytes memory = fixture_read(folder, "host.bin"), saved = fixture_read(folder, "swap.bin");
    require(memory.length == sizeof h->kept, "host.bin has %zu bytes", memory.length);
    memcpy(&h->kept, memory.data, memory.length);
    state_restore_addresses(h, saved);
    wick_engine *heir;
    assert_ok(
        h->wick.core.import_engine(&h->wick.options, saved.data, saved.length, &heir, &error));
    free(memory.data);
    free(saved.data);
    assert_ok(h->wick.core.destroy_engine(h->wick.engine, &error));
    h->wick.engine = heir;
    scenes_finish(h);
}

static void the_released_buffer_is_read(void **state) {
    host *h = *state;
    const bytes saved = fixture_read(folder, "buffer.bin");
    wick_handle buffer;
    CALL(edits.load_buffer, saved.data, saved.length, &buffer);
    free(saved.data);
    check_house_buffer(h, buffer);
}

static void the_released_edit_is_undone(void **state) {
    host *h = *state;
    world_begin(h);
    const bytes saved = fixture_read(folder, "edit.bin");
    wick_handle edit;
    CALL(edits.load_edit, h->kept.world, saved.data, saved.length, &edit);
    free(saved.data);
    check_house_undo(h, edit);
}

static void the_released_packs_are_read(void **state) {
    host *h = *state;
    for (const pack_fixture *each = pack_fixtures; each < pack_fixtures + PACK_FIXTURES; each++) {
        const bytes pack = fixture_read(folder, each->name);
        wick_pack_info info = {.size = sizeof info};
        CALL(stores.pack_info, pack.data, pack.length, &info);
        assert_int_equal(info.level, each->level);
        assert_string_equal(info.codec, each->coded ? h->codec.name : "");
        const wick_unpack_options options = {.size = sizeof options,
                                             .codec = each->coded ? &h->codec : NULL};
        wick_handle store;
        CALL(stores.unpack, pack.data, pack.length, &options, &store);
        free(pack.data);
        check_store(h, store);
    }
}

#if WICK_ABI_MINOR >= 1
static void the_released_clipboard_and_members_are_read(void **state) {
    host *h = *state;
    const bytes saved = fixture_read(folder, "clipboard.bin");
    const bytes pack = fixture_read(folder, "members.wickworld");
    wick_handle buffer;
    CALL(edits.load_buffer, saved.data, saved.length, &buffer);
    check_clipboard(h, buffer);
    check_members(h, pack);
    free(saved.data);
    free(pack.data);
}

static void the_table_of_minecraft_works(void **state) {
    (void)state;
    check_minecraft(module);
}
#endif

int main(int argc, char **argv) {
    if (argc != 5) {
        fprintf(stderr, "usage: frozen_test FOLDER MODULE OTHER_MODULE GROWN\n");
        return 2;
    }
    folder = argv[1], module = argv[2], other_module = argv[3], grown = argv[4];
#define WITH_HOST(test) cmocka_unit_test_setup_teardown(test, open_host, close_host)
    const struct CMUnitTest tests[] = {
        WITH_HOST(the_tables_differ_as_the_versions_do),
        WITH_HOST(every_table_works),
        WITH_HOST(the_other_module_takes_over),
        WITH_HOST(the_released_swap_state_goes_on),
        WITH_HOST(the_released_buffer_is_read),
        WITH_HOST(the_released_edit_is_undone),
        WITH_HOST(the_released_packs_are_read),
#if WICK_ABI_MINOR >= 1
        WITH_HOST(the_released_clipboard_and_members_are_read),
        cmocka_unit_test(the_table_of_minecraft_works),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
