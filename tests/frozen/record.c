// record MODULE FOLDER: writes a release's fixtures.

#include "frozen/fixtures.h"
#include "frozen/scenes.h"

static const char *module, *folder;

static void keep(const char *name, bytes *saved) {
    fixture_write(folder, name, *saved);
    free(saved->data);
    *saved = (bytes){0};
}

// A state that lacked these would pass its test and prove less than it should.
static void check_coverage(host *h, bytes state) {
    for (uint32_t i = 0; i < h->wick.binding_count; i++) {
        const char *name = h->wick.bindings[i].name;
        require(memmem(state.data, state.length, name, strlen(name)), "no part for %s", name);
    }
    wick_edit_info wall = {.size = sizeof wall};
    CALL(edits.edit_info, h->kept.wall_edit, &wall);
    assert_in_range(wall.chunks_done, 1, wall.chunks - 1);
    wick_pipeline_stats cubes = {.size = sizeof cubes};
    CALL(gen.pipeline_stats, h->kept.pipeline, &cubes);
    assert_true(cubes.requests > 0 && cubes.cube_bytes > 0 && cubes.slabs > 0);
}

static void record(void **state) {
    (void)state;
    host *h = host_open(module);
    scenes_begin(h);
    fixture_write(folder, "host.bin", (bytes){(uint8_t *)&h->kept, sizeof h->kept});
    bytes saved = {0};
    CALL(wick.core.export_engine, bytes_add, &saved);
    check_coverage(h, saved);
    state_hide_addresses(h, saved);
    keep("swap.bin", &saved);
    CALL(edits.save_buffer, h->kept.house, bytes_add, &saved);
    keep("buffer.bin", &saved);
    CALL(edits.save_edit, h->kept.house_edit, bytes_add, &saved);
    keep("edit.bin", &saved);
    for (const pack_fixture *each = pack_fixtures; each < pack_fixtures + PACK_FIXTURES; each++) {
        CALL(stores.pack, each->coded ? h->kept.coded : h->kept.map, each->level, bytes_add,
             &saved);
        keep(each->name, &saved);
    }
#if WICK_ABI_MINOR >= 1
    CALL(edits.save_buffer, h->kept.clipboard, bytes_add, &saved);
    keep("clipboard.bin", &saved);
    saved = join_members(h);
    keep("members.wickworld", &saved);
#endif
    host_close(h);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: record MODULE FOLDER\n");
        return 2;
    }
    module = argv[1], folder = argv[2];
    const struct CMUnitTest steps[] = {cmocka_unit_test(record)};
    return cmocka_run_group_tests(steps, NULL, NULL);
}
