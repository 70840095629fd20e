// Finding, adding and releasing shared masks.

#include "light/live/shared_masks.h"

#include <xxhash.h>

// Shared masks have their key after them.
static size_t shared_bytes(const block_masks *masks) {
    return masks->bytes + sizeof(masks_key);
}

static masks_key key_of(const block_masks *masks) {
    masks_key key;
    memcpy(&key, (const char *)masks + masks->bytes, sizeof key);
    return key;
}

// Players choose the blocks, so they must not be able to predict the hash.
void shared_masks_init(shared_masks *table, free_lists *memory, _Atomic uint64_t *cache_bytes) {
    *table = (shared_masks){.seed = monotonic_nanoseconds() ^ (uint64_t)(uintptr_t)table << 16,
                            .memory = memory,
                            .cache_bytes = cache_bytes};
    mutex_init(&table->lock);
}

void shared_masks_destroy(shared_masks *table) {
    map_free(&table->by_key, table->memory->services);
    mutex_destroy(&table->lock);
}

masks_key shared_masks_key(const shared_masks *table, const wick_view *view, bool entered_face) {
    const size_t palette_bytes =
        view->palette ? (size_t)view->palette_count * view->palette_entry_bytes : 0;
    const XXH128_hash_t palette = XXH3_128bits_withSeed(view->palette, palette_bytes, table->seed);
    const XXH128_hash_t cells = XXH3_128bits_withSeed(
        view->data, view->bits ? view_word_count(view->bits) * sizeof(uint64_t) : 0, table->seed);
    const uint64_t parts[] = {palette.low64, palette.high64,
                              cells.low64,   cells.high64,
                              view->bits,    view->bits ? view->palette_entry_bytes : view->state,
                              entered_face};
    const XXH128_hash_t all = XXH3_128bits_withSeed(parts, sizeof parts, table->seed);
    return (masks_key){all.low64, all.high64};
}

const block_masks *shared_masks_find(shared_masks *table, masks_key key) {
    mutex_lock(&table->lock);
    block_masks *found = map_get(&table->by_key, key.low);
    found = found && key_of(found).high == key.high ? found : NULL;
    if (found)
        found->sharers++;
    mutex_unlock(&table->lock);
    return found;
}

const block_masks *masks_own_copy(free_lists *memory, const block_masks *masks) {
    if (!masks->bytes)
        return masks;
    block_masks *copy = free_lists_take(memory, masks->bytes);
    if (copy)
        masks_copy(copy, masks);
    return copy;
}

// If the key's place is taken, as by another thread that has built the same, the copy is not
// shared.
const block_masks *shared_masks_add(shared_masks *table, masks_key key, const block_masks *built) {
    if (!built->bytes)
        return built;
    block_masks *copy = free_lists_take(table->memory, shared_bytes(built));
    if (!copy)
        return NULL;
    masks_copy(copy, built);
    memcpy((char *)copy + copy->bytes, &key, sizeof key);
    copy->shared = true;
    copy->sharers = 1;
    mutex_lock(&table->lock);
    const bool taken = map_get(&table->by_key, key.low);
    const bool added = !taken && map_put(&table->by_key, table->memory->services, key.low, copy);
    mutex_unlock(&table->lock);
    if (added) {
        *table->cache_bytes += free_list_size(shared_bytes(copy));
        return copy;
    }
    free_lists_give(table->memory, copy, shared_bytes(built));
    return taken ? masks_own_copy(table->memory, built) : NULL;
}

void masks_release(shared_masks *table, const block_masks *masks) {
    if (!masks || !masks->bytes)
        return;
    block_masks *owned = (block_masks *)masks;
    if (!masks->shared) {
        free_lists_give(table->memory, owned, masks->bytes);
        return;
    }
    mutex_lock(&table->lock);
    const bool last = --owned->sharers == 0;
    if (last) {
        map_remove(&table->by_key, key_of(masks).low);
        map_shrink(&table->by_key, table->memory->services);
    }
    mutex_unlock(&table->lock);
    if (last) {
        *table->cache_bytes -= free_list_size(shared_bytes(masks));
        free_lists_give(table->memory, owned, shared_bytes(masks));
    }
}
