// Copy on write: a count of an object's owners, who may be on any threads.

#ifndef WICK_SECTION_SHARES_H
#define WICK_SECTION_SHARES_H

#include <stdatomic.h>
#include <stdbool.h>

// The first field of a shared object. It counts the owners beyond the first, so it starts as zero.
typedef struct shares {
    atomic_uint others;
} shares;

// Adds an owner to the object, which may be NULL, and returns it.
static inline void *share_add(void *object) {
    if (object)
        atomic_fetch_add_explicit(&((shares *)object)->others, 1, memory_order_relaxed);
    return object;
}

// Only a sole owner may change the object.
static inline bool is_shared(const void *object) {
    return atomic_load_explicit(&((const shares *)object)->others, memory_order_acquire) > 0;
}

// Gives up the caller's share, and says whether it must now free the object. NULL is ignored.
static inline bool share_drop(void *object) {
    return object &&
           (!is_shared(object) ||
            atomic_fetch_sub_explicit(&((shares *)object)->others, 1, memory_order_acq_rel) == 0);
}

#endif
