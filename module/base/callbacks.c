#include "base/callbacks.h"

wick_status callback_marks_init(callback_marks *marks, wick_error *error) {
    *marks = (callback_marks){0};
    if (!thread_key_create(&marks->key))
        return fail(error, WICK_SYSTEM, "the process has no thread key left for another engine");
    return WICK_OK;
}

void callback_marks_free(callback_marks *marks) {
    thread_key_delete(marks->key);
}

void callback_blame(callback_kind inside, wick_error *error) {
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
    };
    error_set(error, WICK_BUSY, "%s called back into the engine: make this call after it returns",
              names[inside]);
}
