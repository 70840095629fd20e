// All that the module needs of the operating system: threads, locks, the clock, the CPU count and
// aligned memory. A port is a header and a source in base/platform/.
//
// The port's header supplies these types and their calls:
//
//   mutex           mutex_init, mutex_destroy, mutex_lock, mutex_try_lock, mutex_unlock
//   condvar         condvar_destroy, condvar_wait, condvar_signal, condvar_broadcast
//   thread_handle   thread_join, and thread_id, which is never 0. A later thread may get the id of
//                   one that has ended
//   thread_key      thread_key_create, thread_key_delete, thread_key_get, thread_key_set. A key
//                   names one thread-local pointer, which starts as NULL. It has no destructor,
//                   which would run in the host's threads after the module is unloaded
//
// A mutex or condition variable is initialised by a call, and is not moved afterwards. A condition
// variable never waits with a recursive mutex.

#ifndef WICK_BASE_PLATFORM_H
#define WICK_BASE_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32)
#include "base/platform/windows.h"
#elif defined(__wasm__)
#include "base/platform/single_thread.h"
#else
#include "base/platform/posix.h"
#endif

// Marks the one symbol that the module exports.
#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

// Hosts' callbacks run on the workers, and musl's default stack is only 128 KiB.
enum { MIN_WORKER_STACK_BYTES = 2 << 20 };

void mutex_init_recursive(mutex *m);
void condvar_init(condvar *c);
// Waits at most so long, by the monotonic clock. It may return early for no reason.
void condvar_wait_for(condvar *c, mutex *m, uint64_t nanoseconds);

// The host's signals belong on the host's threads, so the thread starts with all blocked but those
// that a fault raises. `*thread` must stay where it is until it is joined.
bool thread_start(thread_handle *thread, void *(*run)(void *context), void *context);
// Names the calling thread, in at most 15 bytes, and drops a real-time policy that it inherited.
void thread_become_worker(const char *name);

// Never 0. It differs in a forked child, which has none of its parent's threads.
uint32_t process_id(void);

uint64_t monotonic_nanoseconds(void);
// The CPUs that this thread may use, by its affinity and its container's quota. At least 1.
uint32_t cpu_count(void);

// NULL without memory. `alignment` is a power of two.
void *system_alloc(size_t bytes, size_t alignment);
void system_free(void *memory);
// A hint that all this memory, from any allocator, is about to be written.
void system_prefault(void *memory, size_t bytes);

#endif
