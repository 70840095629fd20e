#include "section/stamp.h"

#include "section/cells.h"

enum { BITS = 4, ENTRIES = 1 << BITS };

#define EVERY_NIBBLE UINT64_C(0x1111111111111111)

// A row of 16 cells is one word. This gives all ones in the nibbles of its members.
static uint64_t nibbles_of(uint64_t row) {
    row = (row | row << 24) & 0x000000FF000000FFU;
    row = (row | row << 12) & 0x000F000F000F000FU;
    row = (row | row << 6) & 0x0303030303030303U;
    return ((row | row << 3) & EVERY_NIBBLE) * 15;
}

static void stamp_words(uint64_t *restrict words, const plane *restrict cells, uint32_t index) {
    const uint64_t fresh = index * EVERY_NIBBLE;
    for (uint32_t four = 0; four < SECTION_CELLS / 64; four++, words += 4) {
        const uint64_t rows = cells_word(cells, four);
        if (rows == UINT64_MAX)
            words[0] = words[1] = words[2] = words[3] = fresh;
        else if (rows)
            for (int row = 0; row < 4; row++)
                words[row] ^= (words[row] ^ fresh) & nibbles_of(rows >> row * 16 & 0xFFFF);
    }
}

bool view_stamp(const wick_view *view, const plane *cells, uint32_t state, const layout *form,
                workbench *bench, wick_view *out) {
    const bool uniform = view->bits == 0;
    const uint32_t count = uniform ? 1 : view->palette_count;
    if (form->least_bits != BITS || form->most_bits == 0 || form->entry_bytes != sizeof state ||
        (uniform ? view->state == state : view->bits != BITS || !view->palette || count > ENTRIES))
        return false;
    packing *room = &bench->packed;
    *out = (wick_view){.size = sizeof *out,
                       .bits = BITS,
                       .data_bytes = layout_bytes(BITS),
                       .data = room->words,
                       .palette = room->palette,
                       .palette_entry_bytes = sizeof state};
    if (uniform)
        memset(room->words, 0, out->data_bytes);
    else
        memcpy(room->words, view->data, out->data_bytes);
    for (uint32_t i = 0; i < count; i++)
        room->palette[i] = uniform ? view->state : view_palette_entry(view, i);
    const uint32_t index = bench->front.painting->find(room->palette, count, state);
    if (index == ENTRIES || !(uniform || bench->front.reading->all_below(out, count)))
        return false;
    room->palette[index] = state;
    out->palette_count = count + (index == count);
    stamp_words(room->words, cells, index);
    return true;
}
