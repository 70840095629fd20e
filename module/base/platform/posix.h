// Locks and threads on POSIX; see platform.h.

#ifndef WICK_BASE_PLATFORM_POSIX_H
#define WICK_BASE_PLATFORM_POSIX_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

typedef pthread_mutex_t mutex;
typedef pthread_cond_t condvar;
typedef pthread_t thread_handle;
typedef pthread_key_t thread_key;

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

// Every call of a table asks for it, and the thread pointer takes no call of the C library.
#if defined(__linux__) && (__GNUC__ >= 11 || __clang_major__ >= 14)
static inline uintptr_t thread_id(void) { return (uintptr_t)__builtin_thread_pointer(); }
#else
static inline uintptr_t thread_id(void) { return (uintptr_t)pthread_self(); }
#endif
static inline void thread_join(thread_handle thread) { pthread_join(thread, NULL); }

static inline bool thread_key_create(thread_key *key) { return !pthread_key_create(key, NULL); }
static inline void thread_key_delete(thread_key key) { pthread_key_delete(key); }
static inline void *thread_key_get(thread_key key) { return pthread_getspecific(key); }
static inline void thread_key_set(thread_key key, void *value) { pthread_setspecific(key, value); }
// clang-format on

#endif
