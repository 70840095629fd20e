// Copy on write: a count of an object's owners, who may be on any threads.

#ifndef WICK_BASE_REFCOUNT_H
#define WICK_BASE_REFCOUNT_H

#include <stdatomic.h>
#include <stdbool.h>

// The first field of a shared object. It counts the owners beyond the first, so it starts as zero.
typedef struct refcount {
    atomic_uint others;
} refcount;

// Adds an owner to the object, which may be NULL, and returns it.
static inline void *ref_retain(void *object) {
    if (object)
        atomic_fetch_add_explicit(&((refcount *)object)->others, 1, memory_order_relaxed);
    return object;
}

// Only a sole owner may change the object.
static inline bool ref_is_shared(const void *object) {
    return atomic_load_explicit(&((const refcount *)object)->others, memory_order_acquire) > 0;
}

// Gives up the caller's share, and says whether it must now free the object. NULL is ignored.
static inline bool ref_release(void *object) {
    return object &&
           (!ref_is_shared(object) ||
            atomic_fetch_sub_explicit(&((refcount *)object)->others, 1, memory_order_acq_rel) == 0);
}

#endif
