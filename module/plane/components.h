// The connected components of a grid of tiles, maintained as links between neighbours change.
//
// Every tile holds its component's label, so a look-up is one load. A merge relabels the smaller
// component. Removing a link starts a breadth-first search from each end, in lockstep, until they
// meet or one is exhausted, which has then found the smaller component.

#ifndef WICK_PLANE_COMPONENTS_H
#define WICK_PLANE_COMPONENTS_H

#include "base/services.h"
#include "plane/box.h"

typedef struct components {
    uint32_t width, tiles, count;
    uint32_t *label_of; // by tile; below `tiles`
    uint32_t *sizes;    // by label; for an unused label, the next in the free list
    uint32_t first_free;
    uint32_t *scratch; // room for `tiles` numbers, free for any use between calls
    uint8_t *links;    // by tile: `1 << side` for each neighbour that it is linked to
} components;

// The caller then fills `links`, alike from both ends, and calls components_label.
bool components_init(components *p, const host_services *services, uint32_t width, uint32_t height);
void components_label(components *p);
// A zeroed struct may be freed.
void components_free(components *p, const host_services *services);

static inline uint32_t tile_beyond(const components *p, uint32_t tile, unsigned side) {
    return tile + side_dx(side) + side_dy(side) * p->width;
}

static inline bool components_linked(const components *p, uint32_t tile, unsigned side) {
    return p->links[tile] >> side & 1;
}

// Says whether that merged two components or split one.
bool components_set_link(components *p, uint32_t tile, unsigned side, bool linked);

#endif
