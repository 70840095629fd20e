// Which of the host's callbacks each thread is in, so that a call from one can be refused.
//
// The module holds locks and half-done work around its callbacks. So every call of the host's code
// lies between callback_begin and callback_end, and every call of a table starts with engine_check.
// The mark is a key of the engine's, with no destructor: unlike a thread-local variable, it leaves
// nothing in the host's threads, and cannot abort for want of memory.

#ifndef WICK_BASE_CALLBACKS_H
#define WICK_BASE_CALLBACKS_H

#include <pthread.h>
#include <stdint.h>

#include "base/error.h"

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

typedef struct callback_marks {
    pthread_key_t key;
} callback_marks;

wick_status callback_marks_init(callback_marks *marks, wick_error *error);
void callback_marks_free(callback_marks marks);

// The innermost on this thread.
static inline callback_kind callback_current(callback_marks marks) {
    return (callback_kind)(uintptr_t)pthread_getspecific(marks.key);
}

static inline void callback_end(callback_marks marks, callback_kind outer) {
    pthread_setspecific(marks.key, (void *)(uintptr_t)outer);
}

// Returns what callback_end needs.
static inline callback_kind callback_begin(callback_marks marks, callback_kind inner) {
    const callback_kind outer = callback_current(marks);
    pthread_setspecific(marks.key, (void *)(uintptr_t)inner);
    return outer;
}

// Runs a statement that calls the host.
#define CALL_HOST(marks, which, ...)                                                               \
    do {                                                                                           \
        const callback_kind outer_ = callback_begin(marks, which);                                 \
        __VA_ARGS__;                                                                               \
        callback_end(marks, outer_);                                                               \
    } while (0)

// Says in `error` that a call from this callback is refused with WICK_BUSY.
void callback_blame(callback_kind inside, wick_error *error) __attribute__((cold));

#endif
