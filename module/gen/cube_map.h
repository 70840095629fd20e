// The state of every cube. Flags are bitmaps in bricks of 16x16 cubes, so that a margin of 8 is
// tested in ten words and not in 289 look-ups. Bricks last as long as the map.

#ifndef WICK_GEN_CUBE_MAP_H
#define WICK_GEN_CUBE_MAP_H

#include "base/cpu.h"
#include "base/list.h"
#include "base/map.h"

typedef struct cube_pos {
    int32_t x, y, z;
} cube_pos;

// The cubes from `low` to `high`, both included, or offsets likewise.
typedef struct cube_box {
    cube_pos low, high;
} cube_box;

static inline cube_box box_at(cube_pos at, const cube_box *offsets) {
    return (cube_box){{at.x + offsets->low.x, at.y + offsets->low.y, at.z + offsets->low.z},
                      {at.x + offsets->high.x, at.y + offsets->high.y, at.z + offsets->high.z}};
}

// A cube has each of these flags for each step.
typedef enum step_flag {
    RAN,          // the step has run at least once
    PLANNED,      // a job for the step is queued or running
    SLAB_PLANNED, // likewise for its slab alone
    READY,        // the step's product is available, or it had none
    HELD,         // the product is not empty, and is in the cache
    FAILED,
    STEP_FLAGS
} step_flag;

enum { BRICK_CUBES = 256, BRICK_WORDS = BRICK_CUBES / 64, RECENT_BRICKS = 64 };

typedef struct cube {
    struct proto_cube *protos;
    struct product *products;
    struct gen_request *request;
    struct proto_cube *supplied; // never changed: proto-cubes start as copies of it
} cube;

typedef struct brick {
    cube_pos origin;
    uint32_t refs; // the objects and jobs that need `cubes`
    cube *cubes;   // NULL without references, so a finished area takes only its bits
    list link;
    struct step_failure *failures;
    uint64_t finished[BRICK_WORDS];
    uint64_t flags[][STEP_FLAGS][BRICK_WORDS];
} brick;

typedef struct cube_map {
    const host_services *services;
    size_t brick_bytes;
    map by_origin;
    list bricks; // oldest first
    brick *recent[RECENT_BRICKS];
} cube_map;

// A cube in its brick.
typedef struct cube_ref {
    brick *in;
    uint32_t index;
} cube_ref;

void cube_map_init(cube_map *g, const host_services *services, uint32_t steps);
// Does not free the objects that the cubes point to.
void cube_map_free(cube_map *g);

brick *cube_map_look_up(cube_map *g, cube_pos origin);

static inline brick **cube_map_recent(cube_map *g, cube_pos origin) {
    return &g->recent[(origin.x >> 4 & 3) | (origin.z >> 2 & 12) | (origin.y & 3) << 4];
}

// The brick is NULL if nothing is known of its cubes.
static inline cube_ref cube_map_find(cube_map *g, cube_pos at) {
    const cube_pos origin = {at.x & ~15, at.y, at.z & ~15};
    brick *in = *cube_map_recent(g, origin);
    if (!in || in->origin.x != origin.x || in->origin.y != origin.y || in->origin.z != origin.z)
        in = cube_map_look_up(g, origin);
    return (cube_ref){in, (uint32_t)((at.z & 15) << 4 | (at.x & 15))};
}

// The brick is NULL when memory is refused.
cube_ref cube_map_ensure(cube_map *g, cube_pos at);

// Adds a reference to a cube's record, allocating its brick's records. NULL without memory.
cube *cube_retain(cube_map *g, cube_ref at);
void cube_release(cube_map *g, cube_ref at);

// A copy of a cube's record, or an empty one if it has none.
static inline cube cube_peek(cube_ref at) {
    return at.in && at.in->cubes ? at.in->cubes[at.index] : (cube){0};
}

// The record of a cube that has been retained.
static inline cube *cube_data(cube_ref at) {
    return &at.in->cubes[at.index];
}

static inline cube_pos cube_position(cube_ref at) {
    const cube_pos origin = at.in->origin;
    return (cube_pos){origin.x + (int32_t)(at.index & 15), origin.y,
                      origin.z + (int32_t)(at.index >> 4)};
}

static inline bool cube_has(cube_ref at, uint32_t step, step_flag kind) {
    return at.in->flags[step][kind][at.index / 64] >> at.index % 64 & 1;
}

static inline void put_bit(uint64_t *words, uint32_t index, bool value) {
    words[index / 64] &= ~(UINT64_C(1) << index % 64);
    words[index / 64] |= (uint64_t)value << index % 64;
}

static inline void cube_set(cube_ref at, uint32_t step, step_flag kind, bool value) {
    put_bit(at.in->flags[step][kind], at.index, value);
}

static inline bool cube_finished(cube_ref at) {
    return at.in->finished[at.index / 64] >> at.index % 64 & 1;
}

// Iterates over a box by bitmap words, each of which holds four rows of 16 cubes.
typedef struct word_iter {
    cube_box whole;
    cube_pos first; // the word's first cube
    cube_ref at;    // likewise; its brick may be NULL
    uint64_t mask;
} word_iter;

// The position before the first word: call word_iter_next to reach it.
static inline word_iter word_iter_begin(cube_box whole) {
    return (word_iter){.whole = whole,
                       .first = {(whole.low.x & ~15) - 16, whole.low.y, whole.low.z & ~3}};
}

// The bits from `low` to `high`, each clipped to the `count` groups of `width` bits that there are.
static inline uint64_t clipped_bits(int32_t low, int32_t high, int32_t count, int32_t width) {
    const int32_t first = low > 0 ? low : 0, last = high < count ? high : count - 1;
    return UINT64_MAX << first * width & UINT64_MAX >> (64 - (last + 1) * width);
}

ALWAYS_INLINE bool word_iter_next(cube_map *g, word_iter *s) {
    const cube_pos low = s->whole.low, high = s->whole.high;
    if ((s->first.x += 16) > high.x) {
        s->first.x = low.x & ~15;
        if ((s->first.z += 4) > high.z) {
            s->first.z = low.z & ~3;
            if (++s->first.y > high.y)
                return false;
        }
    }
    s->at = cube_map_find(g, s->first);
    s->mask = clipped_bits(low.x - s->first.x, high.x - s->first.x, 16, 1) * 0x0001000100010001U &
              clipped_bits(low.z - s->first.z, high.z - s->first.z, 4, 16);
    return true;
}

// The word's cubes that are in the box and have a flag.
static inline uint64_t word_flagged(const word_iter *s, uint32_t step, step_flag kind) {
    return s->at.in ? s->at.in->flags[step][kind][s->at.index / 64] & s->mask : 0;
}

// The cube at the lowest set bit of `cubes`.
static inline cube_ref word_cube(const word_iter *s, uint64_t cubes) {
    return (cube_ref){s->at.in, s->at.index + (uint32_t)__builtin_ctzll(cubes)};
}

#endif
