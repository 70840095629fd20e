// The platform on POSIX.

#include "base/platform.h"

#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { NANOSECONDS_PER_SECOND = 1000000000 };

void mutex_init_recursive(mutex *m) {
    pthread_mutexattr_t recursive;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(m, &recursive);
    pthread_mutexattr_destroy(&recursive);
}

void condvar_init(condvar *c) {
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(c, &monotonic);
    pthread_condattr_destroy(&monotonic);
}

void condvar_wait_for(condvar *c, mutex *m, uint64_t nanoseconds) {
    const uint64_t end = monotonic_nanoseconds() + nanoseconds;
    const struct timespec until = {.tv_sec = (time_t)(end / NANOSECONDS_PER_SECOND),
                                   .tv_nsec = (long)(end % NANOSECONDS_PER_SECOND)};
    pthread_cond_timedwait(c, m, &until);
}

bool thread_start(thread_handle *thread, void *(*run)(void *context), void *context) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const bool started = pthread_create(thread, NULL, run, context) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

uint64_t monotonic_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NANOSECONDS_PER_SECOND + (uint64_t)now.tv_nsec;
}

uint32_t cpu_count(void) {
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online < 1 ? 1 : (uint32_t)online;
}

void *system_alloc(size_t bytes, size_t alignment) {
    if (alignment <= _Alignof(max_align_t))
        return malloc(bytes);
    void *memory;
    return posix_memalign(&memory, alignment, bytes) == 0 ? memory : NULL;
}

void system_free(void *memory) {
    free(memory);
}
