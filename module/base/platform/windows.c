// The platform on Windows.

#include "base/platform.h"

#include <malloc.h>
#include <process.h>
#include <stdatomic.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

enum {
    NANOSECONDS_PER_SECOND = 1000000000,
    NANOSECONDS_PER_MILLISECOND = 1000000,
    // A timed wait ends only on a tick of the system's timer, by default 64 times a second.
    TIMER_TICK_MILLISECONDS = 16,
};

_Static_assert(sizeof(SRWLOCK) == sizeof(void *) && sizeof(CONDITION_VARIABLE) == sizeof(void *),
               "platform/windows.h spells out these types");

// clang-format off
static SRWLOCK *lock_of(mutex *m) { return (SRWLOCK *)&m->lock; }
static CONDITION_VARIABLE *variable_of(condvar *c) { return (CONDITION_VARIABLE *)&c->variable; }

void mutex_init(mutex *m) { *m = (mutex){0}; }
void mutex_init_recursive(mutex *m) { *m = (mutex){.recursive = true}; }
void mutex_destroy(mutex *m) { (void)m; }

void condvar_init(condvar *c) { InitializeConditionVariable(variable_of(c)); }
void condvar_destroy(condvar *c) { (void)c; }
void condvar_signal(condvar *c) { WakeConditionVariable(variable_of(c)); }
void condvar_broadcast(condvar *c) { WakeAllConditionVariable(variable_of(c)); }

uintptr_t thread_id(void) { return GetCurrentThreadId(); }
uint32_t process_id(void) { return GetCurrentProcessId(); }

bool thread_key_create(thread_key *key) { return (*key = TlsAlloc()) != TLS_OUT_OF_INDEXES; }
void thread_key_delete(thread_key key) { TlsFree(key); }
void *thread_key_get(thread_key key) { return TlsGetValue(key); }
void thread_key_set(thread_key key, void *value) { TlsSetValue(key, value); }

void *system_alloc(size_t bytes, size_t alignment) { return _aligned_malloc(bytes, alignment); }
void system_free(void *memory) { _aligned_free(memory); }
// clang-format on

static bool may_reenter(mutex *m) {
    return m->recursive && atomic_load_explicit(&m->owner, memory_order_relaxed) == thread_id();
}

static void note_entry(mutex *m) {
    if (m->recursive && m->depth++ == 0)
        atomic_store_explicit(&m->owner, GetCurrentThreadId(), memory_order_relaxed);
}

void mutex_lock(mutex *m) {
    if (!may_reenter(m))
        AcquireSRWLockExclusive(lock_of(m));
    note_entry(m);
}

bool mutex_try_lock(mutex *m) {
    if (!may_reenter(m) && !TryAcquireSRWLockExclusive(lock_of(m)))
        return false;
    note_entry(m);
    return true;
}

void mutex_unlock(mutex *m) {
    if (m->recursive) {
        if (--m->depth > 0)
            return;
        atomic_store_explicit(&m->owner, 0, memory_order_relaxed);
    }
    ReleaseSRWLockExclusive(lock_of(m));
}

void condvar_wait(condvar *c, mutex *m) {
    SleepConditionVariableSRW(variable_of(c), lock_of(m), INFINITE, 0);
}

// It stops a timer tick short, and only yields in the last one, so as to keep a budget of 2 ms.
void condvar_wait_for(condvar *c, mutex *m, uint64_t nanoseconds) {
    const uint64_t milliseconds = nanoseconds / NANOSECONDS_PER_MILLISECOND;
    if (milliseconds > TIMER_TICK_MILLISECONDS) {
        const DWORD timeout = (DWORD)min(milliseconds, INFINITE) - TIMER_TICK_MILLISECONDS;
        SleepConditionVariableSRW(variable_of(c), lock_of(m), timeout, 0);
        return;
    }
    mutex_unlock(m);
    SwitchToThread();
    mutex_lock(m);
}

static unsigned __stdcall run_thread(void *context) {
    const thread_handle *thread = context;
    thread->run(thread->context);
    return 0;
}

bool thread_start(thread_handle *thread, void *(*run)(void *context), void *context) {
    *thread = (thread_handle){.run = run, .context = context};
    thread->handle = (void *)_beginthreadex(NULL, MIN_WORKER_STACK_BYTES, run_thread, thread,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->handle != NULL;
}

void thread_join(thread_handle thread) {
    WaitForSingleObject(thread.handle, INFINITE);
    CloseHandle(thread.handle);
}

// A thread inherits no priority here. Naming came with Windows 10 1607, so it is looked up.
void thread_become_worker(const char *name) {
    typedef HRESULT(WINAPI * set_name_fn)(HANDLE thread, PCWSTR name);
    const set_name_fn set_name = (set_name_fn)(void (*)(void))GetProcAddress(
        GetModuleHandleW(L"kernelbase.dll"), "SetThreadDescription");
    wchar_t wide[16];
    if (set_name && MultiByteToWideChar(CP_UTF8, 0, name, -1, wide, ARRAYSIZE(wide)))
        set_name(GetCurrentThread(), wide);
}

uint64_t monotonic_nanoseconds(void) {
    LARGE_INTEGER now, frequency;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    const uint64_t ticks = now.QuadPart, per_second = frequency.QuadPart;
    return ticks / per_second * NANOSECONDS_PER_SECOND +
           ticks % per_second * NANOSECONDS_PER_SECOND / per_second;
}

uint32_t cpu_count(void) {
    const uint32_t all = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    DWORD_PTR allowed = 0, present;
    // The mask is empty for a process that spans processor groups.
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present);
    uint32_t count = allowed ? (uint32_t)__builtin_popcountll(allowed) : all;

    // A container's quota is its job's hard cap, in ten-thousandths of the machine.
    const DWORD capped = JOB_OBJECT_CPU_RATE_CONTROL_ENABLE | JOB_OBJECT_CPU_RATE_CONTROL_HARD_CAP;
    JOBOBJECT_CPU_RATE_CONTROL_INFORMATION job;
    if (QueryInformationJobObject(NULL, JobObjectCpuRateControlInformation, &job, sizeof job,
                                  NULL) &&
        (job.ControlFlags & capped) == capped)
        count = min(count, (job.CpuRate * all + 9999) / 10000);
    return max(count, 1);
}

void system_prefault(void *memory, size_t bytes) {
    (void)memory, (void)bytes;
}
