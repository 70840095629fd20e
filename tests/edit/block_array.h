// The reference model of a buffer or a world: plain arrays over a cube of 3x3x3 sections.

#ifndef TESTS_EDIT_BLOCK_ARRAY_H
#define TESTS_EDIT_BLOCK_ARRAY_H

#include "support/host.h"

enum { LOW = -16, SIDE = 48, HIGH = LOW + SIDE - 1, CELLS = SIDE * SIDE * SIDE, CHUNKS = 9 };

#define UNSET UINT32_MAX
#define EVERYWHERE ((wick_box){LOW, LOW, LOW, HIGH, HIGH, HIGH})

// A biome is at its cube's lowest cell. A payload is a number for payload_bytes, or 0 for none.
typedef struct block_array {
    uint32_t states[CELLS], biomes[CELLS];
    uint8_t payloads[CELLS];
    uint32_t first_set[CELLS], clock; // when each cell came to be set
} block_array;

static inline size_t cell_at(int32_t x, int32_t y, int32_t z) {
    return ((size_t)(y - LOW) * SIDE + (size_t)(z - LOW)) * SIDE + (size_t)(x - LOW);
}

static inline size_t cube_at(int32_t x, int32_t y, int32_t z) {
    return cell_at(x & ~3, y & ~3, z & ~3);
}

static inline int chunk_number(int32_t x, int32_t z) {
    return (z + 1) * 3 + x + 1;
}

static inline wick_box chunk_box(int32_t x, int32_t z) {
    return (wick_box){x * 16, LOW, z * 16, x * 16 + 15, HIGH, z * 16 + 15};
}

// clang-format off
#define EACH_CELL(box)                                                                             \
    for (int32_t y = (box).min_y; y <= (box).max_y; y++)                                           \
        for (int32_t z = (box).min_z; z <= (box).max_z; z++)                                       \
            for (int32_t x = (box).min_x; x <= (box).max_x; x++)
// clang-format on

// With nothing set. The caller frees it.
block_array *array_new(void);
void array_set(block_array *array, size_t cell, uint32_t state, uint8_t payload);

// Often on the borders of sections, and of any size.
wick_box random_box(prng *rng);

// Each does to the model what the call of that name does to a buffer. `world` may be NULL.
void array_fill(block_array *array, wick_box box, uint32_t state);
void array_fill_biome(block_array *array, wick_box box, uint32_t biome);
void array_unset(block_array *array, wick_box box);
void array_replace(block_array *array, const block_array *world, wick_box box, uint32_t from,
                   uint32_t to);
// Only the source's cells in the box count, and those must stay within the model.
void array_paste(block_array *array, const block_array *source, wick_box box, const int32_t by[3],
                 uint32_t flags);

// Fails the test unless the blocks, biomes and payloads are the same.
void assert_same_arrays(const block_array *found, const block_array *expected);

#endif
