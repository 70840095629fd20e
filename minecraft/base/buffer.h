// A run of bytes, or of items of one size, that grows at its end. Zeroed, it is empty.

#ifndef MC_BASE_BUFFER_H
#define MC_BASE_BUFFER_H

#include <stdbool.h>
#include <stdint.h>

#include "minecraft/base/memory.h"

typedef struct buffer {
    uint8_t *bytes;
    size_t size, capacity;
    const mc_allocator *allocator;
} buffer;

// Makes room for `capacity` bytes in all. Both calls may move the bytes, and fail only when memory
// runs out, which leaves the buffer as it was.
bool buffer_reserve(buffer *target, size_t capacity);
bool buffer_append(buffer *target, const void *bytes, size_t size);

void buffer_free(buffer *target);

#endif
