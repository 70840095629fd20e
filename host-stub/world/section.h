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
    uint64_t *words;     // owns the memory of the palette too
    uint32_t *palette;   // NULL if the cells are states
} host_section;

uint32_t host_section_get(const host_section *section, uint32_t cell);
void host_section_unpack(const host_section *section, uint32_t states[WICK_SECTION_CELLS]);

// These three fail only without memory, and then leave the section as it was.
bool host_section_set(host_section *section, uint32_t cell, uint32_t state, uint32_t *old_state);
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
