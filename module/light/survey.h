// Turns a view of a section's blocks into its terrain.

#ifndef WICK_LIGHT_SURVEY_H
#define WICK_LIGHT_SURVEY_H

#include "light/kernel/terrain.h"
#include "section/indices.h"
#include "world/registry.h"
#include "world/supplier.h"

// Working memory for one thread.
typedef struct surveyor {
    index_bytes indices;
    plane shaped;
    uint32_t states[SECTION_CELLS]; // also the buffer that a supplier may fill
    uint16_t shapes[SECTION_CELLS];
    traits palette[256];
    index_set set;
    registry *registry;
    const index_kernels *kernels;
    arena *scratch;
} surveyor;

// Takes a surveyor from the arena, where its terrains will go too. NULL when memory is refused.
surveyor *surveyor_take(const wick_engine *engine, arena *scratch);

// Sets `*out` to one of the constant terrains, or to a new one in the arena. `view` is checked.
wick_status survey_view(surveyor *work, const wick_view *view, const terrain **out,
                        wick_error *error);

wick_status survey_section(surveyor *work, const loan *chunk, int32_t section_y,
                           const terrain **out, wick_error *error);

#endif
