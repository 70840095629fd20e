// The plain model of a buffer or a world: arrays over a cube of 3x3x3 sections.

#ifndef TESTS_EDIT_SHEET_H
#define TESTS_EDIT_SHEET_H

#include <wick/edit.h>

#include "support/check.h"
#include "support/dice.h"

enum { LOW = -16, SIDE = 48, HIGH = LOW + SIDE - 1, CELLS = SIDE * SIDE * SIDE, CHUNKS = 9 };

#define UNSET UINT32_MAX
#define EVERYWHERE ((wick_box){LOW, LOW, LOW, HIGH, HIGH, HIGH})

// A biome is at its cube's lowest cell. A payload is a number, or 0 for none.
typedef struct sheet {
    uint32_t states[CELLS], biomes[CELLS];
    uint8_t payloads[CELLS];
    uint32_t first_set[CELLS], clock; // when each cell came to be set
} sheet;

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

// The bytes that stand for a payload's number, and their length.
enum { LONGEST_PAYLOAD = 8 };
uint32_t payload_bytes(uint8_t number, uint8_t bytes[LONGEST_PAYLOAD]);
// Fails the test on bytes that stand for no number.
uint8_t payload_number(const void *bytes, uint32_t length);

// With nothing set. The caller frees it.
sheet *sheet_make(void);
void sheet_set(sheet *plain, size_t cell, uint32_t state, uint8_t payload);

// Often on the borders of sections, and of any size.
wick_box random_box(dice *d);

// Each does to the model what the call of that name does to a buffer. `world` may be NULL.
void sheet_fill(sheet *plain, wick_box box, uint32_t state);
void sheet_fill_biome(sheet *plain, wick_box box, uint32_t biome);
void sheet_unset(sheet *plain, wick_box box);
void sheet_replace(sheet *plain, const sheet *world, wick_box box, uint32_t from, uint32_t to);
// Only the source's cells in the box count, and those must stay within the model.
void sheet_paste(sheet *plain, const sheet *source, wick_box box, const int32_t by[3],
                 uint32_t flags);

// Fails the test unless the blocks, biomes and payloads are the same.
void assert_same_sheets(const sheet *found, const sheet *expected);

#endif
