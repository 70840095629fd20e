// The block registry: what the host tells the module about its block states.
//
// A state is any uint32_t of the host's choosing. The module knows no block names, but see
// minecraft.h.

#ifndef WICK_REGISTRY_H
#define WICK_REGISTRY_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

// Faces of a cell, in the game's order. North is -z and west is -x.
#define WICK_FACE_DOWN 0U
#define WICK_FACE_UP 1U
#define WICK_FACE_NORTH 2U
#define WICK_FACE_SOUTH 3U
#define WICK_FACE_WEST 4U
#define WICK_FACE_EAST 5U

// Flags of a state. The low eight bits are the host's kinds of heightmap that count the block.
#define WICK_BLOCK_HEIGHTMAP(kind) (1U << (kind))
#define WICK_HEIGHTMAP_KINDS 8U
#define WICK_BLOCK_AIR 0x100U // any kind of air

// Allocated by the module and zeroed but for `size`: untouched, it describes a clear, dark cell.
typedef struct wick_block_info {
    uint32_t size;
    uint32_t emission; // 0 to 15
    uint32_t opacity;  // 0 to 15; a step into the cell costs this, and at least 1
    uint32_t flags;    // WICK_BLOCK_*
    // What the block covers of each WICK_FACE_*: bit u of row v, where (u, v) is (x, z) for down
    // and up, (x, y) for north and south, and (z, y) for west and east. Leave them zero for a full
    // block, whose opacity already stops light: masks would also seal its own emission in.
    uint16_t faces[6][16];
} wick_block_info;

// What a number or a name stands for.
#define WICK_NAME_STATE 0U
#define WICK_NAME_BIOME 1U

// Threads: called only during a call that the host makes, one callback at a time for each engine,
// on the calling thread unless the supplier is WICK_SUPPLIER_CONCURRENT or the call is tick_worlds.
// Lifetime: the functions and `context` must outlive the engine.
typedef struct wick_registry {
    uint32_t size;
    void *context;

    // Fills `info`, which is valid during the call. Each state is asked for once, until the host
    // announces a change. Return WICK_ABSENT for an unknown state: it is then clear and dark, and
    // is logged once. Any other failure fails the host's call, and the state is asked for again.
    // It is optional in an engine that has a `minecraft_data_version`.
    wick_status (*describe)(void *context, uint32_t state, wick_block_info *info);

    // Optional. Sets `*length` to the length of the name of `id`, and writes as much of the name
    // as fits in `capacity` bytes, with no terminator. Returns WICK_ABSENT for an unknown id.
    wick_status (*name_of)(void *context, uint32_t kind, uint32_t id, char *name, uint32_t capacity,
                           uint32_t *length);

    // Optional. The reverse of name_of. `name` is not terminated, and is valid during the call.
    wick_status (*id_of)(void *context, uint32_t kind, const char *name, uint32_t length,
                         uint32_t *id);
} wick_registry;

#ifdef __cplusplus
}
#endif

#endif
