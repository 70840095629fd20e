#include "session/heap.h"

#include <stdlib.h>

bool heap_create(heap *own, mc_error *why) {
    (void)own, (void)why;
    return true;
}

void heap_destroy(heap *own) {
    (void)own;
}

void *heap_allocate(heap *own, size_t bytes, size_t alignment) {
    (void)own;
    void *block;
    alignment = alignment < sizeof block ? sizeof block : alignment;
    return posix_memalign(&block, alignment, bytes) == 0 ? block : NULL;
}

void heap_free(heap *own, void *block, size_t bytes, size_t alignment) {
    (void)own, (void)bytes, (void)alignment;
    free(block);
}

void heap_measure(heap *own, arena_statistics *statistics) {
    (void)own;
    statistics->allocator = "libc";
}
