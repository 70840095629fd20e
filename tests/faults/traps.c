#include "traps.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FAILS .can_fail = true, .told = WICK_HOST_FAILED

const trap_facts trap_table[TRAPS] = {
    [AT_ALLOCATE] = {"allocate", "the allocator", WICK_NO_MEMORY, .can_fail = true,
                     .may_pass = true},
    [AT_DEALLOCATE] = {"deallocate", .caller = "the allocator"},
    [AT_LOG] = {"log", .caller = "the log"},
    [AT_CLOCK] = {"now", .caller = "the clock"},
    [AT_SUBMIT] = {"submit", "the executor", .can_fail = true, .may_pass = true},
    [AT_THREAD_START] = {"pthread_create", NULL, .can_fail = true, .may_pass = true},
    [AT_DESCRIBE] = {"describe", "the registry", FAILS},
    [AT_NAME_OF] = {"name_of", "the registry", FAILS},
    [AT_ID_OF] = {"id_of", "the registry", FAILS},
    [AT_ACQUIRE] = {"acquire", "a supplier", FAILS},
    [AT_RELEASE] = {"release", .caller = "a supplier"},
    [AT_VIEW_BLOCKS] = {"view_blocks", "a supplier", FAILS},
    [AT_VIEW_LIGHT] = {"view_light", "a supplier", FAILS},
    [AT_WRITE_SECTION] = {"write_section", "a supplier", FAILS},
    [AT_WRITE_CELLS] = {"write_cells", "a supplier", FAILS},
    [AT_READ_BIOMES] = {"read_biomes", "a supplier", FAILS},
    [AT_WRITE_BIOMES] = {"write_biomes", "a supplier", FAILS},
    [AT_LIST_PAYLOADS] = {"list_payloads", "a supplier", FAILS},
    [AT_WRITE_PAYLOAD] = {"write_payload", "a supplier", FAILS},
    [AT_DELIVER] = {"deliver", "deliver", FAILS},
    [AT_WRITE] = {"write", "a write function", FAILS},
    // A chunk that cannot be encoded to keep within a budget stays decoded.
    [AT_ENCODE] = {"encode", "a codec", FAILS, .may_pass = true},
    [AT_DECODE] = {"decode", "a codec", FAILS},
    [AT_TAKE] = {"take", "a taker", FAILS},
    [AT_MISSING] = {"missing", .caller = "missing"},
    [AT_STAGE] = {"stage", "a generation stage", .can_fail = true, .told = WICK_SYSTEM},
};

static struct {
    trap at;
    long nth;
    atomic_bool lasting;
    void (*hook)(trap at);
    atomic_long counts[TRAPS], failures, springs;
    _Atomic trap latest;
} traps;

// The counts are relaxed, so that they hide no race from ThreadSanitizer.
static long count_up(atomic_long *count) {
    return atomic_fetch_add_explicit(count, 1, memory_order_relaxed) + 1;
}

bool trap_springs(trap at) {
    count_up(&traps.springs);
    atomic_store_explicit(&traps.latest, at, memory_order_relaxed);
    if (traps.hook)
        traps.hook(at);
    const long count = count_up(&traps.counts[at]);
    if (at != traps.at || traps.nth == 0 || count < traps.nth ||
        (count > traps.nth && !traps.lasting))
        return false;
    count_up(&traps.failures);
    return true;
}

void traps_arm(trap at, long nth, bool lasting) {
    traps.at = at;
    traps.nth = nth;
    traps.lasting = lasting;
    traps.failures = 0;
    for (int i = 0; i < TRAPS; i++)
        traps.counts[i] = 0;
}

void traps_heal(void) {
    traps.lasting = false;
}

trap traps_armed(void) {
    return traps.at;
}

long traps_failures(void) {
    return traps.failures;
}

long trap_count(trap at) {
    return traps.counts[at];
}

void traps_set_hook(void (*hook)(trap at)) {
    traps.hook = hook;
}

// A sanitizer must see each thread start, and may be linked into the program itself.
static int start_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                        void *argument) {
    void *symbol = dlsym(RTLD_DEFAULT, "__interceptor_pthread_create");
    symbol = symbol ? symbol : dlsym(RTLD_NEXT, "pthread_create");
    __typeof__(start_thread) *real;
    memcpy(&real, &symbol, sizeof real);
    return real(thread, attributes, run, argument);
}

// The program exports this, so the module finds it before the C library's.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                   void *argument) {
    return trap_springs(AT_THREAD_START) ? EAGAIN : start_thread(thread, attributes, run, argument);
}

void start_host_thread(void *(*run)(void *), void *argument) {
    pthread_t thread;
    if (start_thread(&thread, NULL, run, argument) != 0)
        abort();
    pthread_detach(thread);
}

// It counts naps rather than time, so a program that was suspended is not taken for a stuck one.
static void *watch(void *unused) {
    (void)unused;
    for (long seen = -1, naps = 0; naps < 30; naps++) {
        sleep(1);
        const long springs = atomic_load_explicit(&traps.springs, memory_order_relaxed);
        naps = springs == seen ? naps : 0;
        seen = springs;
    }
    fprintf(stderr, "deadlock, in or after the callback %s\n", trap_table[traps.latest].name);
    abort();
}

void traps_start_watchdog(void) {
    start_host_thread(watch, NULL);
}
