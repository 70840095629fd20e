// Buffers and edits as bytes.

#include "edit/fixture.h"

static byte_buffer save_buffer(test_world *w, wick_handle contents) {
    byte_buffer saved = {0};
    assert_ok(EDITS(w, save_buffer, contents, append_bytes, &saved));
    return saved;
}

static void a_buffer_opens_under_other_numbers(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(9); seed++) {
        prng rng = {(uint64_t)seed};
        test_world *w = open_editable((host_options){.baseline_cpu = seed % 2});
        randomise_world(w, &rng);
        wick_handle contents = make_buffer(w, (uint32_t)seed % 3);
        block_array *array = array_new();
        for (int i = 0; i < 15; i++)
            assert_ok(change_at_random(w, contents, array, &rng, &error));
        const byte_buffer saved = save_buffer(w, contents);
        world_close(w);

        w = open_editable((host_options){0});
        w->host->quirks.renumbering = 5;
        for (size_t i = 0; i < CELLS; i++) {
            array->states[i] ^= array->states[i] == UNSET ? 0 : w->host->quirks.renumbering;
            array->biomes[i] ^= array->biomes[i] == UNSET ? 0 : w->host->quirks.renumbering;
        }
        assert_ok(EDITS(w, load_buffer, saved.bytes, saved.length, &contents));
        assert_buffer_is(w, contents, array);
        assert_same_bytes(saved, save_buffer(w, contents));
        free(saved.bytes);
        free(array);
        world_close(w);
    }
}

// The bytes are spelled out from docs/edits.md, so that the format cannot drift from it.
static void the_format_is_as_documented(void **state) {
    (void)state;
    // clang-format off
    uint8_t bytes[] = {
        'W', 'I', 'C', 'K', 'E', 'D', 'I', 'T', 1, 0, 0, 0, 0, 0, 0, 0,
        1, 0, 0, 0, 2, 0, 's', '5',             // the states
        1, 0, 0, 0, 2, 0, 'b', '7',             // the biomes
        WICK_TRACK_AUTO, 1, 0, 0, 0,            // one chunk
        0xFF, 0xFF, 0xFF, 0xFF, 1, 0, 0, 0,     // at -1, 1
        1, 0, 0, 0, 1, 0, 1, 0, 0, 0,           // a chunk patch: one section, at y 1
        1, 0, 0, 0, WICK_TRACK_LINKED, 1, 0,    // a block patch: one cell
        0x3F, 0x02, 0, 0, 0, 0,                 // its index, and its state
        8, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,     // the fourth cube, and its biome
        1, 0, 0x3F, 0x02, 2, 0, 0, 0, 'h', 'i', // one payload
        0, 0, 0, 0, 0, 0, 0, 0};
    // clang-format on
    fix_checksum((byte_buffer){bytes, sizeof bytes});
    test_world *w = open_editable((host_options){0});
    const wick_handle contents = make_buffer(w, WICK_TRACK_AUTO);
    assert_ok(EDITS(w, set_block, contents, -1, 18, 19, 5));
    assert_ok(EDITS(w, set_payload, contents, -1, 18, 19, "hi", 2));
    assert_ok(EDITS(w, fill_biome, contents, &((wick_box){-1, 18, 19, -1, 18, 19}), 7));
    const byte_buffer saved = save_buffer(w, contents);
    assert_int_equal(saved.length, sizeof bytes);
    assert_memory_equal(saved.bytes, bytes, sizeof bytes);
    free(saved.bytes);
    world_close(w);
}

// Every form of block patch, in two chunks of which one is written.
static byte_buffer save_half_an_edit(test_world *w) {
    const wick_handle contents = make_buffer(w, WICK_TRACK_AUTO);
    set_directly(w, 1, 1, 1, TOY_ORE, 2);
    assert_ok(EDITS(w, fill, contents, &((wick_box){0, 0, 0, 15, 17, 15}), TOY_GLASS));
    assert_ok(EDITS(w, set_block, contents, 2, 17, 2, TOY_LAMP));
    assert_ok(EDITS(w, set_payload, contents, 2, 17, 2, "\1\1", 2));
    assert_ok(EDITS(w, set_block, contents, 20, 0, 0, TOY_TORCH));
    assert_ok(EDITS(w, fill_biome, contents, &((wick_box){0, 0, 0, 20, 0, 0}), 3));
    const wick_handle edit = flush_buffer(w, contents, 0);
    world_tick(w, 1);
    byte_buffer saved = {0};
    assert_ok(EDITS(w, save_edit, edit, append_bytes, &saved));
    assert_ok(EDITS(w, cancel, edit));
    return saved;
}

static void an_edit_goes_on_after_a_restart(void **state) {
    (void)state;
    test_world *w = open_editable((host_options){0});
    block_array *before = array_new(), *kept = array_new();
    *before = *world_contents(w);
    array_set(before, cell_at(1, 1, 1), TOY_ORE, 2);
    const byte_buffer saved = save_half_an_edit(w);
    *kept = *world_contents(w);
    world_close(w);

    w = open_editable((host_options){0});
    set_world_contents(w, kept);
    wick_handle edit;
    assert_ok(EDITS(w, load_edit, w->handle, saved.bytes, saved.length, &edit));
    assert_true(info_of(w, edit).phase == WICK_PHASE_CANCELLED &&
                info_of(w, edit).chunks_done == 1);
    assert_ok(EDITS(w, redo, edit, 0));
    assert_ok(EDITS(w, sync, edit));
    assert_int_equal(model_get(&w->blocks, 20, 0, 0), TOY_TORCH);
    set_directly(w, 5, 5, 5, TOY_WATER, 0);
    array_set(before, cell_at(5, 5, 5), TOY_WATER, 0);
    assert_ok(EDITS(w, undo, edit, 0));
    assert_ok(EDITS(w, sync, edit));
    assert_same_arrays(world_contents(w), before);
    free(saved.bytes);
    free(before);
    free(kept);
    world_close(w);
}

static void damage_is_named(void **state) {
    (void)state;
    test_world *w = open_editable((host_options){0});
    const byte_buffer saved = save_half_an_edit(w);
    const wick_handle world = w->handle, contents = make_buffer(w, WICK_TRACK_AUTO);
    wick_handle made;
    for (uint64_t i = 0; i < saved.length; i++) {
        assert_refused(EDITS(w, load_edit, world, saved.bytes, i, &made), WICK_DAMAGED, "");
        saved.bytes[i] ^= 1U << i % 8;
        assert_refused(EDITS(w, load_edit, world, saved.bytes, saved.length, &made), WICK_DAMAGED,
                       "");
        saved.bytes[i] ^= 1U << i % 8;
    }
    assert_refused(EDITS(w, load_buffer, saved.bytes, saved.length, &made), WICK_INVALID,
                   "hold an edit, not a buffer");
    w->host->quirks.no_biomes = true;
    assert_refused(EDITS(w, load_edit, world, saved.bytes, saved.length, &made), WICK_ABSENT,
                   "no biome called b3");
    assert_refused(EDITS(w, save_buffer, contents, refuse_bytes, NULL), WICK_HOST_FAILED,
                   "writing");
    assert_ok(EDITS(w, fill_biome, contents, &EVERYWHERE, 1));
    assert_refused(EDITS(w, save_buffer, contents, refuse_bytes, NULL), WICK_ABSENT,
                   "no name for biome 1");
    saved.bytes[8] = 3;
    fix_checksum(saved);
    assert_refused(EDITS(w, load_edit, world, saved.bytes, saved.length, &made), WICK_UNSUPPORTED,
                   "format 3");
    free(saved.bytes);
    world_close(w);
}

static wick_status accept_payload(void *context, void *chunk, int32_t section_y, uint32_t cell,
                                  const void *bytes, uint32_t length) {
    (void)context, (void)chunk, (void)section_y, (void)bytes, (void)length;
    return cell < WICK_SECTION_CELLS ? WICK_OK : WICK_INVALID;
}

// Wrong bytes with a right checksum are refused, or give an edit that can be used like any other.
static void damage_with_a_right_checksum_is_harmless(void **state) {
    (void)state;
    test_world *w = open_editable((host_options){0});
    const byte_buffer saved = save_half_an_edit(w);
    w->supplier.write_payload = accept_payload;
    world_update_supplier(w);
    const byte_buffer changed = {must_allocate(1, saved.length), saved.length};
    prng rng = {0};
    int loaded = 0, refused = 0;
    for (int round = 0; round < seed_count(1500); round++) {
        // Most of the bytes are cells, so the damage goes near those that are not zero.
        int at = rng_below(&rng, (int)saved.length - 4);
        while (saved.bytes[at] == 0 || saved.bytes[at] == 0xFF)
            at = rng_below(&rng, (int)saved.length - 4);
        memcpy(changed.bytes, saved.bytes, saved.length);
        changed.bytes[at + rng_below(&rng, 4)] = (uint8_t)rng_below(&rng, round % 2 ? 4 : 256);
        fix_checksum(changed);
        wick_handle edit;
        if (w->host->edits.load_edit(w->host->loader.engine, w->handle, changed.bytes,
                                     changed.length, &edit, NULL) != WICK_OK) {
            refused++;
            continue;
        }
        loaded++;
        assert_ok(EDITS(w, redo, edit, 0));
        assert_ok(EDITS(w, sync, edit));
        if (w->host->edits.undo(w->host->loader.engine, edit, 0, NULL) == WICK_OK)
            assert_ok(EDITS(w, sync, edit));
        assert_ok(EDITS(w, release_edit, edit));
    }
    assert_true(loaded > 0 && refused > 0);
    free(changed.bytes);
    free(saved.bytes);
    world_close(w);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_buffer_opens_under_other_numbers),
        cmocka_unit_test(the_format_is_as_documented),
        cmocka_unit_test(an_edit_goes_on_after_a_restart),
        cmocka_unit_test(damage_is_named),
        cmocka_unit_test(damage_with_a_right_checksum_is_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
