// Runs a workload on the test host with a fault injected, and tries again when a call fails.

#ifndef TESTS_FAULTS_DRIVER_H
#define TESTS_FAULTS_DRIVER_H

#include "support/deferred_executor.h"
#include "support/world.h"

// The world is SIDE by SIDE chunks from 0, 0, repeated without end, and its y starts at 0.
enum { SIDE = 3, CHUNKS = SIDE * SIDE, HEIGHT = 32 };

// The registry does not know the first, and a workload may make it forget the second's name.
enum { UNKNOWN_STATE = 999, FORGOTTEN_STATE = 77 };

typedef enum threading { NO_WORKERS, OWN_WORKERS, HOST_EXECUTOR, THREADINGS } threading;

typedef struct callback_facts {
    const char *name;
    const char *caller; // how the module names it when it refuses a call, or NULL
    wick_status status; // what a call returns after it fails, or WICK_OK if nothing shows
    bool can_fail;
    bool may_pass; // the module may also do without, and say nothing
} callback_facts;

extern const callback_facts callback_table[CALLBACKS];

// The latest object of each kind.
typedef struct objects {
    wick_handle world, lamp, buffer, edit, store, pipeline;
    wick_handle audience, layer, viewer, plane, plane_light, ambient;
} objects;

typedef struct driver {
    test_host *host;
    test_world *world;
    bool bound;
    atomic_bool swapping;
    atomic_bool noticed; // by a callback, which leaves work for another tick
    objects latest;
    pthread_mutex_t lock;
    objects shared; // `latest` after each step, under the lock

    threading workers;
    deferred_executor *holds_tasks; // or NULL, for an executor that starts a thread for each
    byte_buffer saved;
    uint32_t taken[4], stand_ins[2]; // by cell, and by kind of name

    uint64_t digest; // a sum, so that the order of results does not count
    wick_error error, cube_failure;
    int errors, errors_of_step;
    long failures_before_step;
    bool gives_up; // at the first error, by a jump to `exit`
    jmp_buf exit;
} driver;

// Makes a call whose last argument is `&d->error` until it works, and checks each failure.
#define STEP(call)                                                                                 \
    while (driver_must_repeat(d, (call), __FILE__, __LINE__))                                      \
    continue
// The same for a call of a table.
#define DO(table, name, ...)                                                                       \
    STEP(d->host->table.name(d->host->loader.engine, __VA_ARGS__, &d->error))

bool driver_must_repeat(driver *d, wick_status status, const char *file, int line);

// From now on, opening and swapping use the one copy of the module that this loads.
void keep_module_loaded(void);
// From now on the program ends, and names the latest callback, if none comes for half a minute.
void start_watchdog(void);
// As inject_fault, for one callback. No engine may be open.
void driver_inject(callback at, long nth, bool lasting);

// These add to the digest. The second takes the blocks, biomes and payloads.
void driver_record(driver *d, const void *bytes, size_t length);
void driver_record_world(driver *d);
void driver_record_light(driver *d, int chunk);

void driver_open(driver *d, uint64_t kept_bytes);
void driver_swap(driver *d);
// Ticks with a budget of units, and polls.
void driver_tick(driver *d, uint64_t units);
void driver_settle(driver *d);

typedef struct workload {
    const char *name;
    void (*run)(driver *d);
} workload;

typedef struct outcome {
    uint64_t digest; // of all the results, and the world at the end
    int errors;
} outcome;

// Runs a workload, closes its engine, and checks for leaks.
outcome driver_run(driver *d, const workload *what, threading workers, bool gives_up);

#endif
