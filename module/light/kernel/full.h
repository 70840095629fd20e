// Full propagation: lights chunks from darkness, given their block masks. Chunks beside them that
// have light already pass it in, and may take theirs: light only ever rises.

#ifndef WICK_LIGHT_KERNEL_FULL_H
#define WICK_LIGHT_KERNEL_FULL_H

#include <wick/registry.h>

#include "base/arena.h"
#include "light/kernel/block_masks.h"
#include "light/kernel/light_planes.h"

// A chunk that is lit already. Its own sources are not propagated again.
typedef struct lit_column {
    // By section, then kind, and never written to. Levels 0 and 15 throughout are all_dark and
    // all_bright, and sections that follow each other with equal light have the same planes.
    const light_planes *const *light;
    bool rises; // it may lack some of the area's light
} lit_column;

typedef struct area_input {
    int width, depth;  // in chunks; nothing lies outside
    int section_count; // in each column; the sky starts above the last
    // By z * width + x, each chunk's sections from the bottom up, or NULL for a missing chunk.
    const block_masks *const *const *columns;
    const lit_column *lit; // or NULL; likewise, with no `light` for a chunk that starts dark
    const dynamic_source *dynamic;
    size_t dynamic_count;
    const shape_table *shapes;
    bool entered_face;
    bool kinds[2]; // which kinds of light to compute
    // Optional. Is given each row of chunks as soon as its light is final, after which that light
    // is gone: its memory is reused while still in the CPU's cache. False ends the propagation.
    bool (*take_row)(void *context, int z);
    // Optional, without take_row. Gives the memory for each section's light, or NULL, so that the
    // caller can keep that light with no copy. It is asked for a few more than are used.
    light_planes *(*new_planes)(void *context);
    void *context;
} area_input;

// A section of the area. Only `light` means anything once the propagation is done.
typedef struct area_section {
    const light_planes *light[2]; // by kind: its own, all_dark, all_bright, or what it came with
    const bit_plane *passable;
    layer_mask lightable; // layers with cells that a step may still light
    layer_mask active[2]; // layers that a step must visit, by the parity of its level
    uint8_t state;
    uint8_t sky_layers; // how many layers, from the top, have a source of sky light
#if UINTPTR_MAX == UINT32_MAX
    uint32_t padding[3]; // for what its three pointers lack
#endif
} area_section;

_Static_assert(sizeof(area_section) == 32, "a section is written as one vector");

// The result: sections by row, column and height. Solid padding lies between the columns and around
// the area, so that every real section has six neighbours.
typedef struct area_light {
    area_section *sections;
    ptrdiff_t offsets[FACES]; // from a section to its neighbour, by face
    int width;
    // Tiers in a column. A tier is one section, or a run of empty ones that have the same light.
    int height;
    int top;                 // sections from here up are open air, and have no tier
    const uint16_t *tier_of; // by section
    bool sky;
} area_light;

// The lowest tier of a column, which is numbered as in area_input.columns.
static inline area_section *area_column(const area_light *lit, int column) {
    return lit->sections + (column / lit->width + 1) * lit->offsets[WICK_FACE_SOUTH] +
           column % lit->width * lit->offsets[WICK_FACE_EAST];
}

// A section's light, which may happen to be uniform; or NULL, with the level of all its cells.
static inline const light_planes *area_section_light(const area_light *lit,
                                                     const area_section *column, int section,
                                                     uint32_t kind, uint32_t *level) {
    const light_planes *light = section < lit->top ? column[lit->tier_of[section]].light[kind]
                                : kind == WICK_SKY_LIGHT && lit->sky ? &all_bright
                                                                     : &all_dark;
    *level = light == &all_bright ? 15 : 0;
    return light == &all_bright || light == &all_dark ? NULL : light;
}

// All other memory comes from the arena, the result's too. False without memory, or if take_row
// failed.
typedef bool full_kernel(const area_input *area, arena *scratch, area_light *out);
full_kernel PER_CPU(propagate_full);

#endif
