// Unpacked sections: loading, blitting, comparing and packing them.

#include "section/unpacked.h"

section_scratch *section_scratch_borrow(wick_engine *engine) {
    arena *memory = arena_borrow(&engine->arenas);
    section_scratch *space = memory ? arena_alloc(memory, sizeof *space) : NULL;
    if (!space) {
        arena_return(&engine->arenas, memory);
        return NULL;
    }
    space->memory = memory;
    space->front.index = space->back.index = engine->kernels.index;
    space->front.blit = space->back.blit = engine->kernels.blit;
    return space;
}

void section_scratch_return(wick_engine *engine, section_scratch *space) {
    if (space)
        arena_return(&engine->arenas, space->memory);
}

static void expand(unpacked_section *unpacked, const wick_view *view) {
    const uint32_t reachable = 1U << view->bits;
    unpacked->count = view->palette_count < reachable ? view->palette_count : reachable;
    if (view->palette_entry_bytes == sizeof *unpacked->palette)
        memcpy(unpacked->palette, view->palette, unpacked->count * sizeof *unpacked->palette);
    else
        for (uint32_t i = 0; i < unpacked->count; i++)
            unpacked->palette[i] = view_palette_entry(view, i);
    unpacked->index->expand(view, &unpacked->padded.indices);
}

wick_status unpacked_load(unpacked_section *unpacked, const wick_view *view, wick_error *error) {
    if (view->bits == 0) {
        unpacked_fill(unpacked, view->state);
        return WICK_OK;
    }
    if (!view->palette || view->bits > 8) {
        unpacked->count = 0;
        return view_states(view, unpacked->states, error);
    }
    if (!unpacked->index->all_below(view, view->palette_count)) {
        view_index_error(view, error);
        return WICK_BAD_VIEW;
    }
    expand(unpacked, view);
    return WICK_OK;
}

void unpacked_load_native(unpacked_section *unpacked, const wick_view *view) {
    if (view->palette)
        expand(unpacked, view);
    else
        unpacked_load(unpacked, view, NULL);
}

void unpacked_load_list(unpacked_section *unpacked, const uint16_t *cells, const uint32_t *states,
                        uint32_t count) {
    memset(unpacked->padded.indices.cells, 0, SECTION_CELLS);
    unpacked->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t place = unpacked->blit->find(unpacked->palette, unpacked->count, states[i]);
        unpacked->count += place == unpacked->count;
        unpacked->palette[place] = states[i];
        unpacked->padded.indices.cells[cells[i]] = (uint8_t)place;
    }
}

uint32_t unpacked_get(const unpacked_section *unpacked, uint32_t cell) {
    if (unpacked->count == 0)
        return unpacked->states[cell];
    return unpacked->palette[unpacked->count == 1 ? 0 : unpacked->padded.indices.cells[cell]];
}

static void widen(unpacked_section *unpacked) {
    for (uint32_t cell = 0; cell < SECTION_CELLS && unpacked->count > 0; cell++)
        unpacked->states[cell] = unpacked_get(unpacked, cell);
    unpacked->count = 0;
}

static void fill_in_indices(unpacked_section *unpacked) {
    if (unpacked->count == 1)
        memset(unpacked->padded.indices.cells, 0, SECTION_CELLS);
}

static void translate(unpacked_section *unpacked, const index_table *table) {
    index_bytes *indices = &unpacked->padded.indices;
    unpacked->blit->blend(indices, indices->cells, table, &all_cells);
}

// Finds each of `from`'s entries in `onto`'s palette, or adds it. False if they do not all fit.
static bool adopt_palette(unpacked_section *onto, const unpacked_section *from,
                          index_table *table) {
    // Searching comes first, as a vector cannot be loaded quickly from entries that were just
    // stored.
    uint32_t places[BYTE_INDICES];
    const uint32_t known = onto->count, offered = table->count = from->count;
    for (uint32_t i = 0; i < offered; i++)
        places[i] = onto->blit->find(onto->palette, known, from->palette[i]);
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

void unpacked_blit(unpacked_section *onto, const unpacked_section *from, const bit_plane *cells,
                   int offset) {
    index_table table;
    if (onto->count > 0 && from->count > 0 && adopt_palette(onto, from, &table)) {
        const uint8_t *first = (const uint8_t *)&from->padded + sizeof from->padded.before;
        if (onto->count > 1)
            onto->blit->blend(&onto->padded.indices, first - offset, &table, cells);
        return;
    }
    widen(onto);
    for (uint32_t cell = 0; cell < SECTION_CELLS; cell++)
        if (bit_plane_test(cells, cell))
            onto->states[cell] = unpacked_get(from, cell - (uint32_t)offset);
}

// Makes a palette in the order of first use, and gives up with 0 past `most` entries.
static uint32_t index_states(const uint32_t *states, uint32_t most, uint32_t *palette,
                             uint32_t *indices) {
    enum { SLOT_BITS = MAX_PALETTE_BITS + 1 };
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

static void try_to_narrow(unpacked_section *unpacked) {
    uint32_t indices[SECTION_CELLS];
    unpacked->count = index_states(unpacked->states, BYTE_INDICES, unpacked->palette, indices);
    for (uint32_t cell = 0; cell < SECTION_CELLS && unpacked->count > 0; cell++)
        unpacked->padded.indices.cells[cell] = (uint8_t)indices[cell];
}

void unpacked_compact(unpacked_section *unpacked) {
    if (unpacked->count == 0) {
        try_to_narrow(unpacked);
        return;
    }
    if (unpacked->count == 1)
        return;
    uint8_t used[BYTE_INDICES];
    const uint32_t used_count =
        unpacked->blit->list_used(&unpacked->padded.indices, unpacked->count, used);
    uint32_t before[BYTE_INDICES];
    memcpy(before, unpacked->palette, unpacked->count * sizeof *before);
    index_table table = {.count = unpacked->count};
    bool placed[BYTE_INDICES] = {0};
    unpacked->count = 0;
    for (uint32_t i = 0; i < used_count; i++) {
        const uint32_t twin = unpacked->blit->find(before, table.count, before[used[i]]);
        if (!placed[twin]) {
            placed[twin] = true;
            table.to[twin] = (uint8_t)unpacked->count;
            unpacked->palette[unpacked->count++] = before[twin];
        }
        table.to[used[i]] = table.to[twin];
    }
    translate(unpacked, &table);
}

// Makes each index the first place of its state in `model`'s palette, or one past that palette.
static void renumber(unpacked_section *unpacked, const unpacked_section *model) {
    index_table table = {.count = unpacked->count};
    bool moved = unpacked->count == 1;
    for (uint32_t i = 0; i < unpacked->count; i++) {
        table.to[i] =
            (uint8_t)model->blit->find(model->palette, model->count, unpacked->palette[i]);
        moved |= table.to[i] != i;
    }
    if (moved)
        translate(unpacked, &table);
}

void unpacked_diff(unpacked_section *unpacked, unpacked_section *other, bit_plane *out) {
    if (unpacked->count == 1 && other->count == 1) {
        *out = unpacked->palette[0] == other->palette[0] ? no_cells : all_cells;
    } else if (unpacked->count > 0 && unpacked->count < BYTE_INDICES && other->count > 0) {
        renumber(unpacked, unpacked);
        renumber(other, unpacked);
        unpacked->blit->differ(&unpacked->padded.indices, &other->padded.indices, out);
    } else {
        *out = no_cells;
        for (uint32_t cell = 0; cell < SECTION_CELLS; cell++)
            if (unpacked_get(unpacked, cell) != unpacked_get(other, cell))
                bit_plane_set(out, cell);
    }
}

static wick_status select_wide(const unpacked_section *unpacked, state_test *test, void *context,
                               bit_plane *out, wick_error *error) {
    *out = no_cells;
    bool passes = false;
    for (uint32_t cell = 0; cell < SECTION_CELLS; cell++) {
        if (cell == 0 || unpacked->states[cell] != unpacked->states[cell - 1])
            TRY(test(context, unpacked->states[cell], &passes, error));
        if (passes)
            bit_plane_set(out, cell);
    }
    return WICK_OK;
}

wick_status unpacked_select(const unpacked_section *unpacked, state_test *test, void *context,
                            bit_plane *out, wick_error *error) {
    if (unpacked->count == 0)
        return select_wide(unpacked, test, context, out, error);
    index_set set = {0};
    uint32_t chosen = 0;
    for (uint32_t i = 0; i < unpacked->count; i++) {
        bool passes;
        TRY(test(context, unpacked->palette[i], &passes, error));
        set.chosen[i] = passes ? 0xFF : 0;
        chosen += passes;
    }
    if (chosen == 0 || chosen == unpacked->count)
        *out = chosen ? all_cells : no_cells;
    else
        unpacked->index->select(&unpacked->padded.indices, &set, unpacked->count, out);
    return WICK_OK;
}

static wick_status refuse_state(uint32_t state, uint32_t bits, wick_error *error) {
    return fail(error, WICK_LIMIT, "state %u does not fit the %u bits of the supplier's layout",
                state, bits);
}

// Completes a view whose cells and palette are in `room`.
static wick_status finish_palette(const layout *form, pack_buffer *room, uint32_t count,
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

static wick_status pack_wide(const uint32_t *states, const layout *form, pack_buffer *room,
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

static bool is_uniform(const unpacked_section *unpacked) {
    const uint8_t *indices = unpacked->padded.indices.cells;
    if (unpacked->count == 0)
        return !memcmp(unpacked->states, unpacked->states + 1,
                       sizeof unpacked->states - sizeof(uint32_t));
    return unpacked->count == 1 || (indices[0] == indices[SECTION_CELLS - 1] &&
                                    memcmp(indices, indices + 1, SECTION_CELLS - 1) == 0);
}

wick_status unpacked_pack(unpacked_section *unpacked, const layout *form, pack_buffer *room,
                          wick_view *view, wick_error *error) {
    *view = (wick_view){.size = sizeof *view, .palette_entry_bytes = form->entry_bytes};
    if (is_uniform(unpacked)) {
        view->state = unpacked_get(unpacked, 0);
        return WICK_OK;
    }
    view->data = room->words;
    const uint32_t bits = layout_index_bits(form, unpacked->count);
    if (unpacked->count == 0 || bits > form->most_bits || bits > 8) {
        widen(unpacked);
        return pack_wide(unpacked->states, form, room, view, error);
    }
    unpacked->blit->pack(&unpacked->padded.indices, bits, room->words);
    memcpy(room->palette, unpacked->palette, unpacked->count * sizeof *unpacked->palette);
    return finish_palette(form, room, unpacked->count, view, error);
}
