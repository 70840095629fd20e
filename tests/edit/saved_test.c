// Buffers and edits as bytes.

#include <xxhash.h>

#include "edit/editor.h"

static saved_bytes save_buffer(editor *e, wick_handle contents) {
    saved_bytes saved = {0};
    assert_ok(EDITS(e, save_buffer, contents, keep_bytes, &saved));
    return saved;
}

static void reseal(saved_bytes saved) {
    const uint64_t checksum = XXH3_64bits(saved.bytes, saved.length - sizeof checksum);
    memcpy(saved.bytes + saved.length - sizeof checksum, &checksum, sizeof checksum);
}

static void a_buffer_opens_under_other_numbers(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(9); seed++) {
        dice d = {(uint64_t)seed};
        editor *e = editor_open((rig_options){.baseline_cpu = seed % 2});
        editor_scramble(e, &d);
        wick_handle contents = make_buffer(e, (uint32_t)seed % 3);
        sheet *plain = sheet_make();
        for (int i = 0; i < 15; i++)
            assert_ok(change_at_random(e, contents, plain, &d, &error));
        const saved_bytes saved = save_buffer(e, contents);
        editor_close(e);

        e = editor_open((rig_options){0});
        e->renumbering = 5;
        for (size_t i = 0; i < CELLS; i++) {
            plain->states[i] ^= plain->states[i] == UNSET ? 0 : e->renumbering;
            plain->biomes[i] ^= plain->biomes[i] == UNSET ? 0 : e->renumbering;
        }
        assert_ok(EDITS(e, load_buffer, saved.bytes, saved.length, &contents));
        assert_buffer_is(e, contents, plain);
        const saved_bytes again = save_buffer(e, contents);
        assert_int_equal(again.length, saved.length);
        assert_memory_equal(again.bytes, saved.bytes, saved.length);
        free(again.bytes);
        free(saved.bytes);
        free(plain);
        editor_close(e);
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
        1, 0, 0, 0, 1, 0, 1, 0, 0, 0,           // a column follows: one section, at y 1
        1, 0, 0, 0, WICK_TRACK_LINKED, 1, 0,    // a patch follows: one cell
        0x3F, 0x02, 0, 0, 0, 0,                 // its index, and its state
        8, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,     // the fourth cube, and its biome
        1, 0, 0x3F, 0x02, 2, 0, 0, 0, 'h', 'i', // one payload
        0, 0, 0, 0, 0, 0, 0, 0};
    // clang-format on
    reseal((saved_bytes){bytes, sizeof bytes});
    editor *e = editor_open((rig_options){0});
    const wick_handle contents = make_buffer(e, WICK_TRACK_AUTO);
    assert_ok(EDITS(e, set_block, contents, -1, 18, 19, 5));
    assert_ok(EDITS(e, set_payload, contents, -1, 18, 19, "hi", 2));
    assert_ok(EDITS(e, fill_biome, contents, &((wick_box){-1, 18, 19, -1, 18, 19}), 7));
    const saved_bytes saved = save_buffer(e, contents);
    assert_int_equal(saved.length, sizeof bytes);
    assert_memory_equal(saved.bytes, bytes, sizeof bytes);
    free(saved.bytes);
    editor_close(e);
}

// Every form of patch, in two chunks of which one is written.
static saved_bytes save_half_an_edit(editor *e) {
    const wick_handle contents = make_buffer(e, WICK_TRACK_AUTO);
    editor_set(e, 1, 1, 1, TOY_ORE, 2);
    assert_ok(EDITS(e, fill, contents, &((wick_box){0, 0, 0, 15, 17, 15}), TOY_GLASS));
    assert_ok(EDITS(e, set_block, contents, 2, 17, 2, TOY_LAMP));
    assert_ok(EDITS(e, set_payload, contents, 2, 17, 2, "\1\1", 2));
    assert_ok(EDITS(e, set_block, contents, 20, 0, 0, TOY_TORCH));
    assert_ok(EDITS(e, fill_biome, contents, &((wick_box){0, 0, 0, 20, 0, 0}), 3));
    const wick_handle edit = flush_buffer(e, contents, 0);
    live_tick(&e->host, 1);
    saved_bytes saved = {0};
    assert_ok(EDITS(e, save_edit, edit, keep_bytes, &saved));
    assert_ok(EDITS(e, cancel, edit));
    return saved;
}

static void an_edit_goes_on_after_a_restart(void **state) {
    (void)state;
    editor *e = editor_open((rig_options){0});
    sheet *before = sheet_make(), *kept = sheet_make();
    *before = *e->world;
    sheet_set(before, cell_at(1, 1, 1), TOY_ORE, 2);
    const saved_bytes saved = save_half_an_edit(e);
    *kept = *e->world;
    editor_close(e);

    e = editor_open((rig_options){0});
    *e->world = *kept;
    wick_handle edit;
    assert_ok(EDITS(e, load_edit, e->host.world, saved.bytes, saved.length, &edit));
    assert_true(info_of(e, edit).phase == WICK_PHASE_CANCELLED &&
                info_of(e, edit).chunks_done == 1);
    assert_ok(EDITS(e, redo, edit, 0));
    assert_ok(EDITS(e, sync, edit));
    assert_int_equal(editor_state(e, 20, 0, 0), TOY_TORCH);
    editor_set(e, 5, 5, 5, TOY_WATER, 0);
    sheet_set(before, cell_at(5, 5, 5), TOY_WATER, 0);
    assert_ok(EDITS(e, undo, edit, 0));
    assert_ok(EDITS(e, sync, edit));
    assert_same_sheets(e->world, before);
    free(saved.bytes);
    free(before);
    free(kept);
    editor_close(e);
}

static wick_status refuse_bytes(void *context, const void *bytes, uint64_t length) {
    (void)context, (void)bytes, (void)length;
    return WICK_SYSTEM;
}

static void damage_is_named(void **state) {
    (void)state;
    editor *e = editor_open((rig_options){0});
    const saved_bytes saved = save_half_an_edit(e);
    const wick_handle world = e->host.world, contents = make_buffer(e, WICK_TRACK_AUTO);
    wick_handle made;
    for (uint64_t i = 0; i < saved.length; i++) {
        assert_refused(EDITS(e, load_edit, world, saved.bytes, i, &made), WICK_DAMAGED, "");
        saved.bytes[i] ^= 1U << i % 8;
        assert_refused(EDITS(e, load_edit, world, saved.bytes, saved.length, &made), WICK_DAMAGED,
                       "");
        saved.bytes[i] ^= 1U << i % 8;
    }
    assert_refused(EDITS(e, load_buffer, saved.bytes, saved.length, &made), WICK_INVALID,
                   "hold an edit, not a buffer");
    e->renumbering = 128;
    assert_refused(EDITS(e, load_edit, world, saved.bytes, saved.length, &made), WICK_ABSENT,
                   "no biome called b3");
    assert_refused(EDITS(e, save_buffer, contents, refuse_bytes, NULL), WICK_HOST_FAILED,
                   "writing");
    assert_ok(EDITS(e, fill_biome, contents, &EVERYWHERE, 1));
    assert_refused(EDITS(e, save_buffer, contents, refuse_bytes, NULL), WICK_ABSENT,
                   "no name for biome 1");
    saved.bytes[8] = 2;
    reseal(saved);
    assert_refused(EDITS(e, load_edit, world, saved.bytes, saved.length, &made), WICK_UNSUPPORTED,
                   "format 2");
    free(saved.bytes);
    editor_close(e);
}

static wick_status accept_payload(void *context, void *chunk, int32_t section_y, uint32_t cell,
                                  const void *bytes, uint32_t length) {
    (void)context, (void)chunk, (void)section_y, (void)bytes, (void)length;
    return cell < WICK_SECTION_CELLS ? WICK_OK : WICK_INVALID;
}

// Bytes that are wrong but sealed are refused, or give an edit that can be used like any other.
static void no_sealed_bytes_do_harm(void **state) {
    (void)state;
    editor *e = editor_open((rig_options){0});
    const saved_bytes saved = save_half_an_edit(e);
    e->supplier.write_payload = accept_payload;
    editor_resupply(e);
    const saved_bytes changed = {must_allocate(1, saved.length), saved.length};
    dice d = {0};
    int loaded = 0, refused = 0;
    for (int round = 0; round < seed_count(1500); round++) {
        // Most of the bytes are cells, so the aim is near those that are not zero.
        int at = dice_below(&d, (int)saved.length - 4);
        while (saved.bytes[at] == 0 || saved.bytes[at] == 0xFF)
            at = dice_below(&d, (int)saved.length - 4);
        memcpy(changed.bytes, saved.bytes, saved.length);
        changed.bytes[at + dice_below(&d, 4)] = (uint8_t)dice_below(&d, round % 2 ? 4 : 256);
        reseal(changed);
        wick_handle edit;
        wick_engine *engine = e->r.wick.engine;
        if (e->edits.load_edit(engine, e->host.world, changed.bytes, changed.length, &edit, NULL) !=
            WICK_OK) {
            refused++;
            continue;
        }
        loaded++;
        assert_ok(EDITS(e, redo, edit, 0));
        assert_ok(EDITS(e, sync, edit));
        if (e->edits.undo(engine, edit, 0, NULL) == WICK_OK)
            assert_ok(EDITS(e, sync, edit));
        assert_ok(EDITS(e, release_edit, edit));
    }
    assert_true(loaded > 0 && refused > 0);
    free(changed.bytes);
    free(saved.bytes);
    editor_close(e);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_buffer_opens_under_other_numbers),
        cmocka_unit_test(the_format_is_as_documented),
        cmocka_unit_test(an_edit_goes_on_after_a_restart),
        cmocka_unit_test(damage_is_named),
        cmocka_unit_test(no_sealed_bytes_do_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
