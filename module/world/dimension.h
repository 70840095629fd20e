// The extent and rules of a world.

#ifndef WICK_WORLD_DIMENSION_H
#define WICK_WORLD_DIMENSION_H

#include <stdbool.h>

#include <wick/supplier.h>

enum { MAX_SECTIONS = WICK_MAX_HEIGHT / 16 };

typedef struct dimension {
    int32_t min_section;
    int32_t section_count;
    bool sky;
    bool entered_face;
} dimension;

wick_status dimension_init(dimension *out, int32_t min_y, uint32_t height, uint32_t flags,
                           wick_error *error);

wick_status chunk_position_check(int32_t x, int32_t z, wick_error *error);

#endif
