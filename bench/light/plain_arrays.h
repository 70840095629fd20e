// A terrain as a host without palettes keeps it: an array of states for each mixed section.

#ifndef BENCH_LIGHT_PLAIN_ARRAYS_H
#define BENCH_LIGHT_PLAIN_ARRAYS_H

#include "terrain/terrain.h"

typedef struct plain_arrays {
    const terrain *land;
    uint32_t bits;
    size_t count;
    void **sections;        // as the terrain's, and NULL where it has one state
    wick_supplier supplier; // points to this struct, which must not move
} plain_arrays;

// `bits` is 16 or 32.
void plain_arrays_init(plain_arrays *arrays, const terrain *land, uint32_t bits);
void plain_arrays_free(plain_arrays *arrays);

#endif
