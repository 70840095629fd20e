#include "base/services.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/sized.h"

static void *default_allocate(void *context, uint64_t bytes, uint64_t alignment) {
    (void)context;
    if (alignment <= _Alignof(max_align_t))
        return malloc(bytes);
    void *memory;
    return posix_memalign(&memory, alignment, bytes) == 0 ? memory : NULL;
}

static void default_deallocate(void *context, void *memory, uint64_t bytes, uint64_t alignment) {
    (void)context, (void)bytes, (void)alignment;
    free(memory);
}

static uint64_t default_now(void *context) {
    (void)context;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

wick_status services_init(services *lent, const wick_services *theirs, wick_error *error) {
    *lent = (services){0};
    if (theirs)
        TRY(sized_read(lent, sizeof *lent, theirs, "wick_services", error));
    if (!lent->allocate != !lent->deallocate)
        return fail(error, WICK_INVALID,
                    "wick_services needs both allocate and deallocate, or neither");
    if (!lent->allocate) {
        lent->allocate = default_allocate;
        lent->deallocate = default_deallocate;
    }
    if (!lent->now)
        lent->now = default_now;
    return WICK_OK;
}

static size_t alignment_for(size_t bytes) {
    return bytes >= 512 ? 64 : 16;
}

void *memory_take(const services *lent, size_t bytes) {
    return lent->allocate(lent->context, bytes ? bytes : 1, alignment_for(bytes));
}

void *memory_take_zeroed(const services *lent, size_t bytes) {
    void *memory = memory_take(lent, bytes);
    return memory ? memset(memory, 0, bytes) : NULL;
}

void memory_give(const services *lent, void *memory, size_t bytes) {
    if (memory)
        lent->deallocate(lent->context, memory, bytes ? bytes : 1, alignment_for(bytes));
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
    if (!lent->log)
        return;
    char line[600];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    lent->log(lent->context, level, line);
}
