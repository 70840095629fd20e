// What is known of each cube, as bits in bricks of 16x16 cubes. A margin of 8 is then tested in ten
// words, not in 289 look-ups. Bricks last as long as the grid.

#ifndef WICK_GEN_GRID_H
#define WICK_GEN_GRID_H

#include "base/cpu.h"
#include "base/list.h"
#include "base/map.h"

typedef struct spot {
    int32_t x, y, z;
} spot;

// The cubes from `low` to `high`, both included, or offsets likewise.
typedef struct region {
    spot low, high;
} region;

static inline region region_around(spot at, const region *offsets) {
    return (region){{at.x + offsets->low.x, at.y + offsets->low.y, at.z + offsets->low.z},
                    {at.x + offsets->high.x, at.y + offsets->high.y, at.z + offsets->high.z}};
}

// A cube has each of these for each step.
typedef enum mark {
    RAN,          // at some time
    PLANNED,      // a job for the step is queued or running
    SLAB_PLANNED, // likewise for its slab alone
    READY,        // what the step froze is at hand, if only because that was nothing
    HELD,         // it is a product
    FAILED,
    MARKS
} mark;

enum { BRICK_CUBES = 256, BRICK_WORDS = BRICK_CUBES / 64, RECENT_BRICKS = 64 };

typedef struct cube {
    struct draft *drafts;
    struct product *products;
    struct request *request;
    struct draft *supplied; // never changed: drafts start as copies of it
} cube;

typedef struct brick {
    spot origin;
    uint32_t tenants; // the things that `cubes` points to
    cube *cubes;      // NULL without tenants, so a finished area takes only its bits
    list link;
    uint64_t finished[BRICK_WORDS];
    uint64_t marks[][MARKS][BRICK_WORDS];
} brick;

typedef struct grid {
    const host_services *services;
    size_t brick_bytes;
    map by_origin;
    list bricks; // oldest first
    brick *recent[RECENT_BRICKS];
} grid;

// A cube in its brick.
typedef struct place {
    brick *in;
    uint32_t index;
} place;

void grid_init(grid *g, const host_services *services, uint32_t steps);
// The tenants are the caller's.
void grid_free(grid *g);

brick *grid_look_up(grid *g, spot origin);

static inline brick **grid_recent(grid *g, spot origin) {
    return &g->recent[(origin.x >> 4 & 3) | (origin.z >> 2 & 12) | (origin.y & 3) << 4];
}

// The brick is NULL if nothing is known of its cubes.
static inline place grid_find(grid *g, spot at) {
    const spot origin = {at.x & ~15, at.y, at.z & ~15};
    brick *in = *grid_recent(g, origin);
    if (!in || in->origin.x != origin.x || in->origin.y != origin.y || in->origin.z != origin.z)
        in = grid_look_up(g, origin);
    return (place){in, (uint32_t)((at.z & 15) << 4 | (at.x & 15))};
}

// The brick is NULL when memory is refused.
place grid_make(grid *g, spot at);

// Counts one more tenant of a cube. NULL when memory is refused.
cube *grid_occupy(grid *g, place at);
void grid_vacate(grid *g, place at);

// A cube's record, which is empty if it has no tenants.
static inline cube place_peek(place at) {
    return at.in && at.in->cubes ? at.in->cubes[at.index] : (cube){0};
}

// The record of a cube that has a tenant.
static inline cube *place_cube(place at) {
    return &at.in->cubes[at.index];
}

static inline spot place_spot(place at) {
    const spot origin = at.in->origin;
    return (spot){origin.x + (int32_t)(at.index & 15), origin.y,
                  origin.z + (int32_t)(at.index >> 4)};
}

static inline bool place_has(place at, uint32_t step, mark kind) {
    return at.in->marks[step][kind][at.index / 64] >> at.index % 64 & 1;
}

static inline void put_bit(uint64_t *words, uint32_t index, bool value) {
    words[index / 64] &= ~(UINT64_C(1) << index % 64);
    words[index / 64] |= (uint64_t)value << index % 64;
}

static inline void place_put(place at, uint32_t step, mark kind, bool value) {
    put_bit(at.in->marks[step][kind], at.index, value);
}

static inline bool place_finished(place at) {
    return at.in->finished[at.index / 64] >> at.index % 64 & 1;
}

// The part of a region that lies in one word of a brick: up to four rows of 16 cubes.
typedef struct span {
    region whole;
    spot first; // the word's first cube
    place at;   // likewise; its brick may be NULL
    uint64_t mask;
} span;

// Starts a walk, in which span_next gives each span of the region in turn.
static inline span span_before(region whole) {
    return (span){.whole = whole,
                  .first = {(whole.low.x & ~15) - 16, whole.low.y, whole.low.z & ~3}};
}

// The bits from `low` to `high`, each clipped to the `count` groups of `width` bits that there are.
static inline uint64_t clipped_bits(int32_t low, int32_t high, int32_t count, int32_t width) {
    const int32_t first = low > 0 ? low : 0, last = high < count ? high : count - 1;
    return UINT64_MAX << first * width & UINT64_MAX >> (64 - (last + 1) * width);
}

ALWAYS_INLINE bool span_next(grid *g, span *s) {
    const spot low = s->whole.low, high = s->whole.high;
    if ((s->first.x += 16) > high.x) {
        s->first.x = low.x & ~15;
        if ((s->first.z += 4) > high.z) {
            s->first.z = low.z & ~3;
            if (++s->first.y > high.y)
                return false;
        }
    }
    s->at = grid_find(g, s->first);
    s->mask = clipped_bits(low.x - s->first.x, high.x - s->first.x, 16, 1) * 0x0001000100010001U &
              clipped_bits(low.z - s->first.z, high.z - s->first.z, 4, 16);
    return true;
}

// The span's cubes that have a mark.
static inline uint64_t span_marked(const span *s, uint32_t step, mark kind) {
    return s->at.in ? s->at.in->marks[step][kind][s->at.index / 64] & s->mask : 0;
}

// The place of the lowest of some of the span's cubes.
static inline place span_place(const span *s, uint64_t cubes) {
    return (place){s->at.in, s->at.index + (uint32_t)__builtin_ctzll(cubes)};
}

#endif
