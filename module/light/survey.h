// Turns a view of a section's blocks into its terrain.

#ifndef WICK_LIGHT_SURVEY_H
#define WICK_LIGHT_SURVEY_H

#include "light/kernel/terrain.h"
#include "section/indices.h"
#include "world/registry.h"
#include "world/supplier.h"

// What a palette's entries have between them.
typedef struct census {
    uint32_t count;
    uint32_t grades; // a bit for each opacity, and above those for each emission
    traits all;      // their OR
} census;

// Working memory for one thread.
typedef struct surveyor {
    index_bytes indices;
    bit_plane shaped;
    uint32_t states[SECTION_CELLS]; // also the buffer that a supplier may fill
    uint16_t shapes[SECTION_CELLS]; // also the cells' values, before any shape is known
    uint8_t codes[256];             // of each palette entry: the low byte of its traits
    index_codes table;
    traits palette[256];
    census entries;
    bool shapes_by_cell;    // in `shapes`, not by palette entry
    const uint8_t *nibbles; // the host's indices, two a byte, in place of `indices`; or NULL
    const void *upcoming;   // the data of the view after this one, to be fetched; or NULL
    registry *registry;
    const index_kernels *kernels;
    arena *scratch;
} surveyor;

// Takes a surveyor from the arena, where its terrains will go too. NULL when memory is refused.
surveyor *surveyor_take(const wick_engine *engine, arena *scratch);

// Sets `*out` to one of the constant terrains, or to a new one in the arena. `view` is checked.
wick_status survey_view(surveyor *work, const wick_view *view, const terrain **out,
                        wick_error *error);

// The same for `count` sections of a chunk, from `first_y` up.
wick_status survey_sections(surveyor *work, const chunk_lease *chunk, int32_t first_y, int count,
                            const terrain **out, wick_error *error);

// The traits of one cell, as far as they matter to light.
wick_status survey_cell(surveyor *work, const chunk_lease *chunk, int32_t section_y, uint32_t cell,
                        traits *out, wick_error *error);

#endif
