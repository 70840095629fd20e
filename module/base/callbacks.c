// Sets up the callback tracker, and words the error for a call made from a callback.

#include "base/callbacks.h"

wick_status callback_tracker_init(callback_tracker *tracker, wick_error *error) {
    *tracker = (callback_tracker){0};
    if (!thread_key_create(&tracker->key))
        return fail(error, WICK_SYSTEM, "the process has no thread key left for another engine");
    return WICK_OK;
}

void callback_tracker_free(callback_tracker *tracker) {
    thread_key_delete(tracker->key);
}

void callback_reentry_error(callback_kind inside, wick_error *error) {
    static const char *const names[] = {
        [CALLBACK_ALLOCATOR] = "the allocator",
        [CALLBACK_LOG] = "the log",
        [CALLBACK_CLOCK] = "the clock",
        [CALLBACK_EXECUTOR] = "the executor",
        [CALLBACK_REGISTRY] = "the registry",
        [CALLBACK_SUPPLIER] = "a supplier",
        [CALLBACK_DELIVER] = "a job's deliver",
        [CALLBACK_WRITE] = "a write function",
        [CALLBACK_CODEC] = "a codec",
        [CALLBACK_TAKE] = "a taker of payloads",
        [CALLBACK_MISSING] = "unpack's missing",
        [CALLBACK_STAGE] = "a generation stage",
        [CALLBACK_TRANSFORM] = "a transform",
    };
    error_set(error, WICK_BUSY, "%s called back into the engine: make this call after it returns",
              names[inside]);
}
