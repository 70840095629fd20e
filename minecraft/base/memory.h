// All memory comes from an allocator that the caller gives. Whatever works with a block table uses
// the table's; a buffer or an arena carries its own.

#ifndef MC_BASE_MEMORY_H
#define MC_BASE_MEMORY_H

#include <stddef.h>

// It must outlive what it allocates, and serve every thread that uses it. A NULL allocator stands
// for the C library's, whose memory `free` may release.
typedef struct mc_allocator {
    void *context;
    // `bytes` is above 0. Returns memory that is aligned for any type, or NULL.
    void *(*allocate)(void *context, size_t bytes);
    void (*deallocate)(void *context, void *memory, size_t bytes);
} mc_allocator;

// As calloc and realloc, but told the old size. Growing from NULL allocates without zeroing.
void *mc_alloc_zeroed(const mc_allocator *allocator, size_t bytes);
void *mc_grow(const mc_allocator *allocator, void *memory, size_t old_bytes, size_t bytes);
// `bytes` is what was allocated. NULL memory is ignored.
void mc_free(const mc_allocator *allocator, void *memory, size_t bytes);

#endif
