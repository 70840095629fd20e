// The platform where there is one thread. No worker starts, so all work runs within the calls.

#include "base/platform.h"

#include <stdlib.h>
#include <time.h>

// clang-format off
void mutex_init_recursive(mutex *m) { *m = (mutex){.recursive = true}; }
void condvar_init(condvar *c) { *c = 0; }
void condvar_wait_for(condvar *c, mutex *m, uint64_t nanoseconds) { (void)c, (void)m, (void)nanoseconds; }

void thread_become_worker(const char *name) { (void)name; }
uint32_t process_id(void) { return 1; }
uint32_t cpu_count(void) { return 1; }

bool thread_key_create(thread_key *key) { return (*key = calloc(1, sizeof **key)) != NULL; }
void thread_key_delete(thread_key key) { free(key); }

void system_free(void *memory) { free(memory); }
// clang-format on

bool thread_start(thread_handle *thread, void *(*run)(void *context), void *context) {
    (void)thread, (void)run, (void)context;
    return false;
}

uint64_t monotonic_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

void *system_alloc(size_t bytes, size_t alignment) {
    return aligned_alloc(alignment, (bytes + alignment - 1) & ~(alignment - 1));
}

void system_prefault(void *memory, size_t bytes) {
    (void)memory, (void)bytes;
}
