// Locks and threads on Windows; see platform.h. The types are spelt out, since the macros of
// <windows.h> take names such as `near` and `min` from all that includes it.

#ifndef WICK_BASE_PLATFORM_WINDOWS_H
#define WICK_BASE_PLATFORM_WINDOWS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct mutex {
    void *lock; // an SRWLOCK
    // Only a recursive mutex keeps these two.
    _Atomic uint32_t owner;
    uint32_t depth;
    bool recursive;
} mutex;

typedef struct condvar {
    void *variable; // a CONDITION_VARIABLE
} condvar;

typedef struct thread_handle {
    void *handle;
    void *(*run)(void *context);
    void *context;
} thread_handle;

typedef uint32_t thread_key;

void mutex_init(mutex *m);
void mutex_destroy(mutex *m);
void mutex_lock(mutex *m);
bool mutex_try_lock(mutex *m);
void mutex_unlock(mutex *m);

void condvar_destroy(condvar *c);
void condvar_wait(condvar *c, mutex *m);
void condvar_signal(condvar *c);
void condvar_broadcast(condvar *c);

uintptr_t thread_id(void);
void thread_join(thread_handle thread);

bool thread_key_create(thread_key *key);
void thread_key_delete(thread_key key);
void *thread_key_get(thread_key key);
void thread_key_set(thread_key key, void *value);

#endif
