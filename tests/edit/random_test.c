// Overlapping edits, direct changes, unloads, cancels, undos and swaps, against plain arrays. The
// model writes a chunk when the module says that it has, and checks the order of the chunk's queue.

#include "edit/fixture.h"

enum { MAX_EDITS = 6 };

typedef struct model_edit {
    wick_handle handle; // 0 for a free place
    bool keeps_undo, released;
    block_array *wanted, *found;
    bool touches[CHUNKS], recorded[CHUNKS], applied[CHUNKS];

    // Its latest run.
    uint32_t run, flags;
    int number;
    bool pending[CHUNKS], cancelled, ended, lit;
    uint64_t skipped, reported_skipped;
} model_edit;

typedef struct simulation {
    test_world *w;
    prng rng;
    block_array *world;
    model_edit edits[MAX_EDITS];
    int runs;
    int dropped, reported_dropped;
    int32_t heights[2][256];
    int reported_heightmaps;
    unsigned changed_sections; // of the chunk that was last written
    bool asked_for[CHUNKS];
} simulation;

static model_edit *edit_named(simulation *s, wick_handle handle) {
    model_edit *edit = s->edits;
    while (edit < s->edits + MAX_EDITS - 1 && edit->handle != handle)
        edit++;
    assert_int_equal(edit->handle, handle);
    return edit;
}

static void write_block(simulation *s, model_edit *edit, size_t cell, const block_array *target,
                        const block_array *expected) {
    const uint32_t state = s->world->states[cell];
    const uint8_t payload = s->world->payloads[cell];
    if (expected && ((state != expected->states[cell] && state != target->states[cell]) ||
                     (payload != expected->payloads[cell] && payload != target->payloads[cell]))) {
        edit->skipped++;
        return;
    }
    s->changed_sections |= (state != target->states[cell]) << cell / (CELLS / 3);
    s->dropped += payload && payload != target->payloads[cell];
    array_set(s->world, cell, target->states[cell], target->payloads[cell]);
}

static void write_biome(simulation *s, model_edit *edit, size_t cell, const block_array *target,
                        const block_array *expected) {
    uint32_t *biome = &s->world->biomes[cell];
    if (expected && *biome != expected->biomes[cell] && *biome != target->biomes[cell])
        edit->skipped++;
    else
        *biome = target->biomes[cell];
}

static void write_chunk(simulation *s, model_edit *edit, int32_t chunk_x, int32_t chunk_z) {
    const int chunk = chunk_number(chunk_x, chunk_z);
    const bool forward = edit->run == WICK_RUN_FORWARD, first = !edit->recorded[chunk];
    const block_array *target = forward ? edit->wanted : edit->found;
    const block_array *other = forward ? edit->found : edit->wanted;
    const block_array *expected = first || edit->flags & WICK_EDIT_FORCE ? NULL : other;
    const wick_box box = chunk_box(chunk_x, chunk_z);
    EACH_CELL(box) {
        const size_t cell = cell_at(x, y, z);
        if ((edit->wanted->states[cell] & edit->wanted->biomes[cell]) == UNSET)
            continue;
        if (first) {
            array_set(edit->found, cell, s->world->states[cell], s->world->payloads[cell]);
            edit->found->biomes[cell] = s->world->biomes[cell];
        }
        if (edit->wanted->states[cell] != UNSET)
            write_block(s, edit, cell, target, expected);
        if (edit->wanted->biomes[cell] != UNSET)
            write_biome(s, edit, cell, target, expected);
    }
    edit->recorded[chunk] = true;
    edit->applied[chunk] = forward;
    edit->pending[chunk] = false;
}

static void check_heightmaps(const simulation *s, int32_t chunk_x, int32_t chunk_z) {
    for (int i = 0; i < 2 * 256; i++) {
        const int32_t kind = i / 256, x = chunk_x * 16 + i % 16, z = chunk_z * 16 + i / 16 % 16;
        int32_t y = HIGH;
        while (y >= LOW &&
               !(toy_block(s->world->states[cell_at(x, y, z)])->flags & WICK_BLOCK_HEIGHTMAP(kind)))
            y--;
        assert_int_equal(s->heights[kind][i % 256], y + 1);
    }
}

// The sections that the event leaves out are as they were, and new blocks bring new heightmaps.
static void take_progress(simulation *s, model_edit *edit, const wick_event *event) {
    const int chunk = chunk_number(event->x, event->z);
    assert_true(edit->pending[chunk] && event->detail == edit->run);
    for (const model_edit *other = s->edits; other < s->edits + MAX_EDITS; other++)
        assert_false(other->pending[chunk] && other->number < edit->number);
    s->changed_sections = 0;
    write_chunk(s, edit, event->x, event->z);
    assert_int_equal(s->changed_sections & ~*(const uint8_t *)event->data, 0);
    assert_true(s->changed_sections == 0 || s->reported_heightmaps == 2);
    if (s->reported_heightmaps > 0)
        check_heightmaps(s, event->x, event->z);
    s->reported_heightmaps = 0;
    uint64_t done = 0, total = 0;
    for (int i = 0; i < CHUNKS; i++) {
        total += edit->touches[i];
        done += edit->touches[i] && edit->applied[i] == (edit->run == WICK_RUN_FORWARD);
    }
    assert_true(event->value == done && event->total == total);
    assert_int_equal(edit->reported_skipped, edit->skipped);
    assert_int_equal(s->reported_dropped, s->dropped);
}

static void forget(model_edit *edit) {
    free(edit->wanted);
    free(edit->found);
    *edit = (model_edit){0};
}

static void take_ending(model_edit *edit, const wick_event *event) {
    assert_false(edit->ended);
    assert_int_equal(event->kind,
                     edit->cancelled ? WICK_EVENT_EDIT_CANCELLED : WICK_EVENT_EDIT_WRITTEN);
    assert_true(edit->cancelled || event->value == edit->skipped);
    for (int i = 0; i < CHUNKS; i++)
        assert_false(edit->pending[i]);
    edit->ended = true;
}

static void listen(test_world *w, const wick_event *event) {
    simulation *s = w->context;
    if (event->kind < WICK_EVENT_EDIT_PROGRESS)
        return;
    model_edit *edit = edit_named(s, event->subject);
    if (event->kind == WICK_EVENT_EDIT_PROGRESS) {
        take_progress(s, edit, event);
    } else if (event->kind == WICK_EVENT_EDIT_WANTS_CHUNK) {
        s->asked_for[chunk_number(event->x, event->z)] = true;
    } else if (event->kind == WICK_EVENT_EDIT_SKIPPED) {
        for (uint32_t i = 0; i < event->data_bytes; i++)
            edit->reported_skipped +=
                (uint64_t)__builtin_popcount(((const uint8_t *)event->data)[i]);
    } else if (event->kind == WICK_EVENT_PAYLOAD_DROPPED) {
        s->reported_dropped++;
        assert_int_equal(payload_number(event->data, event->data_bytes),
                         s->world->payloads[cell_at(event->x, event->y, event->z)]);
    } else if (event->kind == WICK_EVENT_HEIGHTMAP) {
        memcpy(s->heights[event->detail], event->data, event->data_bytes);
        s->reported_heightmaps++;
    } else if (event->kind == WICK_EVENT_EDIT_LIT) {
        assert_true(edit->ended && !edit->lit);
        edit->lit = true;
        if (edit->released)
            forget(edit);
    } else {
        take_ending(edit, event);
    }
}

static void start_run(simulation *s, model_edit *edit, uint32_t run, uint32_t flags) {
    edit->run = run;
    edit->flags = flags;
    edit->number = ++s->runs;
    edit->cancelled = edit->ended = edit->lit = false;
    edit->skipped = edit->reported_skipped = 0;
    for (int i = 0; i < CHUNKS; i++)
        edit->pending[i] = edit->touches[i] && edit->applied[i] != (run == WICK_RUN_FORWARD);
}

static void make_edit(simulation *s, model_edit *edit) {
    test_world *w = s->w;
    *edit = (model_edit){
        .keeps_undo = rng_chance(&s->rng, 85), .wanted = array_new(), .found = array_new()};
    const wick_handle contents = make_buffer(w, (uint32_t)rng_below(&s->rng, 3));
    for (int left = rng_between(&s->rng, 1, 5); left > 0; left--)
        assert_ok(change_at_random(w, contents, edit->wanted, &s->rng, &error));
    EACH_CELL(EVERYWHERE) {
        edit->touches[chunk_number(x >> 4, z >> 4)] |=
            (edit->wanted->states[cell_at(x, y, z)] & edit->wanted->biomes[cell_at(x, y, z)]) !=
            UNSET;
    }
    edit->handle = flush_buffer(w, contents, edit->keeps_undo ? 0 : WICK_EDIT_NO_UNDO);
    start_run(s, edit, WICK_RUN_FORWARD, 0);
    // The edit keeps what the buffer held, whatever becomes of that.
    assert_ok(EDITS(w, set_block, contents, 0, 0, 0, TOY_LAMP));
    assert_ok(EDITS(w, destroy_buffer, contents));
}

static bool has_pending(const model_edit *edit) {
    return memchr(edit->pending, true, CHUNKS);
}

static void sync_edit(simulation *s, model_edit *edit) {
    wick_error error;
    const wick_status status = EDITS(s->w, sync, edit->handle);
    world_poll_all(s->w);
    assert_int_equal(status, edit->cancelled     ? WICK_INVALID
                             : has_pending(edit) ? WICK_NOT_READY
                                                 : WICK_OK);
    for (int i = 0; i < CHUNKS; i++)
        assert_false(edit->pending[i] && s->w->blocks.present[i]);
}

static void act_on_edit(simulation *s, model_edit *edit) {
    const uint32_t flags = rng_chance(&s->rng, 25) ? WICK_EDIT_FORCE : 0;
    const int choice = rng_below(&s->rng, 10);
    if (choice < 3 && edit->keeps_undo) {
        assert_ok(EDITS(s->w, undo, edit->handle, flags));
        start_run(s, edit, WICK_RUN_BACKWARD, flags);
    } else if (choice < 5) {
        assert_ok(EDITS(s->w, redo, edit->handle, flags));
        start_run(s, edit, WICK_RUN_FORWARD, flags);
    } else if (choice < 6 && (has_pending(edit) || edit->ended)) {
        assert_ok(EDITS(s->w, cancel, edit->handle));
        edit->cancelled |= !edit->ended;
        memset(edit->pending, false, CHUNKS);
    } else if (choice < 8) {
        sync_edit(s, edit);
    } else {
        assert_ok(EDITS(s->w, release_edit, edit->handle));
        edit->released = true;
        if (edit->lit)
            forget(edit);
    }
}

static void change_directly(simulation *s) {
    const wick_box box = random_box(&s->rng);
    for (int left = 30; left > 0; left--) {
        const int32_t x = rng_between(&s->rng, box.min_x, box.max_x),
                      y = rng_between(&s->rng, box.min_y, box.max_y),
                      z = rng_between(&s->rng, box.min_z, box.max_z);
        const bool only_payload = rng_chance(&s->rng, 30);
        const uint32_t state =
            only_payload ? model_get(&s->w->blocks, x, y, z) : toy_random(&s->rng);
        const uint8_t payload = (uint8_t)rng_below(&s->rng, 4);
        set_directly(s->w, x, y, z, state, payload);
        array_set(s->world, cell_at(x, y, z), state, payload);
        s->world->biomes[cube_at(x, y, z)] = *model_biome(&s->w->blocks, x, y, z) = payload;
    }
}

static void step(simulation *s) {
    model_edit *edit = &s->edits[rng_below(&s->rng, MAX_EDITS)];
    const int32_t x = rng_between(&s->rng, -1, 1), z = rng_between(&s->rng, -1, 1);
    const int choice = rng_below(&s->rng, 100);
    const long callbacks = callback_count(SUPPLIER_CALLBACKS);
    if (choice < 45 && !edit->handle)
        make_edit(s, edit);
    else if (choice < 45 && !edit->released)
        act_on_edit(s, edit);
    else if (choice < 52)
        change_directly(s);
    else if (choice < 58)
        world_unload(s->w, x, z);
    else if (choice < 72)
        world_load(s->w, x, z, 0);
    else if (choice < 77)
        host_swap(s->w->host);
    else
        world_tick(s->w, (uint64_t)rng_between(&s->rng, 1, rng_chance(&s->rng, 70) ? 4 : 60));
    s->asked_for[chunk_number(x, z)] &= !s->w->blocks.present[chunk_number(x, z)];
    world_poll_all(s->w);
    if (callback_count(SUPPLIER_CALLBACKS) != callbacks)
        assert_same_arrays(world_contents(s->w), s->world);
}

static void choose_supplier(test_world *w, int seed) {
    static const uint32_t layouts[][4] = {{0, 0, 15, 0}, {0, 0, 0, 0},  {0, WICK_NO_PALETTE, 16, 0},
                                          {8, 8, 9, 2},  {1, 12, 0, 0}, {0, 0, 0, 0},
                                          {2, 5, 21, 2}};
    const uint32_t *layout = layouts[seed % (int)COUNT_OF(layouts)];
    wick_supplier *supplier = &w->supplier;
    supplier->least_bits = layout[0];
    supplier->most_bits = layout[1];
    supplier->direct_bits = layout[2];
    supplier->palette_entry_bytes = layout[3];
    supplier->heightmaps = WICK_BLOCK_HEIGHTMAP(0) | WICK_BLOCK_HEIGHTMAP(1);
    supplier->flags = WICK_SUPPLIER_CONCURRENT | WICK_SUPPLIER_CONCURRENT_WRITES;
    supplier->write_cells = seed % 5 == 3 ? NULL : supplier->write_cells;
    supplier->write_section = seed % 10 == 9 ? NULL : supplier->write_section;
    world_update_supplier(w);
}

// Loading only what edits have asked for is enough for them to end, and the light is then exact.
static void finish(simulation *s) {
    world_settle(s->w);
    for (int i = 0; i < CHUNKS; i++)
        if (s->asked_for[i])
            world_load(s->w, i % 3 - 1, i / 3 - 1, 0);
    world_settle(s->w);
    for (model_edit *edit = s->edits; edit < s->edits + MAX_EDITS; edit++) {
        assert_true(!edit->handle || (edit->lit && info_of(s->w, edit->handle).lit));
        forget(edit);
    }
    assert_same_arrays(world_contents(s->w), s->world);
    world_load_all(s->w);
    world_settle(s->w);
    world_check_light(s->w);
}

static void edits_agree_with_arrays(void **state) {
    (void)state;
    for (int seed = 0; seed < 14 * seed_count(1); seed++) {
        const host_options options = {.baseline_cpu = seed % 4 == 3,
                                      .workers = (uint32_t)seed % 3,
                                      .kept_bytes = seed % 6 == 5 ? WICK_NO_CACHE : 0};
        simulation s = {.w = open_editable(options), .rng = {(uint64_t)seed}, .world = array_new()};
        s.w->blocks.view_seed = (uint64_t)seed * 100;
        s.w->listen = listen;
        s.w->context = &s;
        choose_supplier(s.w, seed);
        randomise_world(s.w, &s.rng);
        *s.world = *world_contents(s.w);
        for (int i = 0; i < 120; i++)
            step(&s);
        finish(&s);
        free(s.world);
        world_close(s.w);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(edits_agree_with_arrays)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
