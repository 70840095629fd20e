// The blocks that the module is having the host write, on each thread that is in such a callback.
//
// A host may write through its usual code, which reports every block. The module has reported these
// already, and a second report of each would be slow, and would make light count it twice.

#ifndef WICK_WORLD_OWN_WRITES_H
#define WICK_WORLD_OWN_WRITES_H

#include <stdatomic.h>

#include "base/cpu.h"
#include "base/platform.h"
#include "section/bit_plane.h"

typedef struct own_write {
    int32_t x, y, z; // the section
    const bit_plane *cells;
} own_write;

typedef struct write_slot {
    _Atomic uintptr_t thread; // 0 if it is free
    const own_write *write;   // only that thread uses it
} write_slot;

// All zeros is empty. More threads than this seldom write to one world at once, and then the
// reports of the others merely count as any do.
typedef struct own_writes {
    atomic_uint taken; // how many slots, so that other notices need not search them
    write_slot slots[8];
} own_writes;

#define EACH_WRITE_SLOT(slot, all)                                                                 \
    for (write_slot * (slot) = (all)->slots;                                                       \
         (slot) < (all)->slots + sizeof(all)->slots / sizeof *(all)->slots; (slot)++)

// Returns what to give own_write_end, which may be NULL. `write` must last until then.
static inline write_slot *own_write_begin(own_writes *all, const own_write *write) {
    EACH_WRITE_SLOT(slot, all) {
        uintptr_t nobody = 0;
        if (atomic_compare_exchange_strong(&slot->thread, &nobody, thread_id())) {
            slot->write = write;
            all->taken++;
            return slot;
        }
    }
    return NULL;
}

static inline void own_write_end(own_writes *all, write_slot *slot) {
    if (!slot)
        return;
    all->taken--;
    atomic_store_explicit(&slot->thread, 0, memory_order_release);
}

// The cells of this section that the calling thread is having written, or NULL.
ALWAYS_INLINE const bit_plane *own_write_cells(own_writes *all, int32_t x, int32_t y, int32_t z) {
    if (atomic_load_explicit(&all->taken, memory_order_relaxed) == 0)
        return NULL;
    const uintptr_t self = thread_id();
    EACH_WRITE_SLOT(slot, all) {
        if (atomic_load_explicit(&slot->thread, memory_order_relaxed) != self)
            continue;
        const own_write *write = slot->write;
        return write->x == x && write->y == y && write->z == z ? write->cells : NULL;
    }
    return NULL;
}

#endif
