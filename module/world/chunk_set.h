// A sparse set of chunk positions: under 16 bytes for a lone chunk, and under one in a dense field.
// All zeros is an empty set. Positions must lie within WICK_MAX_CHUNK_COORDINATE.

#ifndef WICK_WORLD_CHUNK_SET_H
#define WICK_WORLD_CHUNK_SET_H

#include "base/bytes.h"

// A hash table of tiles of 4x4 chunks. A slot is a tile's position above a bit for each of its
// chunks, or 0. A large set has subsets in place of slots, so that no rehash takes long.
typedef struct chunk_set {
    uint64_t *slots;
    struct chunk_set *subsets;
    uint32_t capacity, tiles;
    uint32_t added; // tiles since the last rehash, with those that it kept
    uint32_t seed, cursor;
} chunk_set;

bool chunk_set_has(const chunk_set *set, int32_t x, int32_t z);
// False when memory is refused, and the set is then unchanged.
bool chunk_set_add(chunk_set *set, const host_services *services, int32_t x, int32_t z);
// Says whether the chunk was there.
bool chunk_set_remove(chunk_set *set, const host_services *services, int32_t x, int32_t z);
// Removes some member of a set that is not empty.
void chunk_set_pop(chunk_set *set, const host_services *services, int32_t *x, int32_t *z);
void chunk_set_free(chunk_set *set, const host_services *services);

// In a swap's state. Restoring needs an empty set, and is false when memory is refused.
void chunk_set_save(const chunk_set *set, writer *out);
bool chunk_set_restore(chunk_set *set, const host_services *services, reader *in);

#endif
