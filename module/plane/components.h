// The connected parts of a grid of tiles, kept up as links between neighbours come and go.
//
// It is a union-find in which every tile holds its part's number, so finding is one load and a part
// can also be split. A union renumbers the smaller part. A cut searches from both ends at the same
// pace until the searches meet, or one has run out and so is the smaller part.

#ifndef WICK_PLANE_PARTITION_H
#define WICK_PLANE_PARTITION_H

#include "base/services.h"
#include "plane/box.h"

typedef struct partition {
    uint32_t width, tiles, parts;
    uint32_t *part_of; // by tile; below `tiles`
    uint32_t *sizes;   // by part; for a number that is not in use, the next such
    uint32_t first_free;
    uint32_t *scratch; // room for `tiles` numbers, free for any use between calls
    uint8_t *links;    // by tile: `1 << side` for each neighbour that it is linked to
} partition;

// The caller then fills `links`, alike from both ends, and calls partition_number.
bool partition_init(partition *p, const host_services *services, uint32_t width, uint32_t height);
void partition_number(partition *p);
// All zeros is ignored.
void partition_free(partition *p, const host_services *services);

static inline uint32_t tile_beyond(const partition *p, uint32_t tile, unsigned side) {
    return tile + side_dx(side) + side_dy(side) * p->width;
}

static inline bool partition_linked(const partition *p, uint32_t tile, unsigned side) {
    return p->links[tile] >> side & 1;
}

// Says whether that joined two parts or split one.
bool partition_set_link(partition *p, uint32_t tile, unsigned side, bool linked);

#endif
