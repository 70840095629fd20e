// Reading the views that hosts lend.

#ifndef WICK_SECTION_VIEW_H
#define WICK_SECTION_VIEW_H

#include <stddef.h>
#include <string.h>

#include <wick/supplier.h>

enum { SECTION_CELLS = WICK_SECTION_CELLS, MAX_PALETTE = 65536 };

// Checks all but the indices, and settles the defaults: afterwards a view of 0 bits has its
// `state` and no palette, and `palette_entry_bytes` is 2 or 4. The rest take only checked views.
wick_status view_check(wick_view *view, wick_error *error);

static inline size_t view_word_count(uint32_t bits) {
    size_t per_word = 64 / bits;
    return (SECTION_CELLS + per_word - 1) / per_word;
}

static inline uint64_t view_word(const wick_view *view, size_t index) {
    uint64_t word;
    memcpy(&word, (const char *)view->data + index * sizeof word, sizeof word);
    return word;
}

static inline uint32_t view_palette_entry(const wick_view *view, size_t index) {
    if (view->palette_entry_bytes == 2) {
        uint16_t narrow;
        memcpy(&narrow, (const char *)view->palette + index * sizeof narrow, sizeof narrow);
        return narrow;
    }
    uint32_t wide;
    memcpy(&wide, (const char *)view->palette + index * sizeof wide, sizeof wide);
    return wide;
}

// Writes each cell's value as it is packed: an index, or a state if there is no palette.
// `view->bits` must not be 0. `values` may be the view's own data if that has 32 bits a cell.
void view_values(const wick_view *view, uint32_t values[SECTION_CELLS]);

// One cell's state.
wick_status view_state_at(const wick_view *view, uint32_t cell, uint32_t *state, wick_error *error);

// Writes each cell's state.
wick_status view_states(const wick_view *view, uint32_t states[SECTION_CELLS], wick_error *error);

// Fills `error` for a view that has an index past its palette, naming the first such cell.
void view_index_error(const wick_view *view, wick_error *error);

#endif
