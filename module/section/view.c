// Checks a host's view of a section, and decodes its cells.

#include "section/view.h"

#include "base/error.h"

static wick_status check_palette(wick_view *view, wick_error *error) {
    if (view->palette_entry_bytes == 0)
        view->palette_entry_bytes = 4;
    if (view->palette_entry_bytes != 2 && view->palette_entry_bytes != 4)
        return fail(error, WICK_BAD_VIEW, "palette entries have %u bytes, not 2 or 4",
                    view->palette_entry_bytes);
    if (!view->palette && view->palette_count > 0)
        return fail(error, WICK_BAD_VIEW, "the palette is NULL, but palette_count is %u",
                    view->palette_count);
    if (view->palette && (view->palette_count == 0 || view->palette_count > MAX_PALETTE))
        return fail(error, WICK_BAD_VIEW, "palette_count is %u, not 1 to %u", view->palette_count,
                    MAX_PALETTE);
    return WICK_OK;
}

wick_status view_check(wick_view *view, wick_error *error) {
    TRY(check_palette(view, error));
    if (view->bits == 0) {
        if (view->palette)
            view->state = view_palette_entry(view, 0);
        view->palette = NULL;
        view->palette_count = 0;
        return WICK_OK;
    }
    if (view->bits > 32)
        return fail(error, WICK_BAD_VIEW, "cells have %u bits, not 0 to 32", view->bits);
    if (!view->data)
        return fail(error, WICK_BAD_VIEW, "cells have %u bits, but the data is NULL", view->bits);
    size_t needed = view_word_count(view->bits) * sizeof(uint64_t);
    if (view->data_bytes != 0 && view->data_bytes < needed)
        return fail(error, WICK_BAD_VIEW, "cells of %u bits need %zu bytes, but the data has %u",
                    view->bits, needed, view->data_bytes);
    return WICK_OK;
}

void view_values(const wick_view *view, uint32_t values[SECTION_CELLS]) {
    const uint32_t bits = view->bits;
    if (bits == 32) {
        memmove(values, view->data, SECTION_CELLS * sizeof *values);
    } else if (bits == 16) {
        uint16_t row[16];
        for (size_t cell = 0; cell < SECTION_CELLS; cell += 16) {
            memcpy(row, (const char *)view->data + cell * sizeof *row, sizeof row);
            for (size_t x = 0; x < 16; x++)
                values[cell + x] = row[x];
        }
    } else {
        const uint32_t mask = (1U << bits) - 1, per_word = 64 / bits;
        for (size_t cell = 0, index = 0; cell < SECTION_CELLS; index++) {
            size_t end = cell + per_word < SECTION_CELLS ? cell + per_word : SECTION_CELLS;
            for (uint64_t word = view_word(view, index); cell < end; word >>= bits)
                values[cell++] = (uint32_t)word & mask;
        }
    }
}

static void blame(const wick_view *view, uint32_t cell, uint32_t index, wick_error *error) {
    error_set(error, WICK_BAD_VIEW, "the cell at x %u, y %u, z %u has index %u in a palette of %u",
              cell & 15, cell >> 8, cell >> 4 & 15, index, view->palette_count);
}

wick_status view_states(const wick_view *view, uint32_t states[SECTION_CELLS], wick_error *error) {
    if (view->bits == 0) {
        for (uint32_t cell = 0; cell < SECTION_CELLS; cell++)
            states[cell] = view->state;
        return WICK_OK;
    }
    view_values(view, states);
    if (!view->palette)
        return WICK_OK;
    for (uint32_t cell = 0; cell < SECTION_CELLS; cell++) {
        if (states[cell] >= view->palette_count) {
            blame(view, cell, states[cell], error);
            return WICK_BAD_VIEW;
        }
        states[cell] = view_palette_entry(view, states[cell]);
    }
    return WICK_OK;
}

static uint32_t value_at(const wick_view *view, uint32_t cell) {
    const uint32_t per_word = 64 / view->bits;
    return view_word(view, cell / per_word) >> (cell % per_word * view->bits) &
           ((UINT64_C(1) << view->bits) - 1);
}

wick_status view_state_at(const wick_view *view, uint32_t cell, uint32_t *state,
                          wick_error *error) {
    *state = view->bits ? value_at(view, cell) : view->state;
    if (!view->palette)
        return WICK_OK;
    if (*state >= view->palette_count) {
        blame(view, cell, *state, error);
        return WICK_BAD_VIEW;
    }
    *state = view_palette_entry(view, *state);
    return WICK_OK;
}

void view_index_error(const wick_view *view, wick_error *error) {
    uint32_t cell = 0;
    while (cell + 1 < SECTION_CELLS && value_at(view, cell) < view->palette_count)
        cell++;
    blame(view, cell, value_at(view, cell), error);
}
