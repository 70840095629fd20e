// Interned sections: one section's blocks, biomes or light, held once for all the chunks of a clone
// group that have the same. Every call needs the group's lock.

#ifndef WICK_STORE_INTERN_H
#define WICK_STORE_INTERN_H

#include "base/map.h"
#include "section/packed.h"
#include "store/predictor.h"

typedef struct interned_section {
    uint32_t owners;
    uint16_t length; // of `bytes`; 0 for blocks
    bool listed;     // under `hash` in the pool, so it must not change
    uint64_t hash;
    uint64_t serial; // while it is listed: a number that no other of its pool has had
    packed_section blocks;
    _Alignas(8) uint8_t bytes[];
} interned_section;

typedef struct intern_pool {
    const host_services *services;
    hash_function *hash;
    map by_hash;
    uint64_t count, bytes, last_serial;
} intern_pool;

// Room for `length` bytes, or for blocks, that is in no pool yet. It needs no lock.
interned_section *interned_make(const host_services *services, uint16_t length);
// For one that is in no pool. NULL is ignored.
void interned_discard(const host_services *services, interned_section *fresh);

// Takes over a filled section, and returns it or an equal one that the pool had.
interned_section *intern(intern_pool *pool, interned_section *fresh);
// The same for bytes, which are copied only if they are new: into `*spare`, which is then taken,
// unless that is NULL. NULL without memory.
interned_section *intern_bytes(intern_pool *pool, const void *bytes, uint16_t length,
                               interned_section **spare);
// Takes over one that is not to be shared, as its blocks are not compacted.
interned_section *intern_unlisted(intern_pool *pool, interned_section *fresh);

// These three ignore NULL.
static inline interned_section *interned_retain(interned_section *held) {
    if (held)
        held->owners++;
    return held;
}
void interned_release(intern_pool *pool, interned_section *held);
size_t interned_bytes(const interned_section *held);

// Sets a cell of `*held`, copying it first if it is shared. NULL stands for a section full of
// `uniform`. False without memory, and the cells are then as they were.
bool interned_set_block(intern_pool *pool, interned_section **held, uint32_t uniform, uint32_t cell,
                        uint32_t state);

#endif
