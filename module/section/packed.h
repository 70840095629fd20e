// A section that the module owns, packed as the game packs it: one state, then indices of 4 to 8
// bits into a palette, then the states themselves.

#ifndef WICK_SECTION_PACKED_H
#define WICK_SECTION_PACKED_H

#include "base/bytes.h"
#include "section/unpacked.h"

// All state 0 when zeroed. The calls that change it fail only without memory, unless they say
// otherwise, and then leave it as it was.
typedef struct packed_section {
    uint16_t bits; // 0 if every cell is `state`
    uint16_t palette_count;
    uint32_t state;
    uint64_t *words;   // owns the memory of the palette too
    uint32_t *palette; // with room for all that `bits` can index, or NULL if the cells are states
} packed_section;

// Makes every cell one state, and frees the section's memory.
void packed_fill(packed_section *section, const host_services *services, uint32_t state);

// A checked view, which lasts until the section changes.
static inline wick_view packed_view(const packed_section *section) {
    return (wick_view){.size = sizeof(wick_view),
                       .bits = section->bits,
                       .state = section->state,
                       .data_bytes = layout_bytes(section->bits),
                       .data = section->words,
                       .palette = section->palette,
                       .palette_count = section->palette_count,
                       .palette_entry_bytes = sizeof *section->palette};
}

static inline uint32_t packed_get(const packed_section *section, uint32_t cell) {
    if (section->bits == 0)
        return section->state;
    const wick_view cells = {.bits = section->bits, .data = section->words};
    const uint32_t value = view_value_at(&cells, cell);
    return section->palette ? section->palette[value] : value;
}

bool packed_set(packed_section *section, const host_services *services, uint32_t cell,
                uint32_t state);

bool packed_copy(packed_section *section, const host_services *services,
                 const packed_section *from);

// Takes an unpacked section's states in as few bits as will do.
bool packed_from_unpacked(packed_section *section, const host_services *services,
                          unpacked_section *unpacked, pack_buffer *room);

// Takes a checked view's states, as they are packed if that will do. It uses `space->front`,
// and also fails on an index past the palette.
wick_status packed_from_view(packed_section *section, const host_services *services,
                             const wick_view *view, section_scratch *space, wick_error *error);

static inline void unpacked_load_packed(unpacked_section *unpacked, const packed_section *section) {
    const wick_view view = packed_view(section);
    unpacked_load_native(unpacked, &view);
}

// In a swap's state, packed as it is. Reading leaves damage in the reader.
void packed_write(const packed_section *section, writer *out);
bool packed_read(packed_section *section, const host_services *services,
                 const section_scratch *space, reader *in);
// As in handover.h.
uint64_t packed_layout(void);

#endif
