// Keeps only the bytes of a section's array that its earlier rows do not foretell, which leaves the
// compressor about a fifth of them. docs/pack-format.md gives the rule.

#ifndef WICK_STORE_SIEVE_H
#define WICK_STORE_SIEVE_H

#include "base/bytes.h"
#include "store/hash.h"

// Mending may read so far past the end of either reader.
enum { SIEVE_SLACK = 8 };

// Each has 16 layers of 16 rows of 16 cells.
typedef enum array_kind { NIBBLE_ARRAY, BYTE_ARRAY, LIGHT_ARRAY } array_kind;

static inline size_t array_bytes(array_kind kind) {
    return kind == BYTE_ARRAY ? 4096 : 2048;
}

typedef struct store_kernels {
    void (*sift)(const uint8_t *array, array_kind kind, writer *masks, writer *kept);
    // False if either reader runs out.
    bool (*mend)(uint8_t *array, array_kind kind, reader *masks, reader *kept);
    hash_function *hash;
} store_kernels;

#endif
