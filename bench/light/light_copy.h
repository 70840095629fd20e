// A host's own copy of an area's light, which is where both engines' results go.

#ifndef BENCH_LIGHT_LIGHT_COPY_H
#define BENCH_LIGHT_LIGHT_COPY_H

#include <string.h>

#include "queue/queue.h"

// One block of memory, so that two results can be compared as bytes: a level for every section of
// every kind, then as many arrays. The array of a uniform section is not written.
typedef struct light_copy {
    queue_area area;
    size_t entry_count, bytes;
    uint8_t *memory;
} light_copy;

void light_copy_init(light_copy *copy, const queue_area *area);
void light_copy_free(light_copy *copy);

// The section must lie in the area, or just below or above it.
size_t light_copy_entry(const light_copy *copy, uint32_t kind, int32_t x, int32_t section_y,
                        int32_t z);

static inline uint8_t *light_copy_level(const light_copy *copy, size_t entry) {
    return &copy->memory[entry];
}

static inline uint8_t *light_copy_array(const light_copy *copy, size_t entry) {
    return &copy->memory[copy->bytes - (copy->entry_count - entry) * WICK_LIGHT_BYTES];
}

// With memcpy, GCC would use a string instruction that is slower than the C library's loop.
static inline void light_copy_put(const light_copy *copy, size_t entry, const void *array) {
    memmove(light_copy_array(copy, entry), array, WICK_LIGHT_BYTES);
}

// The `deliver` of a job whose context is a light_copy. It refuses a chunk that does not fit.
wick_status light_copy_deliver(void *context, const wick_chunk_light *light);

#endif
