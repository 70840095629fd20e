// Sets some cells of a packed section to one state, without unpacking it.

#include "section/fill.h"

enum { LEAST_BITS = 4, MOST_BITS = 8 };

bool view_fill_cells(const wick_view *view, const bit_plane *cells, uint32_t state,
                     const layout *form, section_scratch *space, wick_view *out) {
    const bool uniform = view->bits == 0;
    const uint32_t count = uniform ? 1 : view->palette_count;
    const uint32_t bits = uniform ? form->least_bits : view->bits;
    if (bits < LEAST_BITS || bits > MOST_BITS || count > 1U << bits ||
        (uniform ? view->state == state : !view->palette))
        return false;
    pack_buffer *room = &space->packed;
    for (uint32_t i = 0; i < count; i++)
        room->palette[i] = uniform ? view->state : view_palette_entry(view, i);
    const uint32_t index = space->front.blit->find(room->palette, count, state);
    room->palette[index] = state;
    *out = (wick_view){.size = sizeof *out,
                       .bits = bits,
                       .data_bytes = layout_bytes(bits),
                       .data = room->words,
                       .palette = room->palette,
                       .palette_count = count + (index == count),
                       .palette_entry_bytes = sizeof state};
    if (!layout_fits(form, out))
        return false;
    if (uniform)
        memset(room->words, 0, out->data_bytes);
    else
        memcpy(room->words, view->data, out->data_bytes);
    if (!uniform && !space->front.index->all_below(out, count))
        return false;
    space->front.blit->fill(room->words, bits, cells, index);
    return true;
}
