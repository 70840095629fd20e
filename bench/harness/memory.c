#include "harness/memory.h"

#include <stdio.h>
#include <stdlib.h>

static void *or_exit(void *memory, size_t count, size_t size) {
    if (memory)
        return memory;
    fprintf(stderr, "wick-bench: no memory for %zu items of %zu bytes\n", count, size);
    exit(2);
}

void *bench_allocate(size_t count, size_t size) {
    return or_exit(calloc(count ? count : 1, size), count, size);
}

void *bench_resize(void *memory, size_t count, size_t size) {
    return or_exit(reallocarray(memory, count ? count : 1, size), count, size);
}
