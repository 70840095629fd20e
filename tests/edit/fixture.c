// Building, changing and comparing the world that the tests of edits use.

#include "edit/fixture.h"

// A model has the cells of a block_array in the same order, after a section of air.
enum { AIR_BELOW = 16 * SIDE * SIDE };

test_world *open_editable(host_options options) {
    const model extent = {.first_x = -1,
                          .first_z = -1,
                          .width = 3,
                          .depth = 3,
                          .min_y = LOW,
                          .height = SIDE,
                          .views = VIEWS_MOSTLY_PALETTED,
                          .must_be_present = true};
    test_world *w = world_new(extent, false, true);
    for (size_t i = 0; i < cell_at(LOW, 0, LOW); i++)
        w->blocks.cells[AIR_BELOW + i] = TOY_STONE;
    world_attach(w, host_open(options));
    world_load_all(w);
    return w;
}

int set_up_world(void **state) {
    test_world *w = *state = open_editable((host_options){0});
    world_settle(w);
    return 0;
}

int tear_down_world(void **state) {
    world_close(*state);
    return 0;
}

// clang-format off
#define EACH_CUBE                                                                                  \
    for (int32_t y = LOW; y < HIGH; y += 4)                                                        \
        for (int32_t z = LOW; z < HIGH; z += 4)                                                    \
            for (int32_t x = LOW; x < HIGH; x += 4)
// clang-format on

block_array *world_contents(const test_world *w) {
    static block_array *copy;
    copy = copy ? copy : array_new();
    for (size_t i = 0; i < CELLS; i++)
        copy->states[i] = w->blocks.cells[AIR_BELOW + i];
    memcpy(copy->payloads, w->blocks.payloads + AIR_BELOW, CELLS);
    EACH_CUBE {
        copy->biomes[cell_at(x, y, z)] = *model_biome(&w->blocks, x, y, z);
    }
    return copy;
}

void set_world_contents(test_world *w, const block_array *contents) {
    for (size_t i = 0; i < CELLS; i++)
        w->blocks.cells[AIR_BELOW + i] = (uint16_t)contents->states[i];
    memcpy(w->blocks.payloads + AIR_BELOW, contents->payloads, CELLS);
    EACH_CUBE {
        *model_biome(&w->blocks, x, y, z) = contents->biomes[cell_at(x, y, z)];
    }
}

void set_directly(test_world *w, int32_t x, int32_t y, int32_t z, uint32_t state, uint8_t payload) {
    w->blocks.payloads[model_index(&w->blocks, x, y, z)] = payload;
    world_set(w, x, y, z, state);
}

void randomise_world(test_world *w, prng *rng) {
    model_randomise(&w->blocks, rng);
    block_array *contents = world_contents(w);
    for (int i = 0; i < 200; i++)
        contents->payloads[rng_below(rng, CELLS)] = (uint8_t)rng_below(rng, 4);
    for (uint32_t biome = 1; biome < 4; biome++)
        array_fill_biome(contents, random_box(rng), biome);
    set_world_contents(w, contents);
    for (int i = 0; i < CHUNKS; i++)
        assert_ok(WORLD_CALL(w, worlds.chunk_changed, i % 3 - 1, i / 3 - 1));
}

wick_handle make_buffer(test_world *w, uint32_t tracking) {
    const wick_buffer_options options = {sizeof options, tracking, w->handle};
    wick_handle contents = 0;
    assert_ok(EDITS(w, create_buffer, &options, &contents));
    return contents;
}

wick_handle flush_buffer(test_world *w, wick_handle contents, uint32_t flags) {
    wick_handle edit = 0;
    assert_ok(EDITS(w, flush, w->handle, contents, flags, &edit));
    return edit;
}

wick_handle flush_fill(test_world *w, wick_box box, uint32_t state, uint32_t flags) {
    const wick_handle contents = make_buffer(w, WICK_TRACK_AUTO);
    assert_ok(EDITS(w, fill, contents, &box, state));
    const wick_handle edit = flush_buffer(w, contents, flags);
    assert_ok(EDITS(w, destroy_buffer, contents));
    return edit;
}

wick_edit_info info_of(test_world *w, wick_handle edit) {
    wick_edit_info info = {.size = sizeof info};
    assert_ok(EDITS(w, edit_info, edit, &info));
    return info;
}

// What a random change works on.
typedef struct change {
    test_world *w;
    wick_engine *engine;
    wick_handle contents;
    block_array *array;
    prng *rng;
    wick_box box;
    wick_error *error;
} change;

static wick_cell random_cell(const change *c, int variety) {
    return (wick_cell){rng_between(c->rng, c->box.min_x, c->box.max_x),
                       rng_between(c->rng, c->box.min_y, c->box.max_y),
                       rng_between(c->rng, c->box.min_z, c->box.max_z),
                       (uint32_t)rng_below(c->rng, variety)};
}

// Enough states, at times, for every width of palette and for none.
static wick_status set_many(const change *c) {
    static const int varieties[] = {2, 5, 16, 30, 60, 120, 250, TOY_STATES};
    const int variety = varieties[rng_below(c->rng, COUNT_OF(varieties))];
    const uint32_t count = (uint32_t)rng_below(c->rng, 1 << rng_between(c->rng, 2, 14));
    wick_cell *cells = must_allocate(count, sizeof *cells);
    for (uint32_t i = 0; i < count; i++)
        cells[i] = random_cell(c, variety);
    const wick_status status =
        c->w->host->edits.set_blocks(c->engine, c->contents, cells, count, sizeof *cells, c->error);
    for (uint32_t i = 0; i < count && status == WICK_OK; i++)
        array_set(c->array, cell_at(cells[i].x, cells[i].y, cells[i].z), cells[i].value, 0);
    free(cells);
    return status;
}

static wick_status set_one_by_one(const change *c) {
    wick_status status = WICK_OK;
    for (int left = rng_below(c->rng, 200); left > 0 && status == WICK_OK; left--) {
        const wick_cell at = random_cell(c, 20);
        status = c->w->host->edits.set_block(c->engine, c->contents, at.x, at.y, at.z, at.value,
                                             c->error);
        if (status != WICK_OK)
            break;
        array_set(c->array, cell_at(at.x, at.y, at.z), at.value, 0);
        if (!rng_chance(c->rng, 20))
            continue;
        uint8_t bytes[MAX_PAYLOAD_BYTES];
        const uint8_t number = (uint8_t)rng_below(c->rng, 4);
        status = c->w->host->edits.set_payload(c->engine, c->contents, at.x, at.y, at.z, bytes,
                                               payload_bytes(number, bytes), c->error);
        if (status == WICK_OK)
            c->array->payloads[cell_at(at.x, at.y, at.z)] = number;
    }
    return status;
}

static bool is_loaded(const change *c) {
    for (int32_t z = c->box.min_z >> 4; z <= c->box.max_z >> 4; z++)
        for (int32_t x = c->box.min_x >> 4; x <= c->box.max_x >> 4; x++)
            if (!c->w->blocks.present[chunk_number(x, z)])
                return false;
    return true;
}

static wick_status replace_some(const change *c) {
    const bool in_world = rng_chance(c->rng, 50) && is_loaded(c);
    const uint32_t from = (uint32_t)rng_below(c->rng, 3), to = toy_random(c->rng);
    const wick_status status = c->w->host->edits.replace(
        c->engine, c->contents, in_world ? c->w->handle : 0, &c->box, from, to, c->error);
    if (status == WICK_OK)
        array_replace(c->array, in_world ? world_contents(c->w) : NULL, c->box, from, to);
    return status;
}

static uint32_t random_omissions(prng *rng) {
    return rng_chance(rng, 50) ? 0 : (uint32_t)rng_below(rng, 8);
}

static wick_status copy_some(const change *c) {
    if (!is_loaded(c))
        return WICK_OK;
    const uint32_t flags = random_omissions(c->rng);
    const wick_status status =
        c->w->host->edits.copy(c->engine, c->contents, c->w->handle, &c->box, flags, c->error);
    if (status == WICK_OK)
        array_paste(c->array, world_contents(c->w), c->box, (int32_t[3]){0}, flags);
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
    int32_t by[3] = {rng_between(c->rng, LOW - b.min_x, HIGH - b.max_x),
                     rng_between(c->rng, LOW - b.min_y, HIGH - b.max_y),
                     rng_between(c->rng, LOW - b.min_z, HIGH - b.max_z)};
    for (int axis = 0, on_grid = rng_chance(c->rng, 25); axis < 3 && on_grid; axis++)
        by[axis] = by[axis] / 16 * 16;
    const uint32_t flags = random_omissions(c->rng);
    const wick_edit_api *edits = &c->w->host->edits;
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
        block_array *before = memcpy(must_allocate(1, sizeof *before), c->array, sizeof *before);
        array_paste(c->array, before, b, by, flags);
        free(before);
    }
    return status;
}

static wick_status fill_some(const change *c) {
    const uint32_t state = toy_random(c->rng);
    const wick_status status =
        c->w->host->edits.fill(c->engine, c->contents, &c->box, state, c->error);
    if (status == WICK_OK)
        array_fill(c->array, c->box, state);
    return status;
}

static wick_status fill_some_biomes(const change *c) {
    const uint32_t biome = (uint32_t)rng_below(c->rng, 6);
    const wick_status status =
        c->w->host->edits.fill_biome(c->engine, c->contents, &c->box, biome, c->error);
    if (status == WICK_OK)
        array_fill_biome(c->array, c->box, biome);
    return status;
}

static wick_status unset_some(const change *c) {
    const wick_status status = c->w->host->edits.unset(c->engine, c->contents, &c->box, c->error);
    if (status == WICK_OK)
        array_unset(c->array, c->box);
    return status;
}

wick_status change_at_random(test_world *w, wick_handle contents, block_array *array, prng *rng,
                             wick_error *error) {
    static wick_status (*const kinds[])(const change *c) = {
        set_many,   set_many,  set_one_by_one, replace_some,     copy_some,
        paste_some, fill_some, fill_some,      fill_some_biomes, unset_some};
    const change c = {w, w->host->loader.engine, contents, array, rng, random_box(rng), error};
    return kinds[rng_below(rng, COUNT_OF(kinds))](&c);
}

static void take_listed(test_world *w, wick_handle contents, uint32_t kind, wick_cell at,
                        block_array *found) {
    const size_t cell = cell_at(at.x, at.y, at.z);
    if (kind == WICK_LIST_PAYLOADS) {
        uint8_t bytes[MAX_PAYLOAD_BYTES];
        uint32_t length = 0;
        assert_ok(EDITS(w, get_payload, contents, at.x, at.y, at.z, bytes, sizeof bytes, &length));
        assert_int_equal(length, at.value);
        found->payloads[cell] = payload_number(bytes, length);
        return;
    }
    uint32_t *values = kind == WICK_LIST_BLOCKS ? found->states : found->biomes;
    require(values[cell] == UNSET, "%d %d %d is listed twice", at.x, at.y, at.z);
    values[cell] = at.value;
}

void assert_buffer_is(test_world *w, wick_handle contents, const block_array *array) {
    block_array *found = array_new();
    wick_buffer_info info = {.size = sizeof info};
    assert_ok(EDITS(w, buffer_info, contents, &info));
    const uint64_t totals[] = {info.blocks, info.biomes, info.payloads};
    for (uint32_t kind = WICK_LIST_BLOCKS; kind <= WICK_LIST_PAYLOADS; kind++) {
        wick_cell cells[333];
        uint64_t cursor = 0, total = 0;
        for (uint32_t count = COUNT_OF(cells); count == COUNT_OF(cells); total += count) {
            assert_ok(EDITS(w, list_cells, contents, kind, &cursor, cells, COUNT_OF(cells),
                            sizeof *cells, &count));
            for (uint32_t i = 0; i < count; i++)
                take_listed(w, contents, kind, cells[i], found);
        }
        assert_int_equal(total, totals[kind]);
    }
    assert_same_arrays(found, array);
    free(found);
}
