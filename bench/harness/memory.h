// Allocation for the benchmarks. Running out ends the program with a message, so that no timed loop
// carries an error path for it.

#ifndef BENCH_HARNESS_MEMORY_H
#define BENCH_HARNESS_MEMORY_H

#include <stddef.h>

// Both results go to free. The first is zeroed.
void *bench_allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *bench_resize(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));

#endif
