#include "minecraft/base/memory.h"

#include <stdlib.h>
#include <string.h>

void *mc_alloc_zeroed(const mc_allocator *allocator, size_t bytes) {
    void *memory = allocator ? allocator->allocate(allocator->context, bytes) : calloc(1, bytes);
    return allocator && memory ? memset(memory, 0, bytes) : memory;
}

void *mc_grow(const mc_allocator *allocator, void *memory, size_t old_bytes, size_t bytes) {
    if (!allocator)
        return realloc(memory, bytes);
    void *grown = allocator->allocate(allocator->context, bytes);
    if (grown && memory) {
        memcpy(grown, memory, old_bytes);
        mc_free(allocator, memory, old_bytes);
    }
    return grown;
}

void mc_free(const mc_allocator *allocator, void *memory, size_t bytes) {
    if (!allocator)
        free(memory);
    else if (memory)
        allocator->deallocate(allocator->context, memory, bytes);
}
