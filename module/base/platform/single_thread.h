// Locks and threads where there is one thread, as in WebAssembly; see platform.h.

#ifndef WICK_BASE_PLATFORM_SINGLE_THREAD_H
#define WICK_BASE_PLATFORM_SINGLE_THREAD_H

#include <stdbool.h>
#include <stdint.h>

// It is counted all the same, as mutex_try_lock must fail on one that its caller holds.
typedef struct mutex {
    uint32_t depth;
    bool recursive;
} mutex;

typedef char condvar, thread_handle;
typedef void **thread_key;

// clang-format off
static inline void mutex_init(mutex *m) { *m = (mutex){0}; }
static inline void mutex_destroy(mutex *m) { (void)m; }
static inline void mutex_lock(mutex *m) { m->depth++; }
static inline bool mutex_try_lock(mutex *m) { return (!m->depth || m->recursive) && ++m->depth; }
static inline void mutex_unlock(mutex *m) { m->depth--; }

static inline void condvar_destroy(condvar *c) { (void)c; }
static inline void condvar_wait(condvar *c, mutex *m) { (void)c, (void)m; }
static inline void condvar_signal(condvar *c) { (void)c; }
static inline void condvar_broadcast(condvar *c) { (void)c; }

static inline uintptr_t thread_id(void) { return 1; }
static inline void thread_join(thread_handle thread) { (void)thread; }

static inline void *thread_key_get(thread_key key) { return *key; }
static inline void thread_key_set(thread_key key, void *value) { *key = value; }
// clang-format on

bool thread_key_create(thread_key *key);
void thread_key_delete(thread_key key);

#endif
