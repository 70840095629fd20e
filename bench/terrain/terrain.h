// The blocks that the benchmarks work on: a full square of chunks, packed as the game packs them.

#ifndef BENCH_TERRAIN_TERRAIN_H
#define BENCH_TERRAIN_TERRAIN_H

#include <wick/store.h>

#include "blocks/table.h"
#include "queue/queue.h"

typedef struct terrain_section {
    uint32_t bits; // 0 for a palette of one state, else at least 4
    uint32_t palette_count;
    uint32_t *palette;
    uint64_t *words;
} terrain_section;

typedef struct terrain {
    mc_blocks *blocks;
    queue_area area;
    wick_supplier supplier;    // lends the area's chunks, and calls all others absent
    terrain_section *sections; // by z, x, y
} terrain;

// The fixed landscape of 13 by 13 chunks, the same on every machine. NULL on failure.
terrain *terrain_generate(mc_error *why);

// A town of 12 by 12 chunks that floats over the void, likewise fixed.
terrain *terrain_generate_town(mc_error *why);

// The largest square of finished chunks in an Anvil world. NULL on failure.
terrain *terrain_load(const char *folder, mc_error *why);

// A terrain of air, which takes over `blocks`.
terrain *terrain_create(mc_blocks *blocks, const queue_area *area);
// NULL is ignored.
void terrain_destroy(terrain *land);

// The position must lie in the terrain.
terrain_section *terrain_section_at(const terrain *land, int32_t x, int32_t section_y, int32_t z);
uint32_t terrain_state_at(const terrain *land, int32_t x, int32_t y, int32_t z);
wick_view terrain_view_at(const terrain *land, int32_t x, int32_t section_y, int32_t z);

// An area's chunks are numbered by z, then x.
wick_chunk_pos area_chunk_at(const queue_area *area, uint32_t index);
// Those of a store that the area bounds.
wick_store_options area_store_options(const queue_area *area);

size_t terrain_word_count(uint32_t bits);

// Replaces a section by these states, in the order of wick_cell_index.
void terrain_pack(terrain_section *section, const uint32_t *states);
// The reverse, for a section of more than one state.
void terrain_unpack(const terrain_section *section, uint32_t *states);

// Fills the layers from `low` to `high`, which lie in one section, across the terrain.
void terrain_fill_layers(terrain *land, int32_t low, int32_t high, uint32_t state);

#endif
