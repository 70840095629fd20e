// The hash map, by open addressing.

#include "base/map.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static size_t home(const map *table, uint64_t key) {
    return XXH3_64bits(&key, sizeof key) & (table->capacity - 1);
}

// The slot that holds the key, or the empty one where it belongs.
static map_slot *find(const map *table, uint64_t key) {
    size_t i = home(table, key);
    while (table->slots[i].value && table->slots[i].key != key)
        i = (i + 1) & (table->capacity - 1);
    return &table->slots[i];
}

void *map_get(const map *table, uint64_t key) {
    return table->count ? find(table, key)->value : NULL;
}

static bool grow(map *table, const host_services *services) {
    map larger = {.capacity = table->capacity ? table->capacity * 2 : 16, .count = table->count};
    larger.slots = mem_alloc_zeroed(services, larger.capacity * sizeof(map_slot));
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < table->capacity; i++)
        if (table->slots[i].value)
            *find(&larger, table->slots[i].key) = table->slots[i];
    map_free(table, services);
    *table = larger;
    return true;
}

bool map_put(map *table, const host_services *services, uint64_t key, void *value) {
    if (table->count * 2 >= table->capacity && !grow(table, services))
        return false;
    map_slot *slot = find(table, key);
    table->count += !slot->value;
    *slot = (map_slot){key, value};
    return true;
}

void *map_remove(map *table, uint64_t key) {
    map_slot *found = table->count ? find(table, key) : NULL;
    if (!found || !found->value)
        return NULL;
    void *value = found->value;
    // Later slots move back into the gap unless that would put them before their home.
    const size_t mask = table->capacity - 1;
    size_t gap = (size_t)(found - table->slots);
    for (size_t i = (gap + 1) & mask; table->slots[i].value; i = (i + 1) & mask) {
        if (((i - home(table, table->slots[i].key)) & mask) >= ((i - gap) & mask)) {
            table->slots[gap] = table->slots[i];
            gap = i;
        }
    }
    table->slots[gap].value = NULL;
    table->count--;
    return value;
}

void map_free(map *table, const host_services *services) {
    mem_free(services, table->slots, table->capacity * sizeof(map_slot));
    *table = (map){0};
}
