#include "support/faults.h"

fault_injector faults;

// Relaxed, so that counting hides no race from ThreadSanitizer.
static long count_up(atomic_long *count) {
    return atomic_fetch_add_explicit(count, 1, memory_order_relaxed) + 1;
}

bool must_fail(callback at) {
    atomic_store_explicit(&faults.latest, at, memory_order_relaxed);
    void (*const hook)(callback) = faults.hook;
    if (hook)
        hook(at);
    count_up(&faults.calls[at]);
    const long nth = faults.nth;
    if (nth == 0 || !(faults.targets & ONLY(at)))
        return false;
    const long call = count_up(&faults.target_calls);
    if (call < nth || (call > nth && !faults.lasting))
        return false;
    count_up(&faults.injected);
    return true;
}

long callback_count(uint32_t set) {
    long count = 0;
    for (callback at = 0; at < CALLBACKS; at++)
        count += set & ONLY(at) ? faults.calls[at] : 0;
    return count;
}

void inject_fault(uint32_t set, long nth, bool lasting) {
    stop_faults();
    faults.injected = faults.target_calls = 0;
    faults.targets = set;
    faults.lasting = lasting;
    faults.nth = nth;
}

void fail_allocation(long nth, bool lasting) {
    inject_fault(ONLY(AT_ALLOCATE), nth, lasting);
}

void stop_faults(void) {
    faults.nth = 0;
}

bool must_retry(wick_status status, const wick_error *error, const char *file, int line) {
    if (status == WICK_OK)
        return false;
    const wick_status expected =
        faults.targets == ONLY(AT_ALLOCATE) ? WICK_NO_MEMORY : WICK_HOST_FAILED;
    require(faults.nth && faults.injected && status == expected && error->status == status,
            "%s:%d: status %d: %s", file, line, status, error->message);
    stop_faults();
    return true;
}
