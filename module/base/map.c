// The hash map, by open addressing. A map that outgrows MAX_KEYS is split into submaps by the top
// bits of the hash, and those in their turn by the next bits.

#include "base/map.h"

#include "base/cpu.h"
#include "base/handover.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

// Up to the second, a map that fills and empties in every tick is not worth resizing.
enum { MIN_CAPACITY = 16, KEPT_CAPACITY = 128 };
enum { MAX_KEYS = 4096, SUBMAP_BITS = 5, SUBMAPS = 1 << SUBMAP_BITS };
// Where in the hash a submap's index lies. The bits below the last choose slots.
enum { FIRST_SHIFT = 64 - SUBMAP_BITS, LAST_SHIFT = 32 };

static uint64_t hash_of(uint64_t key) {
    return XXH3_64bits(&key, sizeof key);
}

static map *submap_for(const map *table, uint64_t hash, int shift) {
    return &table->submaps[(hash >> shift) % SUBMAPS];
}

static const map *leaf_for(const map *table, uint64_t hash) {
    for (int shift = FIRST_SHIFT; table->split; shift -= SUBMAP_BITS)
        table = submap_for(table, hash, shift);
    return table;
}

// The slot that holds the key, or the empty one where it belongs.
static map_slot *find(const map *leaf, uint64_t key, uint64_t hash) {
    const size_t mask = leaf->capacity - 1;
    size_t i = hash & mask;
    while (leaf->slots[i].value && leaf->slots[i].key != key)
        i = (i + 1) & mask;
    return &leaf->slots[i];
}

void *map_get(const map *table, uint64_t key) {
    const uint64_t hash = hash_of(key);
    const map *leaf = leaf_for(table, hash);
    return leaf->count ? find(leaf, key, hash)->value : NULL;
}

void map_prefetch(const map *table, uint64_t key) {
    const uint64_t hash = hash_of(key);
    const map *leaf = leaf_for(table, hash);
    if (leaf->count)
        __builtin_prefetch(&leaf->slots[hash & (leaf->capacity - 1)]);
}

// The leaf must have room, and none of the keys.
static void copy_keys(map *leaf, const map *from) {
    for (size_t i = 0; i < (from->split ? SUBMAPS : from->capacity) && from->count; i++) {
        if (from->split)
            copy_keys(leaf, &from->submaps[i]);
        else if (from->slots[i].value)
            *find(leaf, from->slots[i].key, hash_of(from->slots[i].key)) = from->slots[i];
    }
}

// Makes the map one leaf, with room for that many keys.
static bool resize(map *table, const host_services *services, size_t room) {
    map fresh = {.capacity = MIN_CAPACITY, .count = table->count};
    while (fresh.capacity < room * 2)
        fresh.capacity *= 2;
    fresh.slots = mem_alloc_zeroed(services, fresh.capacity * sizeof(map_slot));
    if (!fresh.slots)
        return false;
    copy_keys(&fresh, table);
    map_free(table, services);
    *table = fresh;
    return true;
}

static bool put(map *table, const host_services *services, map_slot added, uint64_t hash,
                int shift);

// Gives each submap room for its share of `room` keys.
static bool split(map *leaf, const host_services *services, size_t room, int shift) {
    map fresh = {.submaps = mem_alloc_zeroed(services, SUBMAPS * sizeof *leaf),
                 .capacity = 2 * MAX_KEYS,
                 .split = true};
    if (!fresh.submaps)
        return false;
    const size_t share = room / SUBMAPS < MAX_KEYS ? room / SUBMAPS : MAX_KEYS;
    bool moved = true;
    for (size_t i = 0; i < SUBMAPS && moved; i++)
        moved = resize(&fresh.submaps[i], services, share);
    for (size_t i = 0; i < leaf->capacity && moved; i++)
        moved = !leaf->slots[i].value ||
                put(&fresh, services, leaf->slots[i], hash_of(leaf->slots[i].key), shift);
    map_free(moved ? leaf : &fresh, services);
    if (moved)
        *leaf = fresh;
    return moved;
}

static bool reserve(map *table, const host_services *services, size_t room, int shift) {
    if (table->split || room * 2 <= table->capacity)
        return true;
    return room > MAX_KEYS && shift >= LAST_SHIFT ? split(table, services, room + room / 8, shift)
                                                  : resize(table, services, room);
}

static void prefetch_all(const map *table) {
    for (size_t i = 0; table->split && i < SUBMAPS; i++)
        prefetch_all(&table->submaps[i]);
    if (!table->split)
        prefetch_bytes(table->slots, table->capacity * sizeof *table->slots);
}

// Spare memory is cold, and fetching it in order costs less than a miss for each key.
bool map_reserve(map *table, const host_services *services, size_t count) {
    const bool reserved = reserve(table, services, count, FIRST_SHIFT);
    prefetch_all(table);
    return reserved;
}

static bool put(map *table, const host_services *services, map_slot added, uint64_t hash,
                int shift) {
    if (!reserve(table, services, table->count + 1, shift))
        return false;
    if (table->split) {
        map *submap = submap_for(table, hash, shift);
        const size_t before = submap->count;
        const bool done = put(submap, services, added, hash, shift - SUBMAP_BITS);
        table->count += submap->count - before;
        return done;
    }
    map_slot *slot = find(table, added.key, hash);
    table->count += !slot->value;
    *slot = added;
    return true;
}

bool map_put(map *table, const host_services *services, uint64_t key, void *value) {
    return put(table, services, (map_slot){key, value}, hash_of(key), FIRST_SHIFT);
}

// Later slots move back into the gap unless that would put them before their home.
static void close_gap(const map *leaf, size_t gap) {
    const size_t mask = leaf->capacity - 1;
    for (size_t i = (gap + 1) & mask; leaf->slots[i].value; i = (i + 1) & mask) {
        if (((i - hash_of(leaf->slots[i].key)) & mask) >= ((i - gap) & mask)) {
            leaf->slots[gap] = leaf->slots[i];
            gap = i;
        }
    }
    leaf->slots[gap].value = NULL;
}

void *map_remove(map *table, uint64_t key) {
    const uint64_t hash = hash_of(key);
    const map *leaf = leaf_for(table, hash);
    map_slot *found = leaf->count ? find(leaf, key, hash) : NULL;
    void *value = found ? found->value : NULL;
    if (!value)
        return NULL;
    close_gap(leaf, (size_t)(found - leaf->slots));
    for (int shift = FIRST_SHIFT; table->split; shift -= SUBMAP_BITS) {
        table->count--;
        table = submap_for(table, hash, shift);
    }
    table->count--;
    return value;
}

void map_shrink(map *table, const host_services *services) {
    while (table->split && table->count > table->capacity / 32)
        table = &table->submaps[table->next_to_shrink++ % SUBMAPS];
    if (table->capacity <= KEPT_CAPACITY || table->count > table->capacity / 32)
        return;
    if (table->count == 0)
        map_free(table, services);
    else
        resize(table, services, table->count * 2);
}

void map_clear(map *table) {
    for (size_t i = 0; table->split && i < SUBMAPS; i++)
        map_clear(&table->submaps[i]);
    if (!table->split && table->count > 0)
        memset(table->slots, 0, table->capacity * sizeof *table->slots);
    table->count = 0;
}

static size_t own_bytes(const map *table) {
    return table->split ? SUBMAPS * sizeof *table : table->capacity * sizeof(map_slot);
}

void map_free(map *table, const host_services *services) {
    for (size_t i = 0; table->split && i < SUBMAPS; i++)
        map_free(&table->submaps[i], services);
    mem_free(services, table->slots, own_bytes(table));
    *table = (map){0};
}

bool map_copy(map *to, const host_services *services, const map *from) {
    if (from->count == 0)
        return true;
    void *memory = (from->split ? mem_alloc_zeroed : mem_alloc)(services, own_bytes(from));
    if (!memory)
        return false;
    *to = *from;
    to->slots = from->split ? memory : memcpy(memory, from->slots, own_bytes(from));
    bool copied = true;
    for (size_t i = 0; from->split && i < SUBMAPS && copied; i++)
        copied = map_copy(&to->submaps[i], services, &from->submaps[i]);
    if (!copied)
        map_free(to, services);
    return copied;
}

static const map_slot *next_in(const map *table, const map_slot *after, int shift) {
    if (!table->split) {
        for (size_t i = after ? (size_t)(after - table->slots) + 1 : 0; i < table->capacity; i++)
            if (table->slots[i].value)
                return &table->slots[i];
        return NULL;
    }
    const map_slot *next = NULL;
    for (const map *submap = after ? submap_for(table, hash_of(after->key), shift) : table->submaps;
         !next && submap < table->submaps + SUBMAPS; submap++, after = NULL)
        next = next_in(submap, after, shift - SUBMAP_BITS);
    return next;
}

const map_slot *map_next(const map *table, const map_slot *after) {
    return next_in(table, after, FIRST_SHIFT);
}

uint64_t map_layout(void) {
    enum { REVISION = 2 };
    const uint64_t numbers[] = {REVISION,
                                hash_of(map_key(-3, 5)),
                                SUBMAP_BITS,
                                sizeof(map),
                                LAYOUT_FIELD(map, count),
                                LAYOUT_FIELD(map, capacity),
                                LAYOUT_FIELD(map, split),
                                LAYOUT_FIELD(map, next_to_shrink),
                                sizeof(map_slot),
                                LAYOUT_FIELD(map_slot, key)};
    return layout_hash(numbers, sizeof numbers);
}
