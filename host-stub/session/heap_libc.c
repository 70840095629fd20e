#include "session/heap.h"

#include <stdlib.h>

bool heap_create(unsigned *heap, problem *why) {
    (void)why;
    *heap = 0;
    return true;
}

void heap_destroy(unsigned heap) {
    (void)heap;
}

void *heap_allocate(unsigned heap, size_t bytes, size_t alignment) {
    (void)heap;
    void *block;
    alignment = alignment < sizeof block ? sizeof block : alignment;
    return posix_memalign(&block, alignment, bytes) == 0 ? block : NULL;
}

void heap_free(void *block, size_t bytes, size_t alignment) {
    (void)bytes, (void)alignment;
    free(block);
}

void heap_measure(unsigned heap, arena_statistics *statistics) {
    (void)heap;
    statistics->allocator = "libc";
}
