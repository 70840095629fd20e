// wick.light/1: block and sky light, by the rule of Minecraft Java 1.14 and later.
//
// 1. A cell holds at least its emission, even if it is opaque.
// 2. A step into a cell costs that cell's opacity, and at least 1.
// 3. A step is blocked when the two face masks that touch cover the square between them.
// 4. Sky level 15 falls until a cell has any opacity or a step is blocked, and spreads from there.
// 5. One section of air below the world and one above it hold light too.
// 6. No light enters or leaves a chunk that is missing.

#ifndef WICK_LIGHT_H
#define WICK_LIGHT_H

#include "base.h"
#include "event.h"
#include "supplier.h"

#ifdef __cplusplus
extern "C" {
#endif

#define WICK_LIGHT_API "wick.light/1"

// The kinds of light.
#define WICK_BLOCK_LIGHT 0U
#define WICK_SKY_LIGHT 1U

// A light array holds two cells a byte, low nibble first, in the order of wick_cell_index.
#define WICK_LIGHT_BYTES 2048U

// In place of a level from 0 to 15. Each call says which of them it can give.
#define WICK_LEVEL_MIXED 16U       // the section's cells differ, and it has an array
#define WICK_LEVEL_ABSENT 17U      // a store has no light of this kind for the section
#define WICK_LEVEL_NOT_READY 0xFFU // the chunk is not loaded, or its light is not known yet

// The light of one chunk, from the section below the world to the one above it.
typedef struct wick_chunk_light {
    uint32_t size;
    int32_t x, z;
    int32_t first_section;  // the section y of entry 0
    uint32_t section_count; // the world's sections and two more
    // By kind, then by section: the level of all its cells and NULL, or WICK_LEVEL_MIXED and an
    // array. A uniform section never has an array. Without a sky, all sky levels are 0.
    const uint8_t *levels[2];
    const uint8_t *const *arrays[2];
} wick_chunk_light;

// The level of one cell of a light array.
static inline uint32_t wick_nibble(const uint8_t *array, uint32_t cell) {
    return (uint32_t)array[cell >> 1] >> (cell & 1U) * 4U & 15U;
}

// The level at a position in this chunk. `y` must lie within the sections that `light` holds.
static inline uint32_t wick_light_at(const wick_chunk_light *light, uint32_t kind, int32_t x,
                                     int32_t y, int32_t z) {
    int32_t section = (y - light->first_section * 16) / 16;
    const uint8_t *array = light->arrays[kind][section];
    return array ? wick_nibble(array, wick_cell_index(x, y, z)) : light->levels[kind][section];
}

// An element of an array.
typedef struct wick_chunk_pos {
    int32_t x, z;
} wick_chunk_pos;

// A world to light from its blocks alone, and where the results go.
typedef struct wick_light_job {
    uint32_t size;
    uint32_t flags;                // WICK_WORLD_*
    int32_t min_y;                 // a multiple of 16
    uint32_t height;               // a multiple of 16, from 16 to WICK_MAX_HEIGHT
    const wick_supplier *supplier; // it, its functions and its context need last only for the call
    void *context;
    // Takes one chunk's light. `light` and all that it points to are the module's, and valid only
    // during the call. It runs on the caller's thread or, if the supplier is
    // WICK_SUPPLIER_CONCURRENT, on several threads at once. Its own thread holds no chunk
    // meanwhile. A failure ends the job with WICK_HOST_FAILED.
    wick_status (*deliver)(void *context, const wick_chunk_light *light);
} wick_light_job;

// Events of a live world. A host that applies them in order holds the same light as the module.
// They merge while they wait, so a section comes once, with its latest light.

// A section's light has changed. x, y, z: the section, which may be just outside the world.
// detail: the kind of light. value: the level of all its cells, or WICK_LEVEL_MIXED with an array
// in data. A chunk that was loaded without trusted light first gets one for every section.
#define WICK_EVENT_LIGHT 0x100U
// Follows a chunk's WICK_EVENT_LIGHTs, and also tells when it has become complete or partial.
// x, z: the chunk. value: its WICK_CHUNK_* flags.
#define WICK_EVENT_CHUNK_LIT 0x101U
// A change came within reach of a chunk that is not loaded, or had not reached its light when it
// was unloaded: the host must stop trusting the light that it has stored for it, if any. x, z: the
// chunk.
#define WICK_EVENT_LIGHT_STALE 0x102U

// Flags of a chunk in a live world.
#define WICK_CHUNK_LOADED 1U
#define WICK_CHUNK_LIT 2U // it has light, which is provisional unless it is complete and settled
// Its light was trusted, or was computed with every neighbour loaded or excluded. Otherwise it is
// partial, and any neighbour's arrival lights it again.
#define WICK_CHUNK_COMPLETE 4U
#define WICK_CHUNK_SETTLED 8U // no pending work can reach it
// Its light may be stored and loaded again as trusted: it is complete and settled, its events have
// been polled, and no light without a block reaches it. A later WICK_EVENT_LIGHT or
// WICK_EVENT_CHUNK_LIT outdates what was stored.
#define WICK_CHUNK_STORABLE 16U

// An element of an array.
typedef struct wick_block_pos {
    int32_t x, y, z;
} wick_block_pos;

// Only the sections that have changed since the chunk's last packet with this flag; before there is
// one, since its trusted load or else its first whole packet. Other whole packets are taken to be
// for new viewers, and reset nothing. All viewers share this record; read_packet has one for each.
#define WICK_PACKET_CHANGES 1U

// What the game's light packets carry. Allocated by the host, which sets `size`. From get_packet,
// what it points to is the module's, and lasts until the next get_packet of this world, the world's
// end, or a swap. From read_packet, it points into the host's bytes.
typedef struct wick_light_packet {
    uint32_t size;
    uint32_t mask_words; // the length of each mask; bit 0 is the section below the world
    // The rest are by kind. A section is in neither mask if the packet says nothing of it.
    const uint64_t *masks[2];       // the sections that have an array, be it 15 throughout
    const uint64_t *empty_masks[2]; // those that are 0 throughout
    const uint8_t *arrays[2];       // WICK_LIGHT_BYTES for each bit of the mask, lowest first
    uint32_t array_counts[2];
    // Since 1.1. From read_packet, the chunk's version: give it as `since` to get what follows.
    uint64_t version;
} wick_light_packet;

// Since 1.1. Room for any packet from read_packet, in a world of that height in blocks.
#define WICK_PACKET_BYTES(height)                                                                  \
    (((height) / 16U + 2U) * 2U * WICK_LIGHT_BYTES + ((height) / 16U + 65U) / 64U * 32U)

// Allocated by the host, which sets `size`. Totals are the world's, and go on across swaps.
typedef struct wick_light_stats {
    uint32_t size;
    uint32_t kept_chunks;
    uint64_t kept_bytes;                          // this world's part of the cache
    uint64_t engine_kept_bytes;                   // all worlds', and what they share
    uint64_t pending_chunks;                      // queued or with a background task
    uint64_t computed_chunks;                     // lit from their blocks
    uint64_t updates;                             // chunks whose changes were applied to kept light
    uint64_t cache_hits, cache_misses, evictions; // of a chunk's planes or light
    uint64_t borrowed_chunks;                     // whose light was read from the supplier
    uint64_t sections_told;                       // WICK_EVENT_LIGHTs
    // Since 1.1. This world's evicted light that is held compressed, outside the cache's budget,
    // because the host cannot lend it back or it is published.
    uint64_t retained_bytes;
} wick_light_stats;

typedef struct wick_light_api {
    uint32_t size;

    // The next three calls keep nothing. Threads: any number at once, on one engine.

    // Lights one section with nothing around it; for WICK_SKY_LIGHT, open sky falls onto it.
    // `flags` are WICK_WORLD_*. Sets `*level` to the level of all its cells, or to
    // WICK_LEVEL_MIXED; only then is the host's `array` of WICK_LIGHT_BYTES written.
    wick_status (*light_section)(wick_engine *engine, const wick_view *blocks, uint32_t kind,
                                 uint32_t flags, uint8_t *array, uint32_t *level,
                                 wick_error *error);

    // Lights one chunk from its blocks and those of its eight neighbours, and delivers it once.
    // Fails with WICK_ABSENT if the supplier lacks the chunk itself.
    wick_status (*light_chunk)(wick_engine *engine, const wick_light_job *job, int32_t chunk_x,
                               int32_t chunk_z, wick_error *error);

    // Does the same for a set of any shape, several times faster for each chunk where they adjoin.
    // Each is delivered once, in no set order, even if it is listed twice. Memory does not grow
    // with the set but for a copy of the list. After a failure, what was delivered is still right.
    wick_status (*light_chunks)(wick_engine *engine, const wick_light_job *job,
                                const wick_chunk_pos *chunks, uint32_t count, uint32_t stride,
                                wick_error *error);

    // The rest are calls on a live world; world.h has their rule for threads.

    // Queries give the light as of the last finished work, or WICK_NOT_READY. Light that is not
    // kept is borrowed from the supplier or computed on the spot, which may queue events. Any y
    // will do: beyond the two outer sections there is only the sky above.

    wick_status (*get_level)(wick_engine *engine, wick_handle world, uint32_t kind, int32_t x,
                             int32_t y, int32_t z, uint32_t *level, wick_error *error);

    // Writes a level or WICK_LEVEL_NOT_READY for each position into the host's `levels`.
    wick_status (*get_levels)(wick_engine *engine, wick_handle world, uint32_t kind,
                              const wick_block_pos *positions, uint32_t count, uint32_t stride,
                              uint8_t *levels, wick_error *error);

    // `array` and `level` are as for light_section.
    wick_status (*get_light)(wick_engine *engine, wick_handle world, uint32_t kind, int32_t chunk_x,
                             int32_t section_y, int32_t chunk_z, uint8_t *array, uint32_t *level,
                             wick_error *error);

    // The lowest y to which the sky falls at level 15 in a column of blocks: 16 below the world if
    // nothing stops it. WICK_INVALID in a world without sky.
    wick_status (*get_sky_height)(wick_engine *engine, wick_handle world, int32_t x, int32_t z,
                                  int32_t *y, wick_error *error);

    // `flags` are WICK_PACKET_*.
    wick_status (*get_packet)(wick_engine *engine, wick_handle world, int32_t chunk_x,
                              int32_t chunk_z, uint32_t flags, wick_light_packet *packet,
                              wick_error *error);

    // Sets `*flags` to the chunk's WICK_CHUNK_* flags, which are 0 if it is not loaded.
    wick_status (*get_chunk_flags)(wick_engine *engine, wick_handle world, int32_t chunk_x,
                                   int32_t chunk_z, uint32_t *flags, wick_error *error);

    // Settles one chunk now, with no budget, and queues its events. `flags` may be NULL, and is set
    // as by get_chunk_flags. WICK_ABSENT if the chunk is not loaded.
    wick_status (*wait_for_chunk)(wick_engine *engine, wick_handle world, int32_t chunk_x,
                                  int32_t chunk_z, uint32_t *flags, wick_error *error);

    // A light without a block, such as a torch in a hand: its cell holds block light of at least
    // `level`, from 0 to 15, from a later tick on and while its chunk is loaded. It lasts until it
    // is removed or its world is destroyed. Outside the world's height it gives no light.
    wick_status (*add_light)(wick_engine *engine, wick_handle world, int32_t x, int32_t y,
                             int32_t z, uint32_t level, wick_handle *light, wick_error *error);
    wick_status (*move_light)(wick_engine *engine, wick_handle light, int32_t x, int32_t y,
                              int32_t z, wick_error *error);
    wick_status (*set_light_level)(wick_engine *engine, wick_handle light, uint32_t level,
                                   wick_error *error);
    wick_status (*remove_light)(wick_engine *engine, wick_handle light, wick_error *error);

    wick_status (*light_stats)(wick_engine *engine, wick_handle world, wick_light_stats *stats,
                               wick_error *error);

    // Since 1.1.

    // The rest read the light of a world made with WICK_WORLD_PUBLISHED, and give WICK_INVALID for
    // any other. Threads: any number at once, also during a tick or any other call on the world,
    // but not during destroy_world or a swap, and not from a callback. They never give WICK_BUSY
    // for another thread's call, never call the supplier, and need no memory.
    //
    // Each sees a chunk between two pieces of work, never within one. A chunk is there from when it
    // is WICK_CHUNK_LIT until it is unloaded; otherwise the call gives WICK_NOT_READY.
    //
    // A world counts versions from 1, across swaps. A section has the version at which its light
    // last changed or was first published, and a chunk the highest of its sections'.

    // As get_level.
    wick_status (*read_level)(wick_engine *engine, wick_handle world, uint32_t kind, int32_t x,
                              int32_t y, int32_t z, uint32_t *level, wick_error *error);

    // As get_light. `version` may be NULL, and is set to the section's, or to 0 for one beyond the
    // two outer sections.
    wick_status (*read_light)(wick_engine *engine, wick_handle world, uint32_t kind,
                              int32_t chunk_x, int32_t section_y, int32_t chunk_z, uint8_t *array,
                              uint32_t *level, uint64_t *version, wick_error *error);

    // A packet of the sections whose version is above `since`, so 0 gives the whole chunk. It is
    // built in the host's `bytes`, aligned to 8. WICK_LIMIT if `capacity` is below
    // WICK_PACKET_BYTES.
    wick_status (*read_packet)(wick_engine *engine, wick_handle world, int32_t chunk_x,
                               int32_t chunk_z, uint64_t since, void *bytes, uint32_t capacity,
                               wick_light_packet *packet, wick_error *error);

    // Writes the chunks whose version is above `since` into the host's array, the latest first, and
    // sets `*version` to the world's, which is the next call's `since`. It takes time for those
    // chunks alone. `*total` is set to their number; if that is above `capacity`, the call gives
    // WICK_LIMIT and leaves `*version` alone.
    wick_status (*read_changes)(wick_engine *engine, wick_handle world, uint64_t since,
                                wick_chunk_pos *chunks, uint32_t capacity, uint32_t stride,
                                uint32_t *total, uint64_t *version, wick_error *error);
} wick_light_api;

#ifdef __cplusplus
}
#endif

#endif
