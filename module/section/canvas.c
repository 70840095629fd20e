#include "section/canvas.h"

#include "section/cells.h"

workbench *workbench_borrow(wick_engine *engine) {
    arena *memory = arena_borrow(&engine->arenas);
    workbench *bench = memory ? arena_take(memory, sizeof *bench) : NULL;
    if (!bench) {
        arena_return(&engine->arenas, memory);
        return NULL;
    }
    bench->memory = memory;
    bench->front.reading = bench->back.reading = engine->kernels.index;
    bench->front.painting = bench->back.painting = engine->kernels.paint;
    return bench;
}

void workbench_return(wick_engine *engine, workbench *bench) {
    if (bench)
        arena_return(&engine->arenas, bench->memory);
}

static void expand(canvas *sheet, const wick_view *view) {
    const uint32_t reachable = 1U << view->bits;
    sheet->count = view->palette_count < reachable ? view->palette_count : reachable;
    if (view->palette_entry_bytes == sizeof *sheet->palette)
        memcpy(sheet->palette, view->palette, sheet->count * sizeof *sheet->palette);
    else
        for (uint32_t i = 0; i < sheet->count; i++)
            sheet->palette[i] = view_palette_entry(view, i);
    sheet->reading->expand(view, &sheet->padded.indices);
}

wick_status canvas_load(canvas *sheet, const wick_view *view, wick_error *error) {
    if (view->bits == 0) {
        canvas_fill(sheet, view->state);
        return WICK_OK;
    }
    if (!view->palette || view->bits > 8) {
        sheet->count = 0;
        return view_states(view, sheet->states, error);
    }
    if (!sheet->reading->all_below(view, view->palette_count)) {
        view_blame_index(view, error);
        return WICK_BAD_VIEW;
    }
    expand(sheet, view);
    return WICK_OK;
}

void canvas_load_own(canvas *sheet, const wick_view *view) {
    if (view->palette)
        expand(sheet, view);
    else
        canvas_load(sheet, view, NULL);
}

void canvas_load_list(canvas *sheet, const uint16_t *cells, const uint32_t *states,
                      uint32_t count) {
    memset(sheet->padded.indices.cells, 0, SECTION_CELLS);
    sheet->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t place = sheet->painting->find(sheet->palette, sheet->count, states[i]);
        sheet->count += place == sheet->count;
        sheet->palette[place] = states[i];
        sheet->padded.indices.cells[cells[i]] = (uint8_t)place;
    }
}

uint32_t canvas_get(const canvas *sheet, uint32_t cell) {
    if (sheet->count == 0)
        return sheet->states[cell];
    return sheet->palette[sheet->count == 1 ? 0 : sheet->padded.indices.cells[cell]];
}

static void widen(canvas *sheet) {
    for (uint32_t cell = 0; cell < SECTION_CELLS && sheet->count > 0; cell++)
        sheet->states[cell] = canvas_get(sheet, cell);
    sheet->count = 0;
}

static void fill_in_indices(canvas *sheet) {
    if (sheet->count == 1)
        memset(sheet->padded.indices.cells, 0, SECTION_CELLS);
}

static void translate(canvas *sheet, const index_table *table) {
    index_bytes *indices = &sheet->padded.indices;
    sheet->painting->blend(indices, indices->cells, table, &full_plane);
}

// Finds each of `from`'s entries in `onto`'s palette, or adds it. False if they do not all fit.
static bool adopt_palette(canvas *onto, const canvas *from, index_table *table) {
    // Searching comes first, as a vector cannot be loaded quickly from entries that were just
    // stored.
    uint32_t places[BYTE_INDICES];
    const uint32_t known = onto->count, offered = table->count = from->count;
    for (uint32_t i = 0; i < offered; i++)
        places[i] = onto->painting->find(onto->palette, known, from->palette[i]);
    uint32_t count = known;
    for (uint32_t i = 0; i < offered; i++) {
        const uint32_t place = places[i] == known ? count++ : places[i];
        if (place == BYTE_INDICES)
            return false;
        onto->palette[place] = from->palette[i];
        table->to[i] = (uint8_t)place;
    }
    if (count > 1)
        fill_in_indices(onto);
    onto->count = count;
    return true;
}

void canvas_paint(canvas *onto, const canvas *from, const plane *cells, int offset) {
    index_table table;
    if (onto->count > 0 && from->count > 0 && adopt_palette(onto, from, &table)) {
        const uint8_t *first = (const uint8_t *)&from->padded + sizeof from->padded.before;
        if (onto->count > 1)
            onto->painting->blend(&onto->padded.indices, first - offset, &table, cells);
        return;
    }
    widen(onto);
    for (uint32_t cell = 0; cell < SECTION_CELLS; cell++)
        if (plane_has(cells, cell))
            onto->states[cell] = canvas_get(from, cell - (uint32_t)offset);
}

// Makes a palette in the order of first use, and gives up with 0 past `most` entries.
static uint32_t index_states(const uint32_t *states, uint32_t most, uint32_t *palette,
                             uint32_t *indices) {
    enum { SLOT_BITS = MOST_PALETTE_BITS + 1 };
    uint16_t slots[1 << SLOT_BITS] = {0}; // an index plus one
    uint32_t count = 0;
    for (uint32_t cell = 0; cell < SECTION_CELLS; cell++) {
        uint32_t slot = states[cell] * 0x9E3779B1U >> (32 - SLOT_BITS);
        while (slots[slot] && palette[slots[slot] - 1] != states[cell])
            slot = (slot + 1) % (1 << SLOT_BITS);
        if (!slots[slot]) {
            if (count == most)
                return 0;
            palette[count++] = states[cell];
            slots[slot] = (uint16_t)count;
        }
        indices[cell] = slots[slot] - 1U;
    }
    return count;
}

static void try_to_narrow(canvas *sheet) {
    uint32_t indices[SECTION_CELLS];
    sheet->count = index_states(sheet->states, BYTE_INDICES, sheet->palette, indices);
    for (uint32_t cell = 0; cell < SECTION_CELLS && sheet->count > 0; cell++)
        sheet->padded.indices.cells[cell] = (uint8_t)indices[cell];
}

void canvas_tidy(canvas *sheet) {
    if (sheet->count == 0) {
        try_to_narrow(sheet);
        return;
    }
    if (sheet->count == 1)
        return;
    uint8_t used[BYTE_INDICES];
    const uint32_t used_count =
        sheet->painting->list_used(&sheet->padded.indices, sheet->count, used);
    uint32_t before[BYTE_INDICES];
    memcpy(before, sheet->palette, sheet->count * sizeof *before);
    index_table table = {.count = sheet->count};
    bool placed[BYTE_INDICES] = {0};
    sheet->count = 0;
    for (uint32_t i = 0; i < used_count; i++) {
        const uint32_t twin = sheet->painting->find(before, table.count, before[used[i]]);
        if (!placed[twin]) {
            placed[twin] = true;
            table.to[twin] = (uint8_t)sheet->count;
            sheet->palette[sheet->count++] = before[twin];
        }
        table.to[used[i]] = table.to[twin];
    }
    translate(sheet, &table);
}

// Makes each index the first place of its state in `model`'s palette, or one past that palette.
static void renumber(canvas *sheet, const canvas *model) {
    index_table table = {.count = sheet->count};
    bool moved = sheet->count == 1;
    for (uint32_t i = 0; i < sheet->count; i++) {
        table.to[i] =
            (uint8_t)model->painting->find(model->palette, model->count, sheet->palette[i]);
        moved |= table.to[i] != i;
    }
    if (moved)
        translate(sheet, &table);
}

void canvas_differ(canvas *sheet, canvas *other, plane *out) {
    if (sheet->count == 1 && other->count == 1) {
        *out = sheet->palette[0] == other->palette[0] ? empty_plane : full_plane;
    } else if (sheet->count > 0 && sheet->count < BYTE_INDICES && other->count > 0) {
        renumber(sheet, sheet);
        renumber(other, sheet);
        sheet->painting->differ(&sheet->padded.indices, &other->padded.indices, out);
    } else {
        *out = empty_plane;
        for (uint32_t cell = 0; cell < SECTION_CELLS; cell++)
            if (canvas_get(sheet, cell) != canvas_get(other, cell))
                plane_add(out, cell);
    }
}

static wick_status select_wide(const canvas *sheet, state_test *test, void *context, plane *out,
                               wick_error *error) {
    *out = empty_plane;
    bool passes = false;
    for (uint32_t cell = 0; cell < SECTION_CELLS; cell++) {
        if (cell == 0 || sheet->states[cell] != sheet->states[cell - 1])
            TRY(test(context, sheet->states[cell], &passes, error));
        if (passes)
            plane_add(out, cell);
    }
    return WICK_OK;
}

wick_status canvas_select(const canvas *sheet, state_test *test, void *context, plane *out,
                          wick_error *error) {
    if (sheet->count == 0)
        return select_wide(sheet, test, context, out, error);
    index_set set = {0};
    uint32_t chosen = 0;
    for (uint32_t i = 0; i < sheet->count; i++) {
        bool passes;
        TRY(test(context, sheet->palette[i], &passes, error));
        set.chosen[i] = passes ? 0xFF : 0;
        chosen += passes;
    }
    if (chosen == 0 || chosen == sheet->count)
        *out = chosen ? full_plane : empty_plane;
    else
        sheet->reading->select(&sheet->padded.indices, &set, sheet->count, out);
    return WICK_OK;
}

static wick_status refuse_state(uint32_t state, uint32_t bits, wick_error *error) {
    return fail(error, WICK_LIMIT, "state %u does not fit the %u bits of the supplier's layout",
                state, bits);
}

// Completes a view whose cells and palette are in `room`.
static wick_status finish_palette(const layout *form, packing *room, uint32_t count,
                                  wick_view *view, wick_error *error) {
    for (uint32_t i = 0; i < count && form->entry_bytes == sizeof(uint16_t); i++) {
        if (room->palette[i] > UINT16_MAX)
            return refuse_state(room->palette[i], 16, error);
        memcpy((char *)room->palette + i * sizeof(uint16_t),
               &(uint16_t){(uint16_t)room->palette[i]}, sizeof(uint16_t));
    }
    view->bits = layout_index_bits(form, count);
    view->data_bytes = layout_bytes(view->bits);
    view->palette = room->palette;
    view->palette_count = count;
    return WICK_OK;
}

static wick_status pack_wide(const uint32_t *states, const layout *form, packing *room,
                             wick_view *view, wick_error *error) {
    const uint32_t count =
        form->most_bits ? index_states(states, 1U << form->most_bits, room->palette, room->values)
                        : 0;
    if (count > 0) {
        pack_values(room->values, layout_index_bits(form, count), room->words);
        return finish_palette(form, room, count, view, error);
    }
    uint32_t highest = 0;
    for (uint32_t cell = 0; cell < SECTION_CELLS; cell++)
        highest = states[cell] > highest ? states[cell] : highest;
    view->bits = form->direct_bits ? form->direct_bits : highest > UINT16_MAX ? 32 : 16;
    if ((uint64_t)highest >> view->bits)
        return refuse_state(highest, view->bits, error);
    view->data_bytes = layout_bytes(view->bits);
    pack_values(states, view->bits, room->words);
    return WICK_OK;
}

static bool is_uniform(const canvas *sheet) {
    const uint8_t *indices = sheet->padded.indices.cells;
    if (sheet->count == 0)
        return !memcmp(sheet->states, sheet->states + 1, sizeof sheet->states - sizeof(uint32_t));
    return sheet->count == 1 || (indices[0] == indices[SECTION_CELLS - 1] &&
                                 memcmp(indices, indices + 1, SECTION_CELLS - 1) == 0);
}

wick_status canvas_pack(canvas *sheet, const layout *form, packing *room, wick_view *view,
                        wick_error *error) {
    *view = (wick_view){.size = sizeof *view, .palette_entry_bytes = form->entry_bytes};
    if (is_uniform(sheet)) {
        view->state = canvas_get(sheet, 0);
        return WICK_OK;
    }
    view->data = room->words;
    const uint32_t bits = layout_index_bits(form, sheet->count);
    if (sheet->count == 0 || bits > form->most_bits || bits > 8) {
        widen(sheet);
        return pack_wide(sheet->states, form, room, view, error);
    }
    sheet->painting->pack(&sheet->padded.indices, bits, room->words);
    memcpy(room->palette, sheet->palette, sheet->count * sizeof *sheet->palette);
    return finish_palette(form, room, sheet->count, view, error);
}
