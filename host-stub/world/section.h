// The blocks of one section, packed as the game packs them: one state, then indices of 4 to 8 bits
// into a palette, then the states themselves.

#ifndef HOST_WORLD_SECTION_H
#define HOST_WORLD_SECTION_H

#include <stdbool.h>

#include <wick/supplier.h>

// All state 0 when zeroed.
typedef struct host_section {
    uint8_t bits; // 0 if every cell is `state`
    uint8_t cells_per_word;
    uint16_t palette_count;
    uint32_t state;
    uint32_t reciprocal; // of `cells_per_word`, so that finding a cell needs no division
    bool unhashed;       // the palette's hash table is still to be filled
    uint64_t *words;     // owns the memory of the palette too
    uint32_t *palette;   // NULL if the cells are states
} host_section;

// The next five are the parts of host_section_set, which is inline for the sake of tight loops.

#define HOST_RECIPROCAL_SHIFT 20

static inline uint64_t host_cell_mask(const host_section *section) {
    return (UINT64_C(1) << section->bits) - 1;
}

static inline uint64_t *host_cell_word(const host_section *section, uint32_t cell,
                                       uint32_t *shift) {
    const uint32_t word = cell * section->reciprocal >> HOST_RECIPROCAL_SHIFT;
    *shift = (cell - word * section->cells_per_word) * section->bits;
    return &section->words[word];
}

static inline uint64_t host_cell_exchange(host_section *section, uint32_t cell, uint32_t value) {
    uint32_t shift;
    uint64_t *word = host_cell_word(section, cell, &shift);
    const uint64_t mask = host_cell_mask(section), old = *word;
    *word = (old & ~(mask << shift)) | (uint64_t)value << shift;
    return old >> shift & mask;
}

// The slot of the hash table that holds the state's index plus 1, or the empty one where it
// belongs.
static inline uint16_t *host_palette_slot(const host_section *section, uint32_t state) {
    const uint32_t capacity = 1U << section->bits;
    uint16_t *slots = (uint16_t *)(section->palette + capacity);
    uint32_t slot = state * 0x9E3779B1U >> (31 - section->bits);
    while (slots[slot] && section->palette[slots[slot] - 1] != state)
        slot = (slot + 1) & (2 * capacity - 1);
    return &slots[slot];
}

// For a state that the hash table lacks, and that is not the section's only one.
bool host_section_set_new(host_section *section, uint32_t cell, uint32_t state,
                          uint32_t *old_state);

uint32_t host_section_get(const host_section *section, uint32_t cell);
void host_section_unpack(const host_section *section, uint32_t states[WICK_SECTION_CELLS]);

// These three fail only without memory, and then leave the section as it was.
static inline bool host_section_set(host_section *section, uint32_t cell, uint32_t state,
                                    uint32_t *old_state) {
    const uint32_t known = section->palette ? *host_palette_slot(section, state) : 0;
    if (known) {
        *old_state = section->palette[host_cell_exchange(section, cell, known - 1)];
        return true;
    }
    *old_state = section->state;
    return (section->bits == 0 && state == section->state) ||
           host_section_set_new(section, cell, state, old_state);
}
// Replaces every cell, in as few bits as will do.
bool host_section_pack(host_section *section, const uint32_t states[WICK_SECTION_CELLS]);
bool host_section_copy(host_section *section, const host_section *source);

// Takes a section as the module writes it for host_world_supplier, still packed. It fails likewise.
bool host_section_adopt(host_section *section, const wick_view *view);

// Sets several cells. Without memory it stops partway.
bool host_section_set_cells(host_section *section, const uint16_t *cells, const uint32_t *states,
                            uint32_t count);

// Makes every cell one state, and frees the section's memory.
void host_section_fill(host_section *section, uint32_t state);

// Describes the section in a zeroed view, which lasts until the section changes.
void host_section_view(const host_section *section, wick_view *view);

#endif
