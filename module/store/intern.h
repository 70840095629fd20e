// One section's blocks, biomes or light, shared by all the chunks of a family that have the same.
// Every call needs the family's lock.

#ifndef WICK_STORE_PIECE_H
#define WICK_STORE_PIECE_H

#include "base/map.h"
#include "section/packed.h"
#include "store/hash.h"

typedef struct piece {
    uint32_t owners;
    uint16_t length; // of `bytes`; 0 for blocks
    bool listed;     // under `hash` in the pool, so it must not change
    uint64_t hash;
    packed_section blocks;
    _Alignas(8) uint8_t bytes[];
} piece;

typedef struct piece_pool {
    const host_services *services;
    hash_function *hash;
    map by_hash;
    uint64_t count, bytes;
} piece_pool;

// Room for `length` bytes, or for blocks, that is in no pool yet. It needs no lock.
piece *piece_make(const host_services *services, uint16_t length);
// For one that is in no pool. NULL is ignored.
void piece_discard(const host_services *services, piece *fresh);

// Takes over a filled piece, and returns it or an equal one that the pool had.
piece *piece_share(piece_pool *pool, piece *fresh);

// These three ignore NULL.
static inline piece *piece_hold(piece *held) {
    if (held)
        held->owners++;
    return held;
}
void piece_drop(piece_pool *pool, piece *held);
size_t piece_bytes(const piece *held);

// Changes a cell of `*held`, or of a section of `uniform` if that is NULL, in a piece that the
// caller then has to itself. False without memory, and the cells are then as they were.
bool piece_set_block(piece_pool *pool, piece **held, uint32_t uniform, uint32_t cell,
                     uint32_t state);

#endif
