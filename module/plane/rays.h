// The tables that all planes of an engine share.
//
// Within an octant a ray goes one cell deeper at each step, and either straight or one cell across.
// Which cells it takes depends on its slope alone: at depth d it is round(slope * d) across. So the
// rays that take any one step are a range of slopes, and a table of those ranges holds every ray.
//
// The steps from one depth to the next are numbered in the order of their slopes: 2j goes straight
// from the cell j across, and 2j + 1 goes diagonally from it.

#ifndef WICK_PLANE_RAYS_H
#define WICK_PLANE_RAYS_H

#include <wick/plane.h>

#include "base/services.h"

// A slope is floor(SLOPE_ONE * across / depth). A ray's slope and a range's end either are equal or
// differ by 1 / (2 * depth * depth) or more, so these bits lose nothing.
enum { SLOPE_BITS = 20, SLOPE_ONE = 1 << SLOPE_BITS, RADII = WICK_MAX_PLANE_RADIUS + 1 };
_Static_assert(2 * RADII * RADII < SLOPE_ONE && SLOPE_ONE < INT32_MAX / (2 * RADII), "");

typedef struct ray_table {
    uint32_t min_slopes[RADII * RADII];
    uint8_t disc_widths[RADII][RADII]; // by radius and depth: the furthest across that is within it
} ray_table;

void ray_table_fill(ray_table *table);

// The least slope of the rays that take `step` from `depth`.
static inline uint32_t ray_min_slope(const ray_table *table, unsigned depth, unsigned step) {
    return table->min_slopes[depth * (depth + 1) + step];
}

// The step that a ray takes from `depth`.
static inline unsigned ray_step(uint32_t slope, unsigned depth) {
    const uint32_t across = slope * depth + SLOPE_ONE / 2 - 1;
    return (across >> SLOPE_BITS) + ((across + slope) >> SLOPE_BITS);
}

// The first cell at `depth` whose own ray has at least `slope`.
static inline unsigned ray_first_cell(uint32_t slope, unsigned depth) {
    return (slope * depth + SLOPE_ONE - 1) >> SLOPE_BITS;
}

// A light's alphas: radius + 1 rows of 2 * radius + 1, from its own row outwards.
static inline size_t falloff_bytes(unsigned radius) {
    return (size_t)(radius + 1) * (2 * radius + 1);
}

void falloff_fill(uint8_t *alphas, unsigned radius);

#endif
