// Fault injection. Every callback of the test host reports here first, and fails if it is told to.
// A program has one injector, as some callbacks have no context.

#ifndef TESTS_SUPPORT_FAULTS_H
#define TESTS_SUPPORT_FAULTS_H

#include <stdatomic.h>

#include "support/check.h"

// clang-format off
typedef enum callback {
    AT_ALLOCATE, AT_DEALLOCATE, AT_LOG, AT_CLOCK, AT_SUBMIT, AT_THREAD_START,
    AT_DESCRIBE, AT_NAME_OF, AT_ID_OF,
    AT_ACQUIRE, AT_RELEASE, AT_VIEW_BLOCKS, AT_VIEW_LIGHT, AT_WRITE_SECTION, AT_WRITE_CELLS,
    AT_READ_BIOMES, AT_WRITE_BIOMES, AT_LIST_PAYLOADS, AT_WRITE_PAYLOAD,
    AT_DELIVER, AT_WRITE, AT_ENCODE, AT_DECODE, AT_TAKE, AT_MISSING, AT_STAGE,
    CALLBACKS
} callback;
// clang-format on

// Sets of callbacks.
#define ONLY(at) (1U << (at))
#define BLOCK_WRITES (ONLY(AT_WRITE_SECTION) | ONLY(AT_WRITE_CELLS))
#define SUPPLIER_CALLBACKS (ONLY(AT_WRITE_PAYLOAD + 1) - ONLY(AT_ACQUIRE))

typedef struct fault_injector {
    void (*_Atomic hook)(callback at); // optional: runs first in every callback
    atomic_long calls[CALLBACKS];      // since a host was last opened
    atomic_long injected;              // failures since inject_fault
    _Atomic callback latest;

    // Set by inject_fault.
    atomic_uint targets;
    atomic_long nth, target_calls;
    atomic_bool lasting;
} fault_injector;

extern fault_injector faults;

// Counts a callback, and says whether it must fail. Any thread.
bool must_fail(callback at);
#define MAY_FAIL(at)                                                                               \
    do {                                                                                           \
        if (must_fail(at))                                                                         \
            return WICK_SYSTEM;                                                                    \
    } while (0)

long callback_count(uint32_t set);

// Fails the nth call from now among a set of callbacks, and if `lasting` all after it. An nth of 0
// fails none.
void inject_fault(uint32_t set, long nth, bool lasting);
void fail_allocation(long nth, bool lasting);
// Keeps the count of those injected. Closing a host does this too.
void stop_faults(void);

// Takes a call whose last argument is `&error`, which it declares. The call may fail once, with
// the status that the injected fault calls for. Faults then stop, and the call must work.
#define assert_recovers(call)                                                                      \
    for (wick_error error = {0}; must_retry((call), &error, __FILE__, __LINE__);)                  \
    continue
bool must_retry(wick_status status, const wick_error *error, const char *file, int line);

#endif
