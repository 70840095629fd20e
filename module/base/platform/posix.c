// The platform on Linux, macOS and other POSIX systems.

#include "base/platform.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/syscall.h>

#include "base/platform/cgroup.h"
#endif

enum { NANOSECONDS_PER_SECOND = 1000000000 };

void mutex_init_recursive(mutex *m) {
    pthread_mutexattr_t recursive;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(m, &recursive);
    pthread_mutexattr_destroy(&recursive);
}

static struct timespec as_timespec(uint64_t nanoseconds) {
    return (struct timespec){.tv_sec = (time_t)(nanoseconds / NANOSECONDS_PER_SECOND),
                             .tv_nsec = (long)(nanoseconds % NANOSECONDS_PER_SECOND)};
}

#ifdef __APPLE__

// Its CLOCK_MONOTONIC counts whole microseconds, too coarse for a tick's budget.
#define STEADY_CLOCK CLOCK_UPTIME_RAW

void condvar_init(condvar *c) {
    pthread_cond_init(c, NULL);
}

void condvar_wait_for(condvar *c, mutex *m, uint64_t nanoseconds) {
    const struct timespec span = as_timespec(nanoseconds);
    pthread_cond_timedwait_relative_np(c, m, &span);
}

#else

#define STEADY_CLOCK CLOCK_MONOTONIC

void condvar_init(condvar *c) {
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, STEADY_CLOCK);
    pthread_cond_init(c, &monotonic);
    pthread_condattr_destroy(&monotonic);
}

void condvar_wait_for(condvar *c, mutex *m, uint64_t nanoseconds) {
    const struct timespec until = as_timespec(monotonic_nanoseconds() + nanoseconds);
    pthread_cond_timedwait(c, m, &until);
}

#endif

bool thread_start(thread_handle *thread, void *(*run)(void *context), void *context) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    size_t stack_bytes = 0;
    pthread_attr_getstacksize(&attributes, &stack_bytes);
    if (stack_bytes < MIN_WORKER_STACK_BYTES)
        pthread_attr_setstacksize(&attributes, MIN_WORKER_STACK_BYTES);

    // A fault whose signal is blocked kills the process without running the host's handler.
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    const bool started = pthread_create(thread, &attributes, run, context) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

static int scheduling_policy(void) {
#ifdef __linux__
    // glibc may answer from a stale copy, and musl refuses sched_getscheduler.
    return (int)syscall(SYS_sched_getscheduler, 0);
#else
    int policy = SCHED_OTHER;
    pthread_getschedparam(pthread_self(), &policy, &(struct sched_param){0});
    return policy;
#endif
}

void thread_become_worker(const char *name) {
#if defined(__APPLE__)
    pthread_setname_np(name);
#elif defined(__linux__)
    pthread_setname_np(pthread_self(), name);
#else
    (void)name;
#endif
    // A long task at real-time priority would starve the host's other threads.
    const int policy = scheduling_policy();
    if (policy == SCHED_FIFO || policy == SCHED_RR) {
        const struct sched_param usual = {
            .sched_priority =
                (sched_get_priority_min(SCHED_OTHER) + sched_get_priority_max(SCHED_OTHER)) / 2};
        pthread_setschedparam(pthread_self(), SCHED_OTHER, &usual);
    }
}

uint32_t process_id(void) {
    return (uint32_t)getpid();
}

uint64_t monotonic_nanoseconds(void) {
    struct timespec now;
    clock_gettime(STEADY_CLOCK, &now);
    return (uint64_t)now.tv_sec * NANOSECONDS_PER_SECOND + (uint64_t)now.tv_nsec;
}

uint32_t cpu_count(void) {
#ifdef __linux__
    cpu_set_t allowed;
    const long usable = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                            ? CPU_COUNT(&allowed)
                            : sysconf(_SC_NPROCESSORS_ONLN);
    const int64_t quota = cgroup_cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup");
    const int64_t count = quota < usable ? quota : usable;
#else
    const long count = sysconf(_SC_NPROCESSORS_ONLN);
#endif
    return count < 1 ? 1 : (uint32_t)count;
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

// One call costs less than a fault for each page. Linux has it from 5.14, and refuses it before.
void system_prefault(void *memory, size_t bytes) {
#ifdef __linux__
    enum { POPULATE_WRITE = 23 };
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), skipped = -(uintptr_t)memory % page;
    if (bytes > skipped)
        madvise((char *)memory + skipped, (bytes - skipped) / page * page, POPULATE_WRITE);
#else
    (void)memory, (void)bytes;
#endif
}
