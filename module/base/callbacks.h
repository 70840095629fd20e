// Which of the host's callbacks each thread is in, so that a call from one can be refused.
//
// The module holds locks and half-done work around its callbacks. So every call of the host's code
// lies between callback_begin and callback_end, and every call of a table starts with engine_check.
// The marks are the engine's: unlike a thread-local variable, they leave nothing in the host's
// threads, and cannot abort for want of memory.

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
} callback_kind;

enum { SEAT_BITS = 6 };

// The first thread to come keeps a seat for good. It is a cache line long, so that no two threads
// write to the same.
typedef struct callback_seat {
    _Alignas(64) _Atomic uintptr_t thread;
    _Atomic callback_kind inside; // atomic, as a later thread may have the same id
} callback_seat;

typedef struct callback_marks {
    callback_seat seats[1 << SEAT_BITS];
    thread_key key; // for a thread whose seat is taken; it is slower
} callback_marks;

wick_status callback_marks_init(callback_marks *marks, wick_error *error);
void callback_marks_free(callback_marks *marks);

// This thread's, or NULL if it must use the key.
static inline callback_seat *callback_seat_of(callback_marks *marks) {
    const uintptr_t self = thread_id();
    callback_seat *seat = &marks->seats[self * UINT64_C(0x9E3779B97F4A7C15) >> (64 - SEAT_BITS)];
    uintptr_t holder = atomic_load_explicit(&seat->thread, memory_order_relaxed);
    if (__builtin_expect(holder == self, 1))
        return seat;
    return holder == 0 && atomic_compare_exchange_strong(&seat->thread, &holder, self) ? seat
                                                                                       : NULL;
}

// One thread's innermost callback, and where that is noted.
typedef struct callback_mark {
    callback_seat *seat;
    thread_key key;
    callback_kind inside;
} callback_mark;

static inline callback_mark callback_current(callback_marks *marks) {
    callback_mark now = {.key = marks->key};
    now.seat = callback_seat_of(marks);
    now.inside = now.seat ? atomic_load_explicit(&now.seat->inside, memory_order_relaxed)
                          : (callback_kind)(uintptr_t)thread_key_get(now.key);
    return now;
}

// Puts a mark back.
static inline void callback_end(callback_mark outer) {
    if (outer.seat)
        atomic_store_explicit(&outer.seat->inside, outer.inside, memory_order_relaxed);
    else
        thread_key_set(outer.key, (void *)(uintptr_t)outer.inside);
}

// Returns the mark that it replaces.
static inline callback_mark callback_begin(callback_marks *marks, callback_kind inner) {
    const callback_mark outer = callback_current(marks);
    callback_end((callback_mark){outer.seat, outer.key, inner});
    return outer;
}

// Runs a statement that calls the host.
#define CALL_HOST(marks, which, ...)                                                               \
    do {                                                                                           \
        const callback_mark outer_ = callback_begin(marks, which);                                 \
        __VA_ARGS__;                                                                               \
        callback_end(outer_);                                                                      \
    } while (0)

// Says in `error` that a call from this callback is refused with WICK_BUSY.
void callback_blame(callback_kind inside, wick_error *error) __attribute__((cold));

#endif
