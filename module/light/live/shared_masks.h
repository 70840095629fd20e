// The engine's table of block masks that are shared by content, so that clones of one map build
// and hold each section's masks once. Any thread may use it.

#ifndef WICK_LIGHT_LIVE_SHARED_MASKS_H
#define WICK_LIGHT_LIVE_SHARED_MASKS_H

#include <stdatomic.h>

#include "base/map.h"
#include "light/kernel/block_masks.h"
#include "light/live/free_lists.h"

// A 128-bit hash of a view's bytes, or a store's id for them.
typedef struct masks_key {
    uint64_t low, high;
} masks_key;

typedef struct shared_masks {
    mutex lock;
    map by_key; // by its low half
    uint64_t seed;
    free_lists *memory;
    _Atomic uint64_t *cache_bytes; // where it counts what it holds
} shared_masks;

void shared_masks_init(shared_masks *table, free_lists *memory, _Atomic uint64_t *cache_bytes);
// All masks must have been released.
void shared_masks_destroy(shared_masks *table);

// `view` has passed view_check.
masks_key shared_masks_key(const shared_masks *table, const wick_view *view, bool entered_face);

static inline masks_key shared_masks_key_of_id(const uint64_t id[2]) {
    return (masks_key){id[0] * UINT64_C(0x9E3779B97F4A7C15) + id[1], id[0]};
}

// Both return a share that the caller must release, or NULL: the first if there are no such masks,
// and the second, which copies `built`, without memory.
const block_masks *shared_masks_find(shared_masks *table, masks_key key);
const block_masks *shared_masks_add(shared_masks *table, masks_key key, const block_masks *built);

// A copy with one owner, or the masks themselves if they are a constant. NULL without memory.
const block_masks *masks_own_copy(free_lists *memory, const block_masks *masks);
// Takes masks from any of the three calls above, or NULL.
void masks_release(shared_masks *table, const block_masks *masks);

// What its one owner counts for them.
static inline uint32_t masks_own_bytes(const block_masks *masks) {
    return masks && masks->bytes && !masks->shared ? (uint32_t)free_list_size(masks->bytes) : 0;
}

#endif
