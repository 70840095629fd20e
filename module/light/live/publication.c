// The writer's side of published light.

#include "light/live/publication.h"

publication *publication_create(const host_services *services) {
    publication *published = mem_alloc_zeroed(services, sizeof *published);
    if (published) {
        mutex_init(&published->lock);
        list_init(&published->by_version);
    }
    return published;
}

void publication_destroy(publication *published, const host_services *services) {
    if (!published)
        return;
    map_free(&published->entries, services);
    mutex_destroy(&published->lock);
    mem_free(services, published, sizeof *published);
}

bool publication_add(world *w, cache_entry *cache) {
    publication *published = live_world_of(w)->published;
    if (!published)
        return true;
    mutex_lock(&published->lock);
    const bool added = map_put(&published->entries, &w->engine->services,
                               map_key(cache->owner->x, cache->owner->z), cache);
    mutex_unlock(&published->lock);
    return added;
}

void publication_remove(world *w, cache_entry *cache) {
    publication *published = live_world_of(w)->published;
    if (!published)
        return;
    mutex_lock(&published->lock);
    map_remove(&published->entries, map_key(cache->owner->x, cache->owner->z));
    map_shrink(&published->entries, &w->engine->services);
    list_remove(&cache->version_link);
    mutex_unlock(&published->lock);
}

static uint64_t next_version(publication *published, cache_entry *cache) {
    list_remove(&cache->version_link);
    list_append(&published->by_version, &cache->version_link);
    return cache->version = ++published->version;
}

void publication_show(world *w, cache_entry *cache) {
    publication *published = live_world_of(w)->published;
    if (!published || cache->version)
        return;
    mutex_lock(&published->lock);
    const uint64_t version = next_version(published, cache);
    for (int slot = 0; slot < slot_count(w); slot++)
        cache->versions[slot] = version;
    mutex_unlock(&published->lock);
}

void publication_changed(world *w, cache_entry *cache, int slot) {
    if (cache->version)
        cache->versions[slot] = next_version(live_world_of(w)->published, cache);
}
