// A hash table that interns names, each with a dense number and a value.
//
// Threads: one may add while any number read, with no lock. That is safe because nothing is ever
// removed, changed or freed: a reader that still holds the arrays from before a resize only misses
// the newest names.

#ifndef MC_BASE_NAME_INDEX_H
#define MC_BASE_NAME_INDEX_H

#include <stdatomic.h>
#include <stdint.h>

#include "minecraft/base/arena.h"
#include "minecraft/base/text.h"

typedef struct mc_name_entry {
    uint64_t hash;
    void *value;
    uint32_t number; // in the order of adding, from 0
    uint32_t length;
    char name[]; // terminated
} mc_name_entry;

// Empty when zeroed.
typedef struct mc_names {
    _Atomic(struct name_arrays *) arrays;
    _Atomic(uint32_t) count;
} mc_names;

uint32_t mc_names_count(const mc_names *index);

// Both return NULL if there is no such entry.
const mc_name_entry *mc_names_find(const mc_names *index, mc_text name);
const mc_name_entry *mc_names_at(const mc_names *index, uint32_t number);

// Returns the entry of `name`, which is made with `value` if there was none, or NULL.
const mc_name_entry *mc_names_add(mc_names *index, mc_arena *arena, mc_text name, void *value,
                                  mc_error *why);

#endif
