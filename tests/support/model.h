// The test host's blocks: a rectangle of chunks, as plain arrays of toy blocks.

#ifndef TESTS_SUPPORT_MODEL_H
#define TESTS_SUPPORT_MODEL_H

#include <stdatomic.h>
#include <stddef.h>

#include <wick/light.h>

#include "support/toy_blocks.h"

// The forms in which a supplier lends the model's sections.
typedef enum view_style {
    VIEWS_OF_ANY_FORM,     // chosen by `view_seed` and the section's position
    VIEWS_MOSTLY_PALETTED, // likewise, but most as the game has them, and states as they are stored
    VIEWS_OF_16_BITS,      // the fastest
} view_style;

typedef struct model {
    int32_t first_x, first_z; // in chunks
    int width, depth;
    int32_t min_y;
    int height;
    uint32_t flags; // WICK_WORLD_*

    // Made by model_init: all chunks present, and all air in biome 0.
    bool *present;          // by model_chunk
    uint16_t *cells;        // by model_index, with a section of air below and above the world
    uint8_t *dynamic_light; // likewise: the level of a light that has no block
    uint8_t *payloads;      // likewise: a number for payload_bytes, or 0 for none
    uint32_t *biomes;       // see model_biome

    // For its supplier.
    view_style views;
    uint64_t view_seed;
    bool views_last;      // until the lease ends; model_supplier sets it for half of the seeds
    bool repeats;         // the rectangle tiles the plane, so every chunk exists
    bool must_be_present; // acquiring any other chunk is a fault of the module
    atomic_int *leases;   // by model_chunk
    atomic_int acquires;
} model;

// Takes a model with its extent set.
void model_init(model *world);
// Fails the test if a chunk is still leased.
void model_free(model *world);

// The index of a chunk, or -1 outside the rectangle, and the way back.
int model_chunk(const model *world, int32_t x, int32_t z);
wick_chunk_pos model_chunk_pos(const model *world, int index);

size_t model_cell_count(const model *world);
// These take block coordinates. The first two allow the two sections of air, and the last ignores
// what lies outside the world.
size_t model_index(const model *world, int32_t x, int32_t y, int32_t z);
uint32_t model_get(const model *world, int32_t x, int32_t y, int32_t z);
// A section's biomes are consecutive, in the order of wick_biome_index.
uint32_t *model_biome(const model *world, int32_t x, int32_t y, int32_t z);
void model_set(model *world, int32_t x, int32_t y, int32_t z, uint32_t state);

// Takes section coordinates, and fills `states` in the order of wick_cell_index.
void model_read_section(const model *world, int32_t x, int32_t y, int32_t z, uint16_t *states);

// Ground, caves, roofs, pools and scattered blocks of every kind, or only some of those.
void model_randomise(model *world, prng *rng);

// Writes the bytes that stand for a payload's number, and returns their length.
enum { MAX_PAYLOAD_BYTES = 8 };
uint32_t payload_bytes(uint8_t number, uint8_t bytes[MAX_PAYLOAD_BYTES]);
// Fails the test on bytes that stand for no number.
uint8_t payload_number(const void *bytes, uint32_t length);

#endif
