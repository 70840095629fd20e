// What is set in one chunk, by section. It does not know its chunk, so equal chunks share one.

#ifndef WICK_EDIT_COLUMN_H
#define WICK_EDIT_COLUMN_H

#include "edit/patch.h"
#include "section/payloads.h"

// The biomes that are set in one section. Shared as a patch is.
typedef struct biome_patch {
    refcount refs;
    uint64_t cubes; // a bit for each that is set
    uint32_t biomes[WICK_SECTION_BIOMES];
} biome_patch;

// These two fail only without memory, and then leave the patch as it was.
// Sets `cubes` to what `biomes` has for them.
bool biomes_cover(biome_patch **set, const host_services *services, uint64_t cubes,
                  const uint32_t *biomes);
bool biomes_unset(biome_patch **set, const host_services *services, uint64_t cubes);

// What is set in one section. Only cells that have a block have payloads.
typedef struct slot {
    int32_t y;
    patch *blocks;
    biome_patch *biomes;
    payload_list *payloads;
} slot;

void slot_clear(slot *section, const host_services *services);

// As patch_cover, and removes those cells' payloads. A failure may leave it half done.
wick_status slot_cover(slot *section, const toolkit *tools, const bit_plane *cells,
                       wick_error *error);

// Shared, and copied when it is changed. NULL is the empty column.
typedef struct column {
    refcount refs;
    uint32_t count, capacity;
    slot slots[]; // from the bottom up
} column;

static inline uint32_t column_count(const column *sections) {
    return sections ? sections->count : 0;
}

void column_drop(const host_services *services, column *sections);

// NULL if there is none.
slot *column_find(const column *sections, int32_t y);

// Makes the column the caller's alone, with room for `needed` slots. False without memory.
bool column_own(column **sections, const host_services *services, uint32_t needed);

// Finds or adds a slot that the caller may change, until the column next changes.
wick_status column_open(column **sections, const host_services *services, int32_t y, slot **out,
                        wick_error *error);

// Removes the slots that have become empty.
void column_prune(column **sections, const host_services *services);

#endif
