#include "minecraft/base/name_index.h"

#include <xxhash.h>

#define FIRST_CAPACITY 64U

typedef _Atomic(const mc_name_entry *) name_slot;

typedef struct name_arrays {
    size_t capacity; // a power of two
    const mc_name_entry **by_number;
    name_slot slots[]; // twice the capacity, probed linearly
} name_arrays;

uint32_t mc_names_count(const mc_names *index) {
    return atomic_load_explicit(&index->count, memory_order_acquire);
}

const mc_name_entry *mc_names_at(const mc_names *index, uint32_t number) {
    if (number >= mc_names_count(index))
        return NULL;
    const name_arrays *arrays = atomic_load_explicit(&index->arrays, memory_order_acquire);
    return arrays->by_number[number];
}

const mc_name_entry *mc_names_find(const mc_names *index, mc_text name) {
    const name_arrays *arrays = atomic_load_explicit(&index->arrays, memory_order_acquire);
    if (!arrays)
        return NULL;
    uint64_t hash = XXH3_64bits(name.bytes, name.length);
    size_t mask = 2 * arrays->capacity - 1;
    for (size_t slot = hash & mask;; slot = (slot + 1) & mask) {
        const mc_name_entry *entry =
            atomic_load_explicit(&arrays->slots[slot], memory_order_acquire);
        if (!entry || (entry->hash == hash && entry->length == name.length &&
                       memcmp(entry->name, name.bytes, name.length) == 0))
            return entry;
    }
}

static void fill_slot(name_arrays *arrays, const mc_name_entry *entry) {
    size_t mask = 2 * arrays->capacity - 1;
    size_t slot = entry->hash & mask;
    while (atomic_load_explicit(&arrays->slots[slot], memory_order_relaxed))
        slot = (slot + 1) & mask;
    atomic_store_explicit(&arrays->slots[slot], entry, memory_order_release);
}

// Returns arrays with room for one more entry, or NULL.
static name_arrays *make_room(mc_names *index, mc_arena *arena, mc_error *why) {
    name_arrays *old = atomic_load_explicit(&index->arrays, memory_order_relaxed);
    if (old && mc_names_count(index) < old->capacity)
        return old;
    size_t capacity = old ? 2 * old->capacity : FIRST_CAPACITY;
    name_arrays *grown =
        mc_arena_allocate(arena, sizeof *grown + 2 * capacity * sizeof(name_slot), why);
    const mc_name_entry **by_number = mc_arena_allocate(arena, capacity * sizeof *by_number, why);
    if (!grown || !by_number)
        return NULL;
    grown->capacity = capacity;
    grown->by_number = by_number;
    for (size_t i = 0; old && i < old->capacity; i++) {
        by_number[i] = old->by_number[i];
        fill_slot(grown, by_number[i]);
    }
    atomic_store_explicit(&index->arrays, grown, memory_order_release);
    return grown;
}

const mc_name_entry *mc_names_add(mc_names *index, mc_arena *arena, mc_text name, void *value,
                                  mc_error *why) {
    const mc_name_entry *existing = mc_names_find(index, name);
    if (existing)
        return existing;
    name_arrays *arrays = make_room(index, arena, why);
    mc_name_entry *entry = mc_arena_allocate(arena, sizeof *entry + name.length + 1, why);
    if (!arrays || !entry)
        return NULL;
    entry->hash = XXH3_64bits(name.bytes, name.length);
    entry->value = value;
    entry->number = mc_names_count(index);
    entry->length = (uint32_t)name.length;
    memcpy(entry->name, name.bytes, name.length);
    // In this order, so that whoever finds the name can also use its number.
    arrays->by_number[entry->number] = entry;
    atomic_store_explicit(&index->count, entry->number + 1, memory_order_release);
    fill_slot(arrays, entry);
    return entry;
}
