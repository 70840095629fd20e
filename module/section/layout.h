// Ways to pack a section, and packing one value at a time.

#ifndef WICK_SECTION_LAYOUT_H
#define WICK_SECTION_LAYOUT_H

#include <stdbool.h>

#include "section/view.h"

enum { MAX_PALETTE_BITS = 12 };

// As in wick_supplier, with the defaults settled.
typedef struct layout {
    uint32_t least_bits;
    uint32_t most_bits;   // 0 for no palette
    uint32_t direct_bits; // 0 for 16 or 32, as the states need
    uint32_t entry_bytes;
} layout;

// How the module keeps sections.
extern const layout native_layout;

wick_status layout_of_supplier(layout *out, const wick_supplier *supplier, wick_error *error);

// The width of an index into so many entries.
static inline uint32_t layout_index_bits(const layout *form, uint32_t entries) {
    const uint32_t needed = entries > 1 ? 32 - (uint32_t)__builtin_clz(entries - 1) : 0;
    return needed > form->least_bits ? needed : form->least_bits;
}

// Whether a checked view is in the layout as it stands, with the width that its palette calls for.
bool layout_fits(const layout *form, const wick_view *view);

// By width. Multiplying by the reciprocal and shifting by 20 divides any cell's index exactly.
extern const struct word_capacity {
    uint32_t cells, reciprocal, section_bytes;
} word_capacities[33];

static inline uint32_t layout_bytes(uint32_t bits) {
    return word_capacities[bits].section_bytes;
}

// The word that holds a cell, and the place of its lowest bit. `bits` is from 1 to 32.
static inline uint32_t layout_locate(uint32_t bits, uint32_t cell, uint32_t *shift) {
    const uint32_t word = cell * word_capacities[bits].reciprocal >> 20;
    *shift = (cell - word * word_capacities[bits].cells) * bits;
    return word;
}

// A cell's index, or its state if there is no palette. `view->bits` must not be 0.
static inline uint32_t view_value_at(const wick_view *view, uint32_t cell) {
    uint32_t shift;
    const uint64_t word = view_word(view, layout_locate(view->bits, cell, &shift));
    return (uint32_t)(word >> shift) & UINT32_MAX >> (32 - view->bits);
}

// The states of some cells of a checked view.
wick_status view_gather(const wick_view *view, const uint16_t *cells, uint32_t count,
                        uint32_t *states, wick_error *error);

// The reverse of view_values. Every value must fit the bits.
void pack_values(const uint32_t values[SECTION_CELLS], uint32_t bits, uint64_t *words);

#endif
