// The queue engine's own state: a box of sections, their light, and the lists of cells to visit.
//
// The box is padded with opaque sections on all sides, and missing chunks are padding too, so that
// a search needs no bounds checks. A node is a section's index times 4,096 plus a cell's.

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

// The sections of one chunk, or of one column of padding.
typedef struct queue_chunk {
    bool present;
    // By z and x: the lowest cell with direct sky light, counted from the bottom of the box.
    uint16_t heightmap[256];
} queue_chunk;

typedef struct node_queue {
    uint32_t *nodes;
    size_t count, capacity;
} node_queue;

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
    uint32_t chunk_height; // in sections, with the margins and the padding
    uint32_t chunk_count, section_count;
    int32_t section_step[6]; // to the section beyond each WICK_FACE_*
    queue_section *sections; // by z, x, y
    queue_chunk *chunks;     // by z, x

    // By kind and level. Taking the brightest first means that a cell propagates only once.
    node_queue to_increase[2][MAX_LEVEL + 1];
    node_queue to_decrease[2][MAX_LEVEL + 1];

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

// Makes every section dark padding, and takes back all arrays.
void grid_clear(queue_world *world);
void grid_make_uniform(queue_section *section, uint16_t trait);
// Gives a section a copy of its levels, and lists it as written.
void grid_make_writable(queue_world *world, uint32_t section, uint32_t kind);
// Takes the present levels as those that the next batch starts from.
void grid_commit(queue_world *world);
// Returns the level of all cells, or WICK_LEVEL_MIXED; only then is `array` written.
uint32_t grid_pack(const queue_world *world, const uint8_t *levels, uint8_t *array);

static inline uint32_t grid_chunk_at(const queue_world *world, int32_t x, int32_t z) {
    return (uint32_t)(z - world->area.z + 1) * (world->area.width + 2) +
           (uint32_t)(x - world->area.x + 1);
}

// The section y of the padding at the bottom of the box.
static inline int32_t grid_bottom(const queue_world *world) {
    return world->area.min_y / 16 - (int32_t)world->margin - 1;
}

// `column` is 16 z + x within the chunk, and `y` counts from the bottom of the box.
static inline uint32_t grid_node(const queue_world *world, uint32_t chunk_index, uint32_t column,
                                 uint32_t y) {
    return (chunk_index * world->chunk_height << CELL_BITS) + (y << 8) + column;
}

static inline unsigned grid_trait(const queue_world *world, uint32_t node) {
    const queue_section *section = &world->sections[node >> CELL_BITS];
    return section->traits[node & section->trait_mask];
}

static inline int grid_level(const queue_world *world, uint32_t kind, uint32_t node) {
    return world->sections[node >> CELL_BITS].levels[kind][node & CELL_MASK];
}

static inline void grid_set_level(queue_world *world, uint32_t kind, uint32_t node, int level) {
    queue_section *section = &world->sections[node >> CELL_BITS];
    if (__builtin_expect(!section->writable[kind], 0))
        grid_make_writable(world, node >> CELL_BITS, kind);
    section->levels[kind][node & CELL_MASK] = (uint8_t)level;
}

// The node beyond a face of a cell.
static inline uint32_t grid_step(const queue_world *world, uint32_t node, unsigned face) {
    const unsigned shift = face <= WICK_FACE_UP ? 8 : face <= WICK_FACE_SOUTH ? 4 : 0;
    const bool rising = face & 1;
    // Sections lie bottom to top, so that y simply carries into the section's index.
    if (shift == 8 || (node >> shift & 15) != (rising ? 15U : 0U))
        return rising ? node + (1U << shift) : node - (1U << shift);
    return (node ^ 15U << shift) + ((uint32_t)world->section_step[face] << CELL_BITS);
}

void node_queue_grow(node_queue *list);

static inline void node_queue_add(node_queue *list, uint32_t node) {
    if (__builtin_expect(list->count == list->capacity, 0))
        node_queue_grow(list);
    list->nodes[list->count++] = node;
}

#endif
