// All that the module needs of the operating system: threads, locks, the clock, the CPU count and
// aligned memory. A port changes this file and platform.c, and no other.

#ifndef WICK_BASE_PLATFORM_H
#define WICK_BASE_PLATFORM_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A mutex or condition variable is initialised by a call, and is not moved afterwards.
typedef pthread_mutex_t mutex;
typedef pthread_cond_t condvar;
typedef pthread_t thread_handle;
typedef pthread_key_t thread_key; // names one thread-local pointer, which starts as NULL

// clang-format off
static inline void mutex_init(mutex *m) { pthread_mutex_init(m, NULL); }
static inline void mutex_destroy(mutex *m) { pthread_mutex_destroy(m); }
static inline void mutex_lock(mutex *m) { pthread_mutex_lock(m); }
static inline bool mutex_try_lock(mutex *m) { return pthread_mutex_trylock(m) == 0; }
static inline void mutex_unlock(mutex *m) { pthread_mutex_unlock(m); }

static inline void condvar_destroy(condvar *c) { pthread_cond_destroy(c); }
static inline void condvar_wait(condvar *c, mutex *m) { pthread_cond_wait(c, m); }
static inline void condvar_signal(condvar *c) { pthread_cond_signal(c); }
static inline void condvar_broadcast(condvar *c) { pthread_cond_broadcast(c); }

// Never 0. A later thread may get the id of one that has ended.
static inline uintptr_t thread_id(void) { return (uintptr_t)pthread_self(); }
static inline void thread_join(thread_handle thread) { pthread_join(thread, NULL); }

// A key has no destructor, which would run in the host's threads after the module is unloaded.
static inline bool thread_key_create(thread_key *key) { return !pthread_key_create(key, NULL); }
static inline void thread_key_delete(thread_key key) { pthread_key_delete(key); }
static inline void *thread_key_get(thread_key key) { return pthread_getspecific(key); }
static inline void thread_key_set(thread_key key, void *value) { pthread_setspecific(key, value); }
// clang-format on

void mutex_init_recursive(mutex *m);
void condvar_init(condvar *c);
// Waits at most so long, by the monotonic clock.
void condvar_wait_for(condvar *c, mutex *m, uint64_t nanoseconds);

// The thread starts with all signals blocked, as the host's signals belong on the host's threads.
bool thread_start(thread_handle *thread, void *(*run)(void *context), void *context);

uint64_t monotonic_nanoseconds(void);
// At least 1.
uint32_t cpu_count(void);

// NULL without memory. `alignment` is a power of two.
void *system_alloc(size_t bytes, size_t alignment);
void system_free(void *memory);

#endif
