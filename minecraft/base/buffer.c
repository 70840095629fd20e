#include "minecraft/base/buffer.h"

#include <string.h>

bool buffer_reserve(buffer *target, size_t capacity) {
    if (target->bytes && capacity <= target->capacity)
        return true;
    // Doubling keeps a series of appends linear.
    size_t least = target->capacity ? target->capacity * 2 : 64;
    capacity = capacity > least ? capacity : least;
    uint8_t *bytes = mc_grow(target->allocator, target->bytes, target->capacity, capacity);
    if (!bytes)
        return false;
    target->bytes = bytes;
    target->capacity = capacity;
    return true;
}

bool buffer_append(buffer *target, const void *bytes, size_t size) {
    if (size == 0)
        return true;
    if (!buffer_reserve(target, target->size + size))
        return false;
    memcpy(target->bytes + target->size, bytes, size);
    target->size += size;
    return true;
}

void buffer_free(buffer *target) {
    mc_free(target->allocator, target->bytes, target->capacity);
    *target = (buffer){.allocator = target->allocator};
}
