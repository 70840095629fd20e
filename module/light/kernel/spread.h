// Lights a rectangle of chunks from their terrain alone.

#ifndef WICK_LIGHT_KERNEL_SPREAD_H
#define WICK_LIGHT_KERNEL_SPREAD_H

#include <wick/registry.h>

#include "base/arena.h"
#include "light/kernel/glow.h"
#include "light/kernel/seals.h"

typedef struct area {
    int width, depth;  // in chunks; nothing lies outside
    int section_count; // in each column; the sky starts above the last
    // By z * width + x, each chunk's sections from the bottom up, or NULL for a missing chunk.
    const terrain *const *const *columns;
    const spark *sparks;
    size_t spark_count;
    const shape_table *shapes;
    bool entered_face;
    bool kinds[2]; // which kinds of light to compute
    // Optional. Takes each row of chunks as soon as its light is final, after which that light is
    // gone: its memory is used again while it is still in the cache. False ends the spread.
    bool (*take_row)(void *context, int z);
    void *context;
} area;

// A section of an area. Only `light` means anything once the spread is done.
typedef struct site {
    const glow *light[2]; // by kind: its own, dark_glow or bright_glow
    const bit_plane *open;
    layer_mask hungry;   // layers with cells that a step may still light
    layer_mask woken[2]; // layers that a step must visit, by the parity of its level
    uint8_t state;
    uint8_t sunlit; // how many layers, from the top, have a source of sky light
} site;

_Static_assert(sizeof(site) == 32, "a site is written as one vector");

// The sites, by row, column and section. Solid ones lie between the columns and around the area, so
// that every real site has six neighbours.
typedef struct lit_area {
    site *sites;
    ptrdiff_t toward[FACES]; // from a site to its neighbour
    int width;
    int height;              // sites in a column
    int top;                 // sections from here up are open air, and have no site
    const uint16_t *site_of; // each section below those; several may share one
    bool sky;
} lit_area;

// The lowest site of a column, which is numbered as in the area.
static inline site *lit_column(const lit_area *lit, int column) {
    return lit->sites + (column / lit->width + 1) * lit->toward[WICK_FACE_SOUTH] +
           column % lit->width * lit->toward[WICK_FACE_EAST];
}

// A section's light, which may happen to be uniform; or NULL, with the level of all its cells.
static inline const glow *lit_section(const lit_area *lit, const site *column, int section,
                                      uint32_t kind, uint32_t *level) {
    const glow *light = section < lit->top ? column[lit->site_of[section]].light[kind]
                        : kind == WICK_SKY_LIGHT && lit->sky ? &bright_glow
                                                             : &dark_glow;
    *level = light == &bright_glow ? 15 : 0;
    return light == &bright_glow || light == &dark_glow ? NULL : light;
}

// All memory comes from the arena, the result's too. False when it is refused, or by take_row.
typedef bool spread_kernel(const area *blocks, arena *scratch, lit_area *out);
spread_kernel PER_CPU(spread);

#endif
