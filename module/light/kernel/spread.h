// Lights a rectangle of chunks from their terrain alone.

#ifndef WICK_LIGHT_KERNEL_SPREAD_H
#define WICK_LIGHT_KERNEL_SPREAD_H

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
} area;

enum { OWN_FRONTIER = FACES };

// A section of an area, in one cache line. Only `light` and `open_sky` outlast the spread.
typedef struct site {
    _Alignas(64) glow *light[2]; // by kind; NULL if no cell is lit, or under open sky
    const plane *open;
    uint32_t from[FACES + 1]; // the frontiers that its next step takes in: by face, then its own
    layer_mask hungry;        // layers with cells that a step may still light
    layer_mask woken;         // layers that the next step must visit
    uint8_t linked;           // the sides that have a neighbour
    uint8_t state;
    bool open_sky; // every cell is a source of sky light
} site;

typedef struct lit_area {
    site *sites; // by column, then section
    int height;  // sections from here up are open air, and have no site
    bool sky;
} lit_area;

// A section's light, which may happen to be uniform; or NULL, with the level of all its cells.
static inline const glow *lit_section(const lit_area *lit, int column, int section, uint32_t kind,
                                      uint32_t *level) {
    const site *at = section < lit->height ? &lit->sites[column * lit->height + section] : NULL;
    *level = kind == WICK_SKY_LIGHT && (at ? at->open_sky : lit->sky) ? 15 : 0;
    return at ? at->light[kind] : NULL;
}

// All memory comes from the arena, the result's too. False when it is refused.
typedef bool spread_kernel(const area *blocks, arena *scratch, lit_area *out);
spread_kernel spread_baseline, spread_avx2;

#endif
