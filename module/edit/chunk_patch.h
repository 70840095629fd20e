// A chunk patch: what is set in one chunk, by section. It has no position, so chunks can share one.

#ifndef WICK_EDIT_CHUNK_PATCH_H
#define WICK_EDIT_CHUNK_PATCH_H

#include "edit/block_patch.h"
#include "section/payloads.h"

// The biomes that are set in one section. Reference-counted and copy-on-write.
typedef struct biome_patch {
    refcount refs;
    uint64_t cubes; // a bit for each that is set
    uint32_t biomes[WICK_SECTION_BIOMES];
} biome_patch;

// These two fail only without memory, and then change nothing.
// Sets `cubes` to what `biomes` has for them.
wick_status biome_patch_merge(biome_patch **set, const host_services *services, uint64_t cubes,
                              const uint32_t *biomes, wick_error *error);
bool biome_patch_unset(biome_patch **set, const host_services *services, uint64_t cubes);

// What is set in one section. Only cells that have a block have payloads.
typedef struct section_patch {
    int32_t y;
    block_patch *blocks;
    biome_patch *biomes;
    payload_list *payloads;
} section_patch;

void section_patch_clear(section_patch *section, const host_services *services);

// As block_patch_merge, and removes those cells' payloads. A failure may leave it half done.
wick_status section_patch_merge(section_patch *section, const patch_context *ctx,
                                const bit_plane *cells, wick_error *error);

// Reference-counted and copy-on-write. NULL is the empty patch.
typedef struct chunk_patch {
    refcount refs;
    uint32_t count, capacity;
    section_patch patches[]; // from the bottom up
} chunk_patch;

static inline uint32_t patch_count(const chunk_patch *sections) {
    return sections ? sections->count : 0;
}

void chunk_patch_release(const host_services *services, chunk_patch *sections);

// NULL if there is none.
section_patch *chunk_patch_find(const chunk_patch *sections, int32_t y);

// Copies the patch if it is shared or lacks room for `needed` sections. False without memory.
bool chunk_patch_unshare(chunk_patch **sections, const host_services *services, uint32_t needed);

// Finds or adds a section to change. The pointer lasts until the chunk patch next changes.
wick_status chunk_patch_open(chunk_patch **sections, const host_services *services, int32_t y,
                             section_patch **out, wick_error *error);

// Removes the section patches that have become empty.
void chunk_patch_prune(chunk_patch **sections, const host_services *services);

#endif
