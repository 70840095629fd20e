// Published light. Readers find a chunk's cache entry in a table of their own, under a lock that
// they hold only to take a share of its light. The world's own thread takes that lock to
// change an entry's light, or its chunk's digests. All but the first two calls do nothing in a
// world that is not published.

#ifndef WICK_LIGHT_LIVE_PUBLICATION_H
#define WICK_LIGHT_LIVE_PUBLICATION_H

#include "light/live/live.h"

typedef struct publication {
    mutex lock;
    map entries;
    list by_version; // the entries that readers can see, the latest last
    uint64_t version;
} publication;

// NULL without memory.
publication *publication_create(const host_services *services);
// NULL is ignored.
void publication_destroy(publication *published, const host_services *services);

static inline void publication_lock(const world *w) {
    if (live_world_of(w)->published)
        mutex_lock(&live_world_of(w)->published->lock);
}

static inline void publication_unlock(const world *w) {
    if (live_world_of(w)->published)
        mutex_unlock(&live_world_of(w)->published->lock);
}

// An entry is in the table all its life, so that showing it cannot fail. False without memory.
bool publication_add(world *w, cache_entry *cache);
void publication_remove(world *w, cache_entry *cache);

// Lets readers see an entry that has all its chunk's light, unless they can already.
void publication_show(world *w, cache_entry *cache);
// Gives a new version to a slot that readers can see. The caller holds the lock.
void publication_changed(world *w, cache_entry *cache, int slot);

#endif
