// Memory, log and clock, from the host or by default from the C library. Any thread may use them.

#ifndef WICK_BASE_SERVICES_H
#define WICK_BASE_SERVICES_H

#include <stdbool.h>
#include <stddef.h>

#include <wick/core.h>

#include "base/callbacks.h"

typedef struct host_services {
    wick_services host;
    callback_tracker *tracker;
    struct spare_pool *spares; // only in an engine that is prepared for a swap; see spares.h
} host_services;

// Checks what the host lends, which may be NULL. The caller sets `tracker`.
wick_status services_init(host_services *services, const wick_services *theirs, wick_error *error);

// NULL when memory is refused. Aligned to 16 bytes, and to a cache line from 512 bytes up.
void *mem_alloc(const host_services *services, size_t bytes);
void *mem_alloc_zeroed(const host_services *services, size_t bytes);
// `bytes` must be what was taken. NULL is ignored.
void mem_free(const host_services *services, void *memory, size_t bytes);

// Makes room for `needed` elements in the growing array at `*(T **)items`, keeping what it holds.
// Give it back with `*capacity * element_bytes`. On failure the array is unchanged.
bool mem_reserve(const host_services *services, void *items, size_t *capacity, size_t needed,
                 size_t element_bytes);

// Makes such an array smaller if `used` elements fill very little of it, and keeps those. Without
// memory it does nothing.
void mem_shrink(const host_services *services, void *items, size_t *capacity, size_t used,
                size_t element_bytes);

void log_line(const host_services *services, uint32_t level, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

uint64_t clock_now(const host_services *services);

#endif
