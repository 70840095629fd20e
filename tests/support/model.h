// A rectangle of chunks as one plain array of toy blocks, and a supplier that lends it.

#ifndef TESTS_SUPPORT_MODEL_H
#define TESTS_SUPPORT_MODEL_H

#include <stdatomic.h>
#include <stddef.h>

#include <wick/supplier.h>

#include "support/toy_blocks.h"

typedef struct model {
    int32_t first_x, first_z; // in chunks
    int width, depth;
    int32_t min_y;
    int height;
    uint32_t flags; // WICK_WORLD_*

    // Made by model_init: all chunks present, and all air.
    bool *present;   // by model_chunk
    uint16_t *cells; // by model_index, with a section of air below and above the world
    uint8_t *extra;  // likewise: the emission of lights without a block

    // The supplier lends each section in a form that depends on this and on its position.
    uint64_t view_seed;
    bool views_last; // until the loan ends; model_supplier sets it for half of the seeds
    atomic_int loans, acquires;
} model;

// Takes a model with its extent set.
void model_init(model *world);
void model_free(model *world);

size_t model_cell_count(const model *world);
// Takes block coordinates, and allows the two sections of air.
bool model_contains(const model *world, int32_t x, int32_t y, int32_t z);
size_t model_index(const model *world, int32_t x, int32_t y, int32_t z);
// The index of a chunk, or -1 outside the rectangle.
int model_chunk(const model *world, int32_t x, int32_t z);

// Ignores what lies outside the world.
void model_set(model *world, int32_t x, int32_t y, int32_t z, uint32_t state);
// Ground, caves, roofs, pools and scattered blocks of every kind, or only some of those.
void model_randomise(model *world, dice *d);

// A chunk that it lends starts with its wick_chunk_pos.
wick_supplier model_supplier(model *world);

#endif
