// Calls to the host's allocator, log and clock, and their defaults.

#include "base/services.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/error.h"
#include "base/sized.h"
#include "base/spares.h"

wick_status services_init(host_services *services, const wick_services *theirs, wick_error *error) {
    *services = (host_services){0};
    if (theirs)
        TRY(sized_read_callbacks(&services->host, sizeof services->host, theirs, "wick_services",
                                 error));
    if (!services->host.allocate != !services->host.deallocate)
        return fail(error, WICK_INVALID,
                    "wick_services needs both allocate and deallocate, or neither");
    return WICK_OK;
}

// Memory that is passed in a swap is freed by the next module, so this rule is part of the
// handover.
static size_t alignment_for(size_t bytes) {
    return bytes >= 512 ? 64 : 16;
}

void *mem_alloc(const host_services *services, size_t bytes) {
    const size_t size = bytes ? bytes : 1, alignment = alignment_for(bytes);
    void *memory = services->spares ? spares_take(services->spares, bytes, true) : NULL;
    if (memory)
        return memory;
    if (services->host.allocate)
        CALL_HOST(services->tracker, CALLBACK_ALLOCATOR,
                  memory = services->host.allocate(services->host.context, size, alignment));
    else
        memory = system_alloc(size, alignment);
    return memory;
}

void *mem_alloc_zeroed(const host_services *services, size_t bytes) {
    void *memory = services->spares ? spares_take(services->spares, bytes, false) : NULL;
    if (memory)
        return memory;
    memory = mem_alloc(services, bytes);
    return memory ? memset(memory, 0, bytes) : NULL;
}

void mem_free(const host_services *services, void *memory, size_t bytes) {
    if (!memory || (services->spares && spares_keep(services->spares, memory, bytes)))
        return;
    if (services->host.deallocate)
        CALL_HOST(services->tracker, CALLBACK_ALLOCATOR,
                  services->host.deallocate(services->host.context, memory, bytes ? bytes : 1,
                                            alignment_for(bytes)));
    else
        system_free(memory);
}

// Moves the first `kept` elements to an array with room for `needed`.
static bool reallocate(const host_services *services, void *items, size_t *capacity, size_t needed,
                       size_t kept, size_t element_bytes) {
    size_t room = 8;
    while (room < needed)
        room *= 2;
    void *fresh = mem_alloc(services, room * element_bytes);
    if (!fresh)
        return false;
    void *old;
    memcpy(&old, items, sizeof old);
    if (old)
        memcpy(fresh, old, kept * element_bytes);
    mem_free(services, old, *capacity * element_bytes);
    memcpy(items, &fresh, sizeof fresh);
    *capacity = room;
    return true;
}

bool mem_reserve(const host_services *services, void *items, size_t *capacity, size_t needed,
                 size_t element_bytes) {
    return needed <= *capacity ||
           (needed <= SIZE_MAX / 4 / element_bytes &&
            reallocate(services, items, capacity, needed, *capacity, element_bytes));
}

void mem_shrink(const host_services *services, void *items, size_t *capacity, size_t used,
                size_t element_bytes) {
    enum { KEPT_BYTES = 16 << 10 };
    if (*capacity * element_bytes > KEPT_BYTES && used < *capacity / 16)
        reallocate(services, items, capacity, used, used, element_bytes);
}

void log_line(const host_services *services, uint32_t level, const char *format, ...) {
    if (!services->host.log)
        return;
    char line[600];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    message_sanitize(line);
    CALL_HOST(services->tracker, CALLBACK_LOG,
              services->host.log(services->host.context, level, line));
}

uint64_t clock_now(const host_services *services) {
    if (!services->host.now)
        return monotonic_nanoseconds();
    uint64_t now;
    CALL_HOST(services->tracker, CALLBACK_CLOCK, now = services->host.now(services->host.context));
    return now;
}
