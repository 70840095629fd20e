// Chunk suppliers: how the host lends its blocks, without a copy, and takes changes to them.

#ifndef WICK_SUPPLIER_H
#define WICK_SUPPLIER_H

#include "base.h"
#include "registry.h"

#ifdef __cplusplus
extern "C" {
#endif

#define WICK_SECTION_CELLS 4096U

// The index of a cell in its section: y, then z, then x. Takes world or local coordinates.
static inline uint32_t wick_cell_index(int32_t x, int32_t y, int32_t z) {
    return ((uint32_t)y & 15U) << 8 | ((uint32_t)z & 15U) << 4 | ((uint32_t)x & 15U);
}

// The states of one section's 16x16x16 cells, in the order of wick_cell_index.
//
// `data` is little-endian 64-bit words at any alignment. Each holds 64 / bits cells, lowest bits
// first, and no cell straddles two words. That is the game's packing since 1.16, and with 4, 8, 16
// or 32 bits it is a plain array. A cell is an index into the palette, or a state if there is none.
typedef struct wick_view {
    uint32_t size;
    uint32_t bits;  // 1 to 32 for each cell; 0 if the whole section is one state
    uint32_t state; // that one state, unless a palette gives it as its first entry
    // The length of `data`, which is checked against `bits`. Default: taken to be long enough.
    uint32_t data_bytes;
    const void *data;
    const void *palette;          // states, at any alignment, or NULL
    uint32_t palette_count;       // an index at or past this is WICK_BAD_VIEW; at most 65,536
    uint32_t palette_entry_bytes; // 2 or 4. Default: 4
    // In a view that the module asks for: room for 4,096 states, for a host with another layout.
    // Fill it, point `data` at it and set `bits` to 32; any other `bits` is then WICK_BAD_VIEW.
    // The host must not keep it. In other views it is unused.
    uint32_t *buffer;
} wick_view;

// A section has a biome for each cube of 4x4x4 cells.
#define WICK_SECTION_BIOMES 64U

// The index of a cell's biome in its section: y, then z, then x. Takes the cell's coordinates.
static inline uint32_t wick_biome_index(int32_t x, int32_t y, int32_t z) {
    return ((uint32_t)y & 12U) << 2 | ((uint32_t)z & 12U) | ((uint32_t)x & 12U) >> 2;
}

// A payload is the host's bytes for one cell, such as a chest's contents. The module moves it with
// its block and never looks inside, so it should not hold the cell's position. None is empty.
#define WICK_MAX_PAYLOAD_BYTES 0x1000000U

// The module's: it takes one payload, which need last only during the call. `cell` is a
// wick_cell_index. After a failure the host stops listing, and returns that status.
typedef wick_status (*wick_payload_fn)(void *taker, uint32_t cell, const void *bytes,
                                       uint32_t length);

// Flags of a world, for light jobs and live worlds alike.
#define WICK_WORLD_NO_SKY 1U // no sky light, as in the Nether
// A step of light is blocked only when the face that it enters is wholly covered, as in the Falco
// light engine. By default it is blocked when the two faces that touch cover the square between
// them, as in the game and in Minestom.
#define WICK_WORLD_ENTERED_FACE 2U

// Why a chunk is acquired, so that the host can take the right lock.
#define WICK_ACCESS_READ 0U
#define WICK_ACCESS_WRITE 1U

// The callbacks may run on several of the engine's threads at once, within the host's call.
#define WICK_SUPPLIER_CONCURRENT 1U
// With that flag: different chunks may also be written at once.
#define WICK_SUPPLIER_CONCURRENT_WRITES 2U
// In a loan for reading, what a view of blocks points to, `buffer` apart, lasts until the loan
// ends. The module then fetches sections ahead into the CPU's cache.
#define WICK_SUPPLIER_LASTING_VIEWS 4U
// Since 1.1, with WICK_SUPPLIER_CONCURRENT. In a live world, workers may also read a newly loaded
// chunk's blocks between the host's calls, and ask the registry about them, so that the tick need
// not. `acquire` must then keep writers out until `release`. It may come for a chunk that has just
// been unloaded, and may answer WICK_ABSENT. Such reads have ended when set_supplier,
// registry_changed or destroy_world returns.
#define WICK_SUPPLIER_BACKGROUND_READS 8U

// In place of a supplier's `most_bits`: cells are always states.
#define WICK_NO_PALETTE 0xFFFFFFFFU

// Threads: called only during a call that the host makes, and on its thread unless `flags` allow
// more. Each thread holds one chunk at a time, and releases it before the host's call returns. All
// callbacks of one loan, `release` too, run on the thread that acquired. Several threads may hold
// the same chunk for reading at once, while one call never has two loans of a chunk that it writes.
// The registry's `describe`, and the services, may run on a thread while it holds a chunk.
typedef struct wick_supplier {
    uint32_t size;
    uint32_t flags; // WICK_SUPPLIER_*
    void *context;

    // Pins a chunk and sets `*chunk` to whatever the other callbacks need to find it. Returns
    // WICK_ABSENT if the chunk is not there: no light enters or leaves it. It should not load one.
    // Any other failure fails the host's call. Only a success is followed by `release`.
    wick_status (*acquire)(void *context, int32_t chunk_x, int32_t chunk_z, uint32_t access,
                           void **chunk);

    // Optional. Ends the loan of the chunk and of all its views.
    void (*release)(void *context, void *chunk);

    // Describes the section whose lowest y is 16 * section_y, always one within the world. `view`
    // arrives zeroed but for `size` and `buffer`. What it points to stays the host's, and must not
    // change or go away until the next callback of this loan begins, be that `release`. Without a
    // `release`, the loan ends with the thread's next `acquire` or with the host's call.
    wick_status (*view_blocks)(void *context, void *chunk, int32_t section_y, wick_view *view);

    // Optional, for live worlds. Lends the light that the host holds for a section, the two outside
    // the world included: sets `*array` to its 2,048 bytes, or leaves that NULL and sets `*level`.
    // `kind` and the array are as in light.h, and the array lasts as a view does. Returns
    // WICK_ABSENT if the host has none. Without it, light that is not kept is computed again.
    wick_status (*view_light)(void *context, void *chunk, uint32_t kind, int32_t section_y,
                              const uint8_t **array, uint32_t *level);

    // The rest is optional, and serves edits. Writes go to a chunk acquired with WICK_ACCESS_WRITE.
    // What they are given is the module's, and valid during the call. One that fails is tried again
    // later, and must change nothing, except that a write of blocks may have set some of its cells.
    // The host need make no notice of what they change.

    // Replaces all of a section's blocks. `blocks` is in the layout below, with `data_bytes` set
    // and `data` aligned to 8 bytes. Its palette may have entries that no cell uses.
    wick_status (*write_section)(void *context, void *chunk, int32_t section_y,
                                 const wick_view *blocks);

    // Sets `count` different cells, each a wick_cell_index. Either of the two calls is enough; with
    // both, the module picks the cheaper. Neither touches payloads.
    wick_status (*write_cells)(void *context, void *chunk, int32_t section_y, const uint16_t *cells,
                               const uint32_t *states, uint32_t count);

    // Both or neither. `biomes` has WICK_SECTION_BIOMES, in the order of wick_biome_index.
    wick_status (*read_biomes)(void *context, void *chunk, int32_t section_y, uint32_t *biomes);
    wick_status (*write_biomes)(void *context, void *chunk, int32_t section_y,
                                const uint32_t *biomes);

    // Both or neither. The first calls `take` for each payload of a section, in any order. The
    // second sets or replaces one cell's payload, or removes it if `length` is 0.
    wick_status (*list_payloads)(void *context, void *chunk, int32_t section_y,
                                 wick_payload_fn take, void *taker);
    wick_status (*write_payload)(void *context, void *chunk, int32_t section_y, uint32_t cell,
                                 const void *bytes, uint32_t length);

    // The layout for write_section. A section of one state may come with 0 bits and no palette. Any
    // other has a palette that its bits can index, or states in its cells if that takes too many.
    uint32_t least_bits;  // with a palette, 1 to 12. Default: 4
    uint32_t most_bits;   // likewise, or WICK_NO_PALETTE. Default: 8, or `least_bits` if more
    uint32_t direct_bits; // without one, 1 to 32; the game has 15. Default: 32
    uint32_t palette_entry_bytes; // 2 or 4. Default: 4

    // WICK_BLOCK_HEIGHTMAP of each kind that the host keeps, and wants to be told after an edit.
    uint32_t heightmaps;
    uint32_t reserved;
} wick_supplier;

#ifdef __cplusplus
}
#endif

#endif
