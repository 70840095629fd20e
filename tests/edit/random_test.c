// Overlapping edits, direct changes, unloads, cancels, undos and swaps, against plain arrays. The
// model writes a chunk when the module says that it has, and checks that this was the chunk's turn.

#include "edit/editor.h"

enum { MOST_EDITS = 6 };

typedef struct plain_edit {
    wick_handle handle; // 0 for a free place
    bool keeps_undo, released;
    sheet *wanted, *found;
    bool touches[CHUNKS], recorded[CHUNKS], applied[CHUNKS];

    // Its latest run.
    uint32_t run, flags;
    int number;
    bool pending[CHUNKS], cancelled, ended, lit;
    uint64_t skipped, told_skipped;
} plain_edit;

typedef struct trial {
    editor *e;
    dice d;
    sheet *world;
    plain_edit edits[MOST_EDITS];
    int runs;
    int dropped, told_dropped;
    int32_t heights[2][256];
    int told_heightmaps;
    unsigned changed_sections; // of the chunk that was last written
    bool asked_for[CHUNKS];
} trial;

static plain_edit *edit_named(trial *t, wick_handle handle) {
    plain_edit *edit = t->edits;
    while (edit < t->edits + MOST_EDITS - 1 && edit->handle != handle)
        edit++;
    assert_int_equal(edit->handle, handle);
    return edit;
}

static void write_block(trial *t, plain_edit *edit, size_t cell, const sheet *target,
                        const sheet *expected) {
    const uint32_t state = t->world->states[cell];
    const uint8_t payload = t->world->payloads[cell];
    if (expected && ((state != expected->states[cell] && state != target->states[cell]) ||
                     (payload != expected->payloads[cell] && payload != target->payloads[cell]))) {
        edit->skipped++;
        return;
    }
    t->changed_sections |= (state != target->states[cell]) << cell / (CELLS / 3);
    t->dropped += payload && payload != target->payloads[cell];
    sheet_set(t->world, cell, target->states[cell], target->payloads[cell]);
}

static void write_biome(trial *t, plain_edit *edit, size_t cell, const sheet *target,
                        const sheet *expected) {
    uint32_t *biome = &t->world->biomes[cell];
    if (expected && *biome != expected->biomes[cell] && *biome != target->biomes[cell])
        edit->skipped++;
    else
        *biome = target->biomes[cell];
}

static void write_chunk(trial *t, plain_edit *edit, int32_t chunk_x, int32_t chunk_z) {
    const int chunk = chunk_number(chunk_x, chunk_z);
    const bool forward = edit->run == WICK_RUN_FORWARD, first = !edit->recorded[chunk];
    const sheet *target = forward ? edit->wanted : edit->found;
    const sheet *other = forward ? edit->found : edit->wanted;
    const sheet *expected = first || edit->flags & WICK_EDIT_FORCE ? NULL : other;
    const wick_box box = chunk_box(chunk_x, chunk_z);
    EACH_CELL(box) {
        const size_t cell = cell_at(x, y, z);
        if ((edit->wanted->states[cell] & edit->wanted->biomes[cell]) == UNSET)
            continue;
        if (first) {
            sheet_set(edit->found, cell, t->world->states[cell], t->world->payloads[cell]);
            edit->found->biomes[cell] = t->world->biomes[cell];
        }
        if (edit->wanted->states[cell] != UNSET)
            write_block(t, edit, cell, target, expected);
        if (edit->wanted->biomes[cell] != UNSET)
            write_biome(t, edit, cell, target, expected);
    }
    edit->recorded[chunk] = true;
    edit->applied[chunk] = forward;
    edit->pending[chunk] = false;
}

static void check_heightmaps(const trial *t, int32_t chunk_x, int32_t chunk_z) {
    for (int i = 0; i < 2 * 256; i++) {
        const int32_t kind = i / 256, x = chunk_x * 16 + i % 16, z = chunk_z * 16 + i / 16 % 16;
        int32_t y = HIGH;
        while (y >= LOW &&
               !(toy_block(t->world->states[cell_at(x, y, z)])->flags & WICK_BLOCK_HEIGHTMAP(kind)))
            y--;
        assert_int_equal(t->heights[kind][i % 256], y + 1);
    }
}

// The sections that the event leaves out are as they were, and new blocks bring new heightmaps.
static void take_progress(trial *t, plain_edit *edit, const wick_event *event) {
    const int chunk = chunk_number(event->x, event->z);
    assert_true(edit->pending[chunk] && event->detail == edit->run);
    for (const plain_edit *other = t->edits; other < t->edits + MOST_EDITS; other++)
        assert_false(other->pending[chunk] && other->number < edit->number);
    t->changed_sections = 0;
    write_chunk(t, edit, event->x, event->z);
    assert_int_equal(t->changed_sections & ~*(const uint8_t *)event->data, 0);
    assert_true(t->changed_sections == 0 || t->told_heightmaps == 2);
    if (t->told_heightmaps > 0)
        check_heightmaps(t, event->x, event->z);
    t->told_heightmaps = 0;
    uint64_t done = 0, total = 0;
    for (int i = 0; i < CHUNKS; i++) {
        total += edit->touches[i];
        done += edit->touches[i] && edit->applied[i] == (edit->run == WICK_RUN_FORWARD);
    }
    assert_true(event->value == done && event->total == total);
    assert_int_equal(edit->told_skipped, edit->skipped);
    assert_int_equal(t->told_dropped, t->dropped);
}

static void forget(plain_edit *edit) {
    free(edit->wanted);
    free(edit->found);
    *edit = (plain_edit){0};
}

static void take_ending(plain_edit *edit, const wick_event *event) {
    assert_false(edit->ended);
    assert_int_equal(event->kind,
                     edit->cancelled ? WICK_EVENT_EDIT_CANCELLED : WICK_EVENT_EDIT_WRITTEN);
    assert_true(edit->cancelled || event->value == edit->skipped);
    for (int i = 0; i < CHUNKS; i++)
        assert_false(edit->pending[i]);
    edit->ended = true;
}

static void listen(editor *e, const wick_event *event) {
    trial *t = e->context;
    plain_edit *edit = edit_named(t, event->subject);
    if (event->kind == WICK_EVENT_EDIT_PROGRESS) {
        take_progress(t, edit, event);
    } else if (event->kind == WICK_EVENT_EDIT_WANTS_CHUNK) {
        t->asked_for[chunk_number(event->x, event->z)] = true;
    } else if (event->kind == WICK_EVENT_EDIT_SKIPPED) {
        for (uint32_t i = 0; i < event->data_bytes; i++)
            edit->told_skipped += (uint64_t)__builtin_popcount(((const uint8_t *)event->data)[i]);
    } else if (event->kind == WICK_EVENT_PAYLOAD_DROPPED) {
        t->told_dropped++;
        assert_int_equal(payload_number(event->data, event->data_bytes),
                         t->world->payloads[cell_at(event->x, event->y, event->z)]);
    } else if (event->kind == WICK_EVENT_HEIGHTMAP) {
        memcpy(t->heights[event->detail], event->data, event->data_bytes);
        t->told_heightmaps++;
    } else if (event->kind == WICK_EVENT_EDIT_LIT) {
        assert_true(edit->ended && !edit->lit);
        edit->lit = true;
        if (edit->released)
            forget(edit);
    } else {
        take_ending(edit, event);
    }
}

static void start_run(trial *t, plain_edit *edit, uint32_t run, uint32_t flags) {
    edit->run = run;
    edit->flags = flags;
    edit->number = ++t->runs;
    edit->cancelled = edit->ended = edit->lit = false;
    edit->skipped = edit->told_skipped = 0;
    for (int i = 0; i < CHUNKS; i++)
        edit->pending[i] = edit->touches[i] && edit->applied[i] != (run == WICK_RUN_FORWARD);
}

static void make_edit(trial *t, plain_edit *edit) {
    editor *e = t->e;
    *edit = (plain_edit){
        .keeps_undo = dice_chance(&t->d, 85), .wanted = sheet_make(), .found = sheet_make()};
    const wick_handle contents = make_buffer(e, (uint32_t)dice_below(&t->d, 3));
    for (int left = dice_between(&t->d, 1, 5); left > 0; left--)
        assert_ok(change_at_random(e, contents, edit->wanted, &t->d, &error));
    EACH_CELL(EVERYWHERE) {
        edit->touches[chunk_number(x >> 4, z >> 4)] |=
            (edit->wanted->states[cell_at(x, y, z)] & edit->wanted->biomes[cell_at(x, y, z)]) !=
            UNSET;
    }
    edit->handle = flush_buffer(e, contents, edit->keeps_undo ? 0 : WICK_EDIT_NO_UNDO);
    start_run(t, edit, WICK_RUN_FORWARD, 0);
    // The edit keeps what the buffer held, whatever becomes of that.
    assert_ok(EDITS(e, set_block, contents, 0, 0, 0, TOY_LAMP));
    assert_ok(EDITS(e, destroy_buffer, contents));
}

static bool has_pending(const plain_edit *edit) {
    return memchr(edit->pending, true, CHUNKS);
}

static void sync_edit(trial *t, plain_edit *edit) {
    wick_error error;
    const wick_status status = EDITS(t->e, sync, edit->handle);
    live_poll_all(&t->e->host);
    assert_int_equal(status, edit->cancelled     ? WICK_INVALID
                             : has_pending(edit) ? WICK_NOT_READY
                                                 : WICK_OK);
    for (int i = 0; i < CHUNKS; i++)
        assert_false(edit->pending[i] && t->e->host.blocks.present[i]);
}

static void act_on_edit(trial *t, plain_edit *edit) {
    const uint32_t flags = dice_chance(&t->d, 25) ? WICK_EDIT_FORCE : 0;
    const int choice = dice_below(&t->d, 10);
    if (choice < 3 && edit->keeps_undo) {
        assert_ok(EDITS(t->e, undo, edit->handle, flags));
        start_run(t, edit, WICK_RUN_BACKWARD, flags);
    } else if (choice < 5) {
        assert_ok(EDITS(t->e, redo, edit->handle, flags));
        start_run(t, edit, WICK_RUN_FORWARD, flags);
    } else if (choice < 6 && (has_pending(edit) || edit->ended)) {
        assert_ok(EDITS(t->e, cancel, edit->handle));
        edit->cancelled |= !edit->ended;
        memset(edit->pending, false, CHUNKS);
    } else if (choice < 8) {
        sync_edit(t, edit);
    } else {
        assert_ok(EDITS(t->e, release_edit, edit->handle));
        edit->released = true;
        if (edit->lit)
            forget(edit);
    }
}

static void change_directly(trial *t) {
    const wick_box box = random_box(&t->d);
    for (int left = 30; left > 0; left--) {
        const int32_t x = dice_between(&t->d, box.min_x, box.max_x),
                      y = dice_between(&t->d, box.min_y, box.max_y),
                      z = dice_between(&t->d, box.min_z, box.max_z);
        const bool only_payload = dice_chance(&t->d, 30);
        const uint32_t state = only_payload ? editor_state(t->e, x, y, z) : toy_random(&t->d);
        const uint8_t payload = (uint8_t)dice_below(&t->d, 4);
        editor_set(t->e, x, y, z, state, payload);
        sheet_set(t->world, cell_at(x, y, z), state, payload);
        t->world->biomes[cube_at(x, y, z)] = t->e->world->biomes[cube_at(x, y, z)] = payload;
    }
}

static void step(trial *t) {
    plain_edit *edit = &t->edits[dice_below(&t->d, MOST_EDITS)];
    const int32_t x = dice_between(&t->d, -1, 1), z = dice_between(&t->d, -1, 1);
    const int choice = dice_below(&t->d, 100), callbacks = t->e->callbacks;
    if (choice < 45 && !edit->handle)
        make_edit(t, edit);
    else if (choice < 45 && !edit->released)
        act_on_edit(t, edit);
    else if (choice < 52)
        change_directly(t);
    else if (choice < 58)
        live_unload(&t->e->host, x, z);
    else if (choice < 72)
        live_load(&t->e->host, x, z, 0);
    else if (choice < 77)
        editor_swap(t->e);
    else
        live_tick(&t->e->host, (uint64_t)dice_between(&t->d, 1, dice_chance(&t->d, 70) ? 4 : 60));
    t->asked_for[chunk_number(x, z)] &= !t->e->host.blocks.present[chunk_number(x, z)];
    live_poll_all(&t->e->host);
    if (t->e->callbacks != callbacks)
        assert_same_sheets(t->e->world, t->world);
}

static void choose_supplier(editor *e, int seed) {
    static const uint32_t layouts[][4] = {{0, 0, 15, 0}, {0, 0, 0, 0},  {0, WICK_NO_PALETTE, 16, 0},
                                          {8, 8, 9, 2},  {1, 12, 0, 0}, {0, 0, 0, 0},
                                          {2, 5, 21, 2}};
    const uint32_t *layout = layouts[seed % (int)COUNT_OF(layouts)];
    wick_supplier *supplier = &e->supplier;
    supplier->least_bits = layout[0];
    supplier->most_bits = layout[1];
    supplier->direct_bits = layout[2];
    supplier->palette_entry_bytes = layout[3];
    supplier->heightmaps = WICK_BLOCK_HEIGHTMAP(0) | WICK_BLOCK_HEIGHTMAP(1);
    supplier->flags = WICK_SUPPLIER_CONCURRENT | WICK_SUPPLIER_CONCURRENT_WRITES;
    supplier->write_cells = seed % 5 == 3 ? NULL : supplier->write_cells;
    supplier->write_section = seed % 10 == 9 ? NULL : supplier->write_section;
    editor_resupply(e);
}

// Loading only what edits have asked for is enough for them to end, and the light is then exact.
static void finish(trial *t) {
    live_host *host = &t->e->host;
    live_settle(host);
    for (int i = 0; i < CHUNKS; i++)
        if (t->asked_for[i])
            live_load(host, i % 3 - 1, i / 3 - 1, 0);
    live_settle(host);
    for (plain_edit *edit = t->edits; edit < t->edits + MOST_EDITS; edit++) {
        assert_true(!edit->handle || (edit->lit && info_of(t->e, edit->handle).lit));
        forget(edit);
    }
    assert_same_sheets(t->e->world, t->world);
    live_load_all(host);
    live_settle(host);
    live_check(host);
}

static void edits_agree_with_arrays(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(14); seed++) {
        const rig_options options = {.baseline_cpu = seed % 4 == 3,
                                     .workers = (uint32_t)seed % 3,
                                     .kept_bytes = seed % 6 == 5 ? WICK_NO_CACHE : 0};
        trial t = {.e = editor_open(options), .d = {(uint64_t)seed}, .world = sheet_make()};
        t.e->view_seed = t.e->host.blocks.view_seed = (uint64_t)seed * 100;
        t.e->listen = listen;
        t.e->context = &t;
        choose_supplier(t.e, seed);
        editor_scramble(t.e, &t.d);
        *t.world = *t.e->world;
        for (int i = 0; i < 120; i++)
            step(&t);
        finish(&t);
        free(t.world);
        editor_close(t.e);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(edits_agree_with_arrays)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
