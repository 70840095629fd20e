// The row predictor, a filter before compression as in PNG. It predicts each byte of a section's
// array from earlier rows, and stores a mask bit for each and the literal bytes that it got wrong,
// about a fifth of them. docs/pack-format.md gives the rule.

#ifndef WICK_STORE_PREDICTOR_H
#define WICK_STORE_PREDICTOR_H

#include "base/bytes.h"
#include "base/cpu.h"

// `reconstruct` may read this far past the end of either reader.
enum { PREDICTOR_SLACK = 8 };

// Each has 16 layers of 16 rows of 16 cells.
typedef enum array_kind { NIBBLE_ARRAY, BYTE_ARRAY, LIGHT_ARRAY } array_kind;

static inline size_t array_bytes(array_kind kind) {
    return kind == BYTE_ARRAY ? 4096 : 2048;
}

typedef uint64_t hash_function(const void *bytes, size_t count);
hash_function PER_CPU(hash_bytes);

typedef struct store_kernels {
    void (*predict)(const uint8_t *array, array_kind kind, writer *masks, writer *literals);
    // False if either reader runs out.
    bool (*reconstruct)(uint8_t *array, array_kind kind, reader *masks, reader *literals);
    hash_function *hash;
} store_kernels;

#endif
