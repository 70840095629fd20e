// Which of the host's callbacks each thread is in, so that a call from one can be refused.
//
// The module holds locks and half-done work around its callbacks. So every call of the host's code
// lies between callback_begin and callback_end, and every call of a table starts with engine_check.
// The tracker belongs to the engine: unlike a thread-local variable, it leaves nothing in the
// host's threads, and cannot abort for want of memory.

#ifndef WICK_BASE_CALLBACKS_H
#define WICK_BASE_CALLBACKS_H

#include <stdatomic.h>
#include <stdint.h>

#include "base/error.h"
#include "base/platform.h"

typedef enum callback_kind {
    NO_CALLBACK,
    CALLBACK_ALLOCATOR,
    CALLBACK_LOG,
    CALLBACK_CLOCK,
    CALLBACK_EXECUTOR,
    CALLBACK_REGISTRY,
    CALLBACK_SUPPLIER,
    CALLBACK_DELIVER,
    CALLBACK_WRITE,
    CALLBACK_CODEC,
    CALLBACK_TAKE,
    CALLBACK_MISSING,
    CALLBACK_STAGE,
    CALLBACK_TRANSFORM,
    CALLBACK_KINDS,
} callback_kind;

// A callback_kind. Or, in a supplier's callback that writes blocks, the address of its own_write.
typedef uintptr_t callback_mark;

static inline callback_kind callback_kind_of(callback_mark mark) {
    return mark < CALLBACK_KINDS ? (callback_kind)mark : CALLBACK_SUPPLIER;
}

enum { THREAD_SLOT_BITS = 6 };

// The first thread that hashes to a slot keeps it. Each fills a cache line, against false sharing.
typedef struct thread_slot {
    _Alignas(64) _Atomic uintptr_t thread;
    _Atomic callback_mark inside; // atomic, as a later thread may have the same id
} thread_slot;

typedef struct callback_tracker {
    thread_slot slots[1 << THREAD_SLOT_BITS];
    thread_key key; // for a thread whose slot is taken; it is slower
} callback_tracker;

wick_status callback_tracker_init(callback_tracker *tracker, wick_error *error);
void callback_tracker_free(callback_tracker *tracker);

static inline thread_slot *thread_slot_home(callback_tracker *tracker) {
    return &tracker->slots[thread_id() * UINT64_C(0x9E3779B97F4A7C15) >> (64 - THREAD_SLOT_BITS)];
}

// This thread's slot, or NULL if another thread has it.
static inline thread_slot *thread_slot_of(callback_tracker *tracker) {
    const uintptr_t self = thread_id();
    thread_slot *slot = thread_slot_home(tracker);
    uintptr_t owner = atomic_load_explicit(&slot->thread, memory_order_relaxed);
    if (__builtin_expect(owner == self, 1))
        return slot;
    return owner == 0 && atomic_compare_exchange_strong(&slot->thread, &owner, self) ? slot : NULL;
}

// One thread's innermost callback, and where that is noted.
typedef struct callback_frame {
    thread_slot *slot;
    thread_key key;
    callback_mark inside;
} callback_frame;

static inline callback_frame callback_current(callback_tracker *tracker) {
    callback_frame now = {.key = tracker->key};
    now.slot = thread_slot_of(tracker);
    now.inside = now.slot ? atomic_load_explicit(&now.slot->inside, memory_order_relaxed)
                          : (callback_mark)thread_key_get(now.key);
    return now;
}

// As callback_current's `inside`, but NO_CALLBACK for a thread without a slot. It calls nothing.
static inline callback_mark callback_mark_in_slot(callback_tracker *tracker) {
    thread_slot *slot = thread_slot_home(tracker);
    return atomic_load_explicit(&slot->thread, memory_order_relaxed) == thread_id()
               ? atomic_load_explicit(&slot->inside, memory_order_relaxed)
               : NO_CALLBACK;
}

// Restores the frame that callback_begin returned.
static inline void callback_end(callback_frame outer) {
    if (outer.slot)
        atomic_store_explicit(&outer.slot->inside, outer.inside, memory_order_relaxed);
    else
        thread_key_set(outer.key, (void *)outer.inside);
}

// Notes that this thread enters a callback, and returns the frame that it was in.
static inline callback_frame callback_begin(callback_tracker *tracker, callback_mark inner) {
    const callback_frame outer = callback_current(tracker);
    callback_end((callback_frame){outer.slot, outer.key, inner});
    return outer;
}

// Runs a statement that calls the host.
#define CALL_HOST(tracker, which, ...)                                                             \
    do {                                                                                           \
        const callback_frame outer_ = callback_begin(tracker, which);                              \
        __VA_ARGS__;                                                                               \
        callback_end(outer_);                                                                      \
    } while (0)

// Says in `error` that a call from this callback is refused with WICK_BUSY.
void callback_reentry_error(callback_kind inside, wick_error *error) __attribute__((cold));

#endif
