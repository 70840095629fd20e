// A stable sort by integer keys.

#ifndef WICK_LAYERS_SORT_H
#define WICK_LAYERS_SORT_H

#include <stddef.h>
#include <stdint.h>

typedef struct keyed {
    uint64_t key;
    union {
        size_t index;
        const void *object;
    };
} keyed;

// `spare` has room for `count` more. Returns whichever of the two arrays holds the result.
keyed *sort_keyed(keyed *items, keyed *spare, size_t count);

#endif
