// Writes a section of toy blocks in every form that a view can take.

#ifndef TESTS_SUPPORT_VIEWS_H
#define TESTS_SUPPORT_VIEWS_H

#include <wick/supplier.h>

#include "support/random.h"

typedef struct view_form {
    uint32_t bits;          // raised if the section needs more
    uint32_t palette_bytes; // 2, 4, or 0 for no palette
    uint32_t misalignment;
    bool unused_entries; // in the palette
    bool large_states;   // as large as the form can hold
    bool in_buffer;      // in the module's buffer, if the view has one
} view_form;

// Exactly as long as the view says, so that a sanitizer sees any stray read.
typedef struct encoded_view {
    uint8_t *data, *palette;
} encoded_view;

view_form random_view_form(prng *rng);

// Fills `view`, except for its size and buffer. Bits that no cell uses are random.
void encode_view(const uint16_t states[WICK_SECTION_CELLS], view_form form, prng *rng,
                 encoded_view *memory, wick_view *view);
void encoded_view_free(encoded_view *memory);

#endif
