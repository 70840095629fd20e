// What light needs to know of a block, in 16 bits, and the table that asks the registry for it.

#ifndef BENCH_QUEUE_TRAITS_H
#define BENCH_QUEUE_TRAITS_H

#include <stdbool.h>

#include <wick/registry.h>
#include <wick/supplier.h>

#include "minecraft/base/error.h"

// Opacity, emission, and the number of a shape, of which 0 covers nothing.
#define TRAIT_OPACITY 0x000FU
#define TRAIT_EMISSION 0x00F0U
#define TRAIT_SHAPE 0xFF00U
#define TRAIT_SHAPES 256U

static inline int trait_opacity(unsigned trait) {
    return (int)(trait & TRAIT_OPACITY);
}

static inline int trait_emission(unsigned trait) {
    return (int)((trait & TRAIT_EMISSION) >> 4);
}

static inline unsigned trait_shape(unsigned trait) {
    return trait >> 8;
}

// The levels that a step into the block takes.
static inline int trait_cost(unsigned trait) {
    return trait_opacity(trait) + (trait_opacity(trait) == 0);
}

typedef struct trait_table {
    const wick_registry *registry;
    bool entered_face_only;
    uint16_t *of_state;
    uint32_t state_count;
    uint16_t *of_entry; // for the palette being read
    uint32_t shape_count;
    uint64_t faces[TRAIT_SHAPES][6][4];
} trait_table;

// `table` must be zeroed.
void traits_init(trait_table *table, const wick_registry *registry, uint32_t flags);
void traits_free(trait_table *table);

bool traits_of_state(trait_table *table, uint32_t state, uint16_t *trait, mc_error *why);

typedef struct trait_summary {
    bool uniform; // only the first cell was written, and stands for all
    bool emits;   // false only if no cell does
} trait_summary;

// Fills `cells` with the trait of each cell of a view.
bool traits_of_view(trait_table *table, const wick_view *view, uint16_t *cells,
                    trait_summary *summary, mc_error *why);

// Whether shapes stop a step that leaves the block `from` through its face `face`.
static inline bool traits_occlude(const trait_table *table, unsigned from, unsigned to,
                                  unsigned face) {
    if (((from | to) & TRAIT_SHAPE) == 0)
        return false;
    const uint64_t *left = table->faces[table->entered_face_only ? 0 : trait_shape(from)][face];
    const uint64_t *entered = table->faces[trait_shape(to)][face ^ 1];
    uint64_t covered = UINT64_MAX;
    for (int i = 0; i < 4; i++)
        covered &= left[i] | entered[i];
    return covered == UINT64_MAX;
}

#endif
