#include "edit/editor.h"

// The live host polls for itself, so its table is given a poll that also tells the open editor.
static editor *open_editor;
static wick_world_api real_worlds;

static wick_status poll_and_tell(wick_engine *engine, wick_handle world, wick_event *events,
                                 uint32_t capacity, uint32_t stride, uint32_t *count,
                                 wick_error *error) {
    editor *e = open_editor;
    const wick_status status =
        real_worlds.poll_events(engine, world, events, capacity, stride, count, error);
    for (const wick_event *event = events; event < events + *count; event++) {
        if (event->kind - WICK_EVENT_EDIT_PROGRESS >= EDIT_EVENT_KINDS)
            continue;
        TOLD(e, event->kind)++;
        LAST(e, event->kind) = *event;
        if (e->listen)
            e->listen(e, event);
    }
    return status;
}

static void intercept_polls(editor *e) {
    open_editor = e;
    real_worlds = e->host.api;
    e->host.api.poll_events = poll_and_tell;
}

static void copy_blocks_to_model(editor *e) {
    EACH_CELL(EVERYWHERE) {
        model_set(&e->host.blocks, x, y, z, e->world->states[cell_at(x, y, z)]);
    }
}

editor *editor_open(rig_options options) {
    editor *e = must_allocate(1, sizeof *e);
    e->host.blocks =
        (model){.first_x = -1, .first_z = -1, .width = 3, .depth = 3, .min_y = LOW, .height = SIDE};
    model_init(&e->host.blocks);
    e->world = sheet_make();
    sheet_fill(e->world, EVERYWHERE, TOY_AIR);
    sheet_fill(e->world, (wick_box){LOW, LOW, LOW, HIGH, -1, HIGH}, TOY_STONE);
    sheet_fill_biome(e->world, EVERYWHERE, 0);
    copy_blocks_to_model(e);
    const wick_registry registry = naming_registry(e);
    options.registry = &registry;
    rig_open(&e->r, options);
    live_host_init(&e->host, &e->r);
    assert_ok(wick_bind(&e->r.wick, WICK_EDIT_API, &e->edits, sizeof e->edits, &error));
    intercept_polls(e);
    e->supplier = writable_supplier(e);
    editor_resupply(e);
    live_load_all(&e->host);
    return e;
}

void editor_close(editor *e) {
    rig_close(&e->r);
    for (int i = 0; i < CHUNKS; i++)
        assert_int_equal(e->loans[i], 0);
    live_host_free(&e->host);
    free(e->world);
    free(e);
}

void editor_resupply(editor *e) {
    assert_ok(WORLDS(e, set_supplier, &e->supplier));
}

void editor_swap(editor *e) {
    assert_ok(wick_swap(&e->r.wick, rig_path("WICK_MODULE"), &error));
    intercept_polls(e);
}

void editor_set(editor *e, int32_t x, int32_t y, int32_t z, uint32_t state, uint8_t payload) {
    sheet_set(e->world, cell_at(x, y, z), state, payload);
    live_set(&e->host, x, y, z, state);
}

uint32_t editor_state(const editor *e, int32_t x, int32_t y, int32_t z) {
    return e->world->states[cell_at(x, y, z)];
}

void editor_scramble(editor *e, dice *d) {
    model_randomise(&e->host.blocks, d);
    EACH_CELL(EVERYWHERE) {
        sheet_set(e->world, cell_at(x, y, z),
                  e->host.blocks.cells[model_index(&e->host.blocks, x, y, z)], 0);
    }
    for (int i = 0; i < 200; i++)
        e->world->payloads[dice_below(d, CELLS)] = (uint8_t)dice_below(d, 4);
    for (uint32_t biome = 1; biome < 4; biome++)
        sheet_fill_biome(e->world, random_box(d), biome);
    for (int i = 0; i < CHUNKS; i++)
        assert_ok(WORLDS(e, chunk_changed, i % 3 - 1, i / 3 - 1));
}

wick_handle make_buffer(editor *e, uint32_t tracking) {
    const wick_buffer_options options = {sizeof options, tracking, e->host.world};
    wick_handle contents = 0;
    assert_ok(EDITS(e, create_buffer, &options, &contents));
    return contents;
}

wick_handle flush_buffer(editor *e, wick_handle contents, uint32_t flags) {
    wick_handle edit = 0;
    assert_ok(EDITS(e, flush, e->host.world, contents, flags, &edit));
    return edit;
}

wick_handle flush_fill(editor *e, wick_box box, uint32_t state, uint32_t flags) {
    const wick_handle contents = make_buffer(e, WICK_TRACK_AUTO);
    assert_ok(EDITS(e, fill, contents, &box, state));
    const wick_handle edit = flush_buffer(e, contents, flags);
    assert_ok(EDITS(e, destroy_buffer, contents));
    return edit;
}

wick_edit_info info_of(editor *e, wick_handle edit) {
    wick_edit_info info = {.size = sizeof info};
    assert_ok(EDITS(e, edit_info, edit, &info));
    return info;
}

// What a random change works on.
typedef struct change {
    editor *e;
    wick_engine *engine;
    wick_handle contents;
    sheet *plain;
    dice *d;
    wick_box box;
    wick_error *error;
} change;

static wick_cell random_cell(const change *c, int variety) {
    return (wick_cell){dice_between(c->d, c->box.min_x, c->box.max_x),
                       dice_between(c->d, c->box.min_y, c->box.max_y),
                       dice_between(c->d, c->box.min_z, c->box.max_z),
                       (uint32_t)dice_below(c->d, variety)};
}

// Enough states, at times, for every width of palette and for none.
static wick_status set_many(const change *c) {
    static const int varieties[] = {2, 5, 16, 30, 60, 120, 250, TOY_STATES};
    const int variety = varieties[dice_below(c->d, COUNT_OF(varieties))];
    const uint32_t count = (uint32_t)dice_below(c->d, 1 << dice_between(c->d, 2, 14));
    wick_cell *cells = must_allocate(count, sizeof *cells);
    for (uint32_t i = 0; i < count; i++)
        cells[i] = random_cell(c, variety);
    const wick_status status =
        c->e->edits.set_blocks(c->engine, c->contents, cells, count, sizeof *cells, c->error);
    for (uint32_t i = 0; i < count && status == WICK_OK; i++)
        sheet_set(c->plain, cell_at(cells[i].x, cells[i].y, cells[i].z), cells[i].value, 0);
    free(cells);
    return status;
}

static wick_status set_one_by_one(const change *c) {
    wick_status status = WICK_OK;
    for (int left = dice_below(c->d, 200); left > 0 && status == WICK_OK; left--) {
        const wick_cell at = random_cell(c, 20);
        status =
            c->e->edits.set_block(c->engine, c->contents, at.x, at.y, at.z, at.value, c->error);
        if (status != WICK_OK)
            break;
        sheet_set(c->plain, cell_at(at.x, at.y, at.z), at.value, 0);
        if (!dice_chance(c->d, 20))
            continue;
        uint8_t bytes[LONGEST_PAYLOAD];
        const uint8_t number = (uint8_t)dice_below(c->d, 4);
        status = c->e->edits.set_payload(c->engine, c->contents, at.x, at.y, at.z, bytes,
                                         payload_bytes(number, bytes), c->error);
        if (status == WICK_OK)
            c->plain->payloads[cell_at(at.x, at.y, at.z)] = number;
    }
    return status;
}

static bool is_loaded(const change *c) {
    for (int32_t z = c->box.min_z >> 4; z <= c->box.max_z >> 4; z++)
        for (int32_t x = c->box.min_x >> 4; x <= c->box.max_x >> 4; x++)
            if (!c->e->host.blocks.present[chunk_number(x, z)])
                return false;
    return true;
}

static wick_status replace_some(const change *c) {
    const bool in_world = dice_chance(c->d, 50) && is_loaded(c);
    const uint32_t from = (uint32_t)dice_below(c->d, 3), to = toy_random(c->d);
    const wick_status status = c->e->edits.replace(
        c->engine, c->contents, in_world ? c->e->host.world : 0, &c->box, from, to, c->error);
    if (status == WICK_OK)
        sheet_replace(c->plain, in_world ? c->e->world : NULL, c->box, from, to);
    return status;
}

static uint32_t random_omissions(dice *d) {
    return dice_chance(d, 50) ? 0 : (uint32_t)dice_below(d, 8);
}

static wick_status copy_some(const change *c) {
    if (!is_loaded(c))
        return WICK_OK;
    const uint32_t flags = random_omissions(c->d);
    const wick_status status =
        c->e->edits.copy(c->engine, c->contents, c->e->host.world, &c->box, flags, c->error);
    if (status == WICK_OK)
        sheet_paste(c->plain, c->e->world, c->box, (int32_t[3]){0}, flags);
    return status;
}

// Pastes a box of the buffer onto itself, by way of a copy that holds nothing else.
static wick_status paste_some(const change *c) {
    const wick_box b = c->box;
    const wick_box around[] = {{LOW - 1, LOW, LOW, b.min_x - 1, HIGH, HIGH},
                               {b.max_x + 1, LOW, LOW, HIGH + 1, HIGH, HIGH},
                               {LOW, LOW - 1, LOW, HIGH, b.min_y - 1, HIGH},
                               {LOW, b.max_y + 1, LOW, HIGH, HIGH + 1, HIGH},
                               {LOW, LOW, LOW - 1, HIGH, HIGH, b.min_z - 1},
                               {LOW, LOW, b.max_z + 1, HIGH, HIGH, HIGH + 1}};
    int32_t by[3] = {dice_between(c->d, LOW - b.min_x, HIGH - b.max_x),
                     dice_between(c->d, LOW - b.min_y, HIGH - b.max_y),
                     dice_between(c->d, LOW - b.min_z, HIGH - b.max_z)};
    for (int axis = 0, on_grid = dice_chance(c->d, 25); axis < 3 && on_grid; axis++)
        by[axis] = by[axis] / 16 * 16;
    const uint32_t flags = random_omissions(c->d);
    const wick_edit_api *edits = &c->e->edits;
    wick_handle clipboard = 0;
    wick_status status = edits->create_buffer(c->engine, NULL, &clipboard, c->error);
    if (status == WICK_OK)
        status = edits->paste(c->engine, clipboard, c->contents, 0, 0, 0, 0, c->error);
    for (size_t i = 0; i < COUNT_OF(around) && status == WICK_OK; i++)
        status = edits->unset(c->engine, clipboard, &around[i], c->error);
    if (status == WICK_OK)
        status =
            edits->paste(c->engine, c->contents, clipboard, by[0], by[1], by[2], flags, c->error);
    edits->destroy_buffer(c->engine, clipboard, NULL);
    if (status == WICK_OK) {
        sheet *before = memcpy(must_allocate(1, sizeof *before), c->plain, sizeof *before);
        sheet_paste(c->plain, before, b, by, flags);
        free(before);
    }
    return status;
}

static wick_status fill_some(const change *c) {
    const uint32_t state = toy_random(c->d);
    const wick_status status = c->e->edits.fill(c->engine, c->contents, &c->box, state, c->error);
    if (status == WICK_OK)
        sheet_fill(c->plain, c->box, state);
    return status;
}

static wick_status fill_some_biomes(const change *c) {
    const uint32_t biome = (uint32_t)dice_below(c->d, 6);
    const wick_status status =
        c->e->edits.fill_biome(c->engine, c->contents, &c->box, biome, c->error);
    if (status == WICK_OK)
        sheet_fill_biome(c->plain, c->box, biome);
    return status;
}

static wick_status unset_some(const change *c) {
    const wick_status status = c->e->edits.unset(c->engine, c->contents, &c->box, c->error);
    if (status == WICK_OK)
        sheet_unset(c->plain, c->box);
    return status;
}

wick_status change_at_random(editor *e, wick_handle contents, sheet *plain, dice *d,
                             wick_error *error) {
    static wick_status (*const kinds[])(const change *c) = {
        set_many,   set_many,  set_one_by_one, replace_some,     copy_some,
        paste_some, fill_some, fill_some,      fill_some_biomes, unset_some};
    const change c = {e, e->r.wick.engine, contents, plain, d, random_box(d), error};
    return kinds[dice_below(d, COUNT_OF(kinds))](&c);
}

static void take_listed(editor *e, wick_handle contents, uint32_t kind, wick_cell at,
                        sheet *found) {
    const size_t cell = cell_at(at.x, at.y, at.z);
    if (kind == WICK_LIST_PAYLOADS) {
        uint8_t bytes[LONGEST_PAYLOAD];
        uint32_t length = 0;
        assert_ok(EDITS(e, get_payload, contents, at.x, at.y, at.z, bytes, sizeof bytes, &length));
        assert_int_equal(length, at.value);
        found->payloads[cell] = payload_number(bytes, length);
        return;
    }
    uint32_t *values = kind == WICK_LIST_BLOCKS ? found->states : found->biomes;
    require(values[cell] == UNSET, "%d %d %d is listed twice", at.x, at.y, at.z);
    values[cell] = at.value;
}

void assert_buffer_is(editor *e, wick_handle contents, const sheet *plain) {
    sheet *found = sheet_make();
    wick_buffer_info info = {.size = sizeof info};
    assert_ok(EDITS(e, buffer_info, contents, &info));
    const uint64_t totals[] = {info.blocks, info.biomes, info.payloads};
    for (uint32_t kind = WICK_LIST_BLOCKS; kind <= WICK_LIST_PAYLOADS; kind++) {
        wick_cell cells[333];
        uint64_t cursor = 0, total = 0;
        for (uint32_t count = COUNT_OF(cells); count == COUNT_OF(cells); total += count) {
            assert_ok(EDITS(e, list_cells, contents, kind, &cursor, cells, COUNT_OF(cells),
                            sizeof *cells, &count));
            for (uint32_t i = 0; i < count; i++)
                take_listed(e, contents, kind, cells[i], found);
        }
        assert_int_equal(total, totals[kind]);
    }
    assert_same_sheets(found, plain);
    free(found);
}

wick_status keep_bytes(void *saved, const void *bytes, uint64_t length) {
    saved_bytes *kept = saved;
    uint8_t *longer = realloc(kept->bytes, kept->length + length);
    if (!longer)
        return WICK_NO_MEMORY;
    memcpy(longer + kept->length, bytes, length);
    *kept = (saved_bytes){longer, kept->length + length};
    return WICK_OK;
}
