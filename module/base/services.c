#include "base/services.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/error.h"
#include "base/sized.h"

wick_status services_init(services *lent, const wick_services *theirs, wick_error *error) {
    *lent = (services){0};
    if (theirs)
        TRY(sized_read_callbacks(&lent->host, sizeof lent->host, theirs, "wick_services", error));
    if (!lent->host.allocate != !lent->host.deallocate)
        return fail(error, WICK_INVALID,
                    "wick_services needs both allocate and deallocate, or neither");
    return WICK_OK;
}

static size_t alignment_for(size_t bytes) {
    return bytes >= 512 ? 64 : 16;
}

void *memory_take(const services *lent, size_t bytes) {
    const size_t size = bytes ? bytes : 1, alignment = alignment_for(bytes);
    void *memory;
    if (lent->host.allocate)
        CALL_HOST(lent->marks, CALLBACK_ALLOCATOR,
                  memory = lent->host.allocate(lent->host.context, size, alignment));
    else
        memory = system_alloc(size, alignment);
    return memory;
}

void *memory_take_zeroed(const services *lent, size_t bytes) {
    void *memory = memory_take(lent, bytes);
    return memory ? memset(memory, 0, bytes) : NULL;
}

void memory_give(const services *lent, void *memory, size_t bytes) {
    if (!memory)
        return;
    if (lent->host.deallocate)
        CALL_HOST(lent->marks, CALLBACK_ALLOCATOR,
                  lent->host.deallocate(lent->host.context, memory, bytes ? bytes : 1,
                                        alignment_for(bytes)));
    else
        system_free(memory);
}

bool memory_reserve(const services *lent, void *items, size_t *capacity, size_t needed,
                    size_t element_bytes) {
    if (needed <= *capacity)
        return true;
    if (needed > SIZE_MAX / 4 / element_bytes)
        return false;
    size_t grown = *capacity ? *capacity : 8;
    while (grown < needed)
        grown *= 2;
    void *larger = memory_take(lent, grown * element_bytes);
    if (!larger)
        return false;
    void *old;
    memcpy(&old, items, sizeof old);
    if (old)
        memcpy(larger, old, *capacity * element_bytes);
    memory_give(lent, old, *capacity * element_bytes);
    memcpy(items, &larger, sizeof larger);
    *capacity = grown;
    return true;
}

void log_line(const services *lent, uint32_t level, const char *format, ...) {
    if (!lent->host.log)
        return;
    char line[600];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    message_tidy(line);
    CALL_HOST(lent->marks, CALLBACK_LOG, lent->host.log(lent->host.context, level, line));
}

uint64_t clock_now(const services *lent) {
    if (!lent->host.now)
        return monotonic_nanoseconds();
    uint64_t now;
    CALL_HOST(lent->marks, CALLBACK_CLOCK, now = lent->host.now(lent->host.context));
    return now;
}
