// A map of queues that take no memory of their own: each is a ring of links without a head, and the
// map holds its first member.

#ifndef WICK_EDIT_RINGS_H
#define WICK_EDIT_RINGS_H

#include "base/list.h"
#include "base/map.h"

// Replacing a key's value this way never grows the map.
static inline void ring_set_first(map *rings, const host_services *services, uint64_t key,
                                  list *first) {
    map_remove(rings, key);
    map_put(rings, services, key, first);
}

// False without memory.
static inline bool ring_append(map *rings, const host_services *services, uint64_t key,
                               list *member) {
    list *first = map_get(rings, key);
    if (first)
        list_append(first, member);
    else if (map_put(rings, services, key, member))
        list_init(member);
    return list_linked(member);
}

// Appending to the same key straight afterwards cannot fail.
static inline void ring_remove(map *rings, const host_services *services, uint64_t key,
                               list *member) {
    if (member->next == member)
        map_remove(rings, key);
    else if (map_get(rings, key) == member)
        ring_set_first(rings, services, key, member->next);
    list_remove(member);
}

// Frees a large map that has emptied.
static inline void rings_trim(map *rings, const host_services *services) {
    enum { MAX_IDLE_CAPACITY = 128 };
    if (rings->count == 0 && rings->capacity > MAX_IDLE_CAPACITY)
        map_free(rings, services);
}

#endif
