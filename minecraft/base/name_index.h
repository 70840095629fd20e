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

typedef struct name_entry {
    uint64_t hash;
    void *value;
    uint32_t number; // in the order of adding, from 0
    uint32_t length;
    char name[]; // terminated
} name_entry;

// Empty when zeroed.
typedef struct name_index {
    _Atomic(struct name_arrays *) arrays;
    _Atomic(uint32_t) count;
} name_index;

uint32_t name_index_count(const name_index *index);

// Both return NULL if there is no such entry.
const name_entry *name_index_find(const name_index *index, block_text name);
const name_entry *name_index_at(const name_index *index, uint32_t number);

// Returns the entry of `name`, which is made with `value` if there was none, or NULL.
const name_entry *name_index_add(name_index *index, block_arena *arena, block_text name,
                                 void *value, problem *why);

#endif
