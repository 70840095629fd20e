// The queue engine's own state: a box of sections, their light, and the lists of cells to visit.
//
// The box has a wall of opaque sections on all sides, and missing chunks are wall too, so that a
// search needs no bounds checks. A place is a section's index times 4,096 plus a cell's.

#ifndef BENCH_QUEUE_GRID_H
#define BENCH_QUEUE_GRID_H

#include "queue/queue.h"
#include "queue/traits.h"

#define CELL_BITS 12U
#define CELL_MASK (WICK_SECTION_CELLS - 1)
#define MAX_LEVEL 15

typedef struct queue_section {
    uint16_t *traits;    // read at cell & trait_mask
    uint8_t *levels[2];  // by kind, a byte a cell; a uniform section borrows the world's
    uint16_t trait_mask; // 0 where all cells are alike, and `traits` points to the next field
    uint16_t only_trait;
    bool writable[2]; // else the levels are borrowed, or are those from before this batch
    bool emits;
} queue_section;

// The sections of one chunk, or of one piece of wall.
typedef struct queue_stack {
    bool present;
    // By z and x: the lowest cell that the sky falls into, counted from the bottom of the box.
    uint16_t sky_floor[256];
} queue_stack;

typedef struct place_list {
    uint32_t *places;
    size_t count, capacity;
} place_list;

// Arrays of one size. Those that are given back are handed out again.
typedef struct array_pool {
    size_t bytes;
    void **all, **spare;
    size_t count, spare_count;
} array_pool;

// A section that was written since the light last settled, and its levels before that.
typedef struct written_section {
    uint32_t section, kind;
    uint8_t *before;
} written_section;

struct queue_world {
    queue_area area;
    uint32_t margin;       // sections of air below the blocks, and as many above
    uint32_t stack_height; // in sections, with the margins and the walls
    uint32_t stack_count, section_count;
    int32_t section_step[6]; // to the section beyond each WICK_FACE_*
    queue_section *sections; // by z, x, y
    queue_stack *stacks;     // by z, x

    // By kind and level. Taking the brightest first means that a cell spreads only once.
    place_list to_spread[2][MAX_LEVEL + 1];
    place_list to_retract[2][MAX_LEVEL + 1];

    written_section *written;
    size_t written_count;
    queue_change *changes;
    array_pool trait_arrays, level_arrays;
    uint32_t view_buffer[WICK_SECTION_CELLS];
    uint8_t *packed; // one chunk's light, while it is delivered
    uint8_t dark[WICK_SECTION_CELLS], bright[WICK_SECTION_CELLS];
    trait_table traits;
};

void *pool_take(array_pool *pool);
void pool_give_back(array_pool *pool, void *array);

// Makes every section dark wall, and takes back all arrays.
void grid_clear(queue_world *world);
void grid_make_uniform(queue_section *section, uint16_t trait);
// Gives a section a copy of its levels, and lists it as written.
void grid_make_writable(queue_world *world, uint32_t section, uint32_t kind);
// Takes the present levels as those that the next batch starts from.
void grid_settle(queue_world *world);
// Returns the level of all cells, or WICK_LEVEL_MIXED; only then is `array` written.
uint32_t grid_pack(const queue_world *world, const uint8_t *levels, uint8_t *array);

static inline uint32_t grid_stack_at(const queue_world *world, int32_t x, int32_t z) {
    return (uint32_t)(z - world->area.z + 1) * (world->area.width + 2) +
           (uint32_t)(x - world->area.x + 1);
}

// The section y of the wall at the bottom of the box.
static inline int32_t grid_bottom(const queue_world *world) {
    return world->area.min_y / 16 - (int32_t)world->margin - 1;
}

// `column` is 16 z + x within the chunk, and `y` counts from the bottom of the box.
static inline uint32_t grid_place(const queue_world *world, uint32_t stack, uint32_t column,
                                  uint32_t y) {
    return (stack * world->stack_height << CELL_BITS) + (y << 8) + column;
}

static inline unsigned grid_trait(const queue_world *world, uint32_t place) {
    const queue_section *section = &world->sections[place >> CELL_BITS];
    return section->traits[place & section->trait_mask];
}

static inline int grid_level(const queue_world *world, uint32_t kind, uint32_t place) {
    return world->sections[place >> CELL_BITS].levels[kind][place & CELL_MASK];
}

static inline void grid_set_level(queue_world *world, uint32_t kind, uint32_t place, int level) {
    queue_section *section = &world->sections[place >> CELL_BITS];
    if (__builtin_expect(!section->writable[kind], 0))
        grid_make_writable(world, place >> CELL_BITS, kind);
    section->levels[kind][place & CELL_MASK] = (uint8_t)level;
}

// The place beyond a face of a cell.
static inline uint32_t grid_step(const queue_world *world, uint32_t place, unsigned face) {
    const unsigned shift = face <= WICK_FACE_UP ? 8 : face <= WICK_FACE_SOUTH ? 4 : 0;
    const bool rising = face & 1;
    // Sections lie bottom to top, so that y simply carries into the section's index.
    if (shift == 8 || (place >> shift & 15) != (rising ? 15U : 0U))
        return rising ? place + (1U << shift) : place - (1U << shift);
    return (place ^ 15U << shift) + ((uint32_t)world->section_step[face] << CELL_BITS);
}

void place_list_grow(place_list *list);

static inline void place_list_add(place_list *list, uint32_t place) {
    if (__builtin_expect(list->count == list->capacity, 0))
        place_list_grow(list);
    list->places[list->count++] = place;
}

#endif
