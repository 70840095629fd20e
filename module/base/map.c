// The hash map, by open addressing.

#include "base/map.h"

#include "base/handover.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

// Up to the second, a map that fills and empties in every tick is not worth resizing.
enum { MIN_CAPACITY = 16, KEPT_CAPACITY = 128 };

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

void map_prefetch(const map *table, uint64_t key) {
    if (table->count)
        __builtin_prefetch(&table->slots[home(table, key)]);
}

static bool resize(map *table, const host_services *services, size_t capacity) {
    map fresh = {.capacity = capacity, .count = table->count};
    fresh.slots = mem_alloc_zeroed(services, fresh.capacity * sizeof(map_slot));
    if (!fresh.slots)
        return false;
    for (size_t i = 0; i < table->capacity; i++)
        if (table->slots[i].value)
            *find(&fresh, table->slots[i].key) = table->slots[i];
    map_free(table, services);
    *table = fresh;
    return true;
}

bool map_reserve(map *table, const host_services *services, size_t count) {
    if (count * 2 <= table->capacity)
        return true;
    size_t capacity = MIN_CAPACITY;
    while (capacity < count * 2)
        capacity *= 2;
    return resize(table, services, capacity);
}

bool map_put(map *table, const host_services *services, uint64_t key, void *value) {
    if (!map_reserve(table, services, table->count + 1))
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

void map_shrink(map *table, const host_services *services) {
    if (table->capacity <= KEPT_CAPACITY || table->count > table->capacity / 32)
        return;
    size_t capacity = MIN_CAPACITY;
    while (capacity < table->count * 4)
        capacity *= 2;
    if (table->count == 0)
        map_free(table, services);
    else
        resize(table, services, capacity);
}

void map_free(map *table, const host_services *services) {
    mem_free(services, table->slots, table->capacity * sizeof(map_slot));
    *table = (map){0};
}

uint64_t map_layout(void) {
    enum { REVISION = 1 };
    const uint64_t numbers[] = {REVISION,
                                home(&(map){.capacity = 1U << 30}, map_key(-3, 5)),
                                sizeof(map),
                                LAYOUT_FIELD(map, capacity),
                                LAYOUT_FIELD(map, count),
                                sizeof(map_slot),
                                LAYOUT_FIELD(map_slot, key)};
    return layout_hash(numbers, sizeof numbers);
}
