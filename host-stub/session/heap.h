// The allocator beneath an arena: jemalloc, or the C library's in a build with a sanitizer.

#ifndef HOST_SESSION_HEAP_H
#define HOST_SESSION_HEAP_H

#include <stddef.h>

#include "session/arena.h"

bool heap_create(heap *own, mc_error *why);
void heap_destroy(heap *own);
void *heap_allocate(heap *own, size_t bytes, size_t alignment);
void heap_free(heap *own, void *block, size_t bytes, size_t alignment);

// Fills in the allocator's name and what it holds.
void heap_measure(heap *own, arena_statistics *statistics);

#endif
