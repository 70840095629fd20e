// Every callback of the test's host springs a trap, which may fail it or do something else there.
// There is one set in a program, as a thread's start has no context.

#ifndef TESTS_FAULTS_TRAPS_H
#define TESTS_FAULTS_TRAPS_H

#include <stdbool.h>

#include <wick/base.h>

typedef enum trap {
    AT_ALLOCATE,
    AT_DEALLOCATE,
    AT_LOG,
    AT_CLOCK,
    AT_SUBMIT,
    AT_THREAD_START,
    AT_DESCRIBE,
    AT_NAME_OF,
    AT_ID_OF,
    AT_ACQUIRE,
    AT_RELEASE,
    AT_VIEW_BLOCKS,
    AT_VIEW_LIGHT,
    AT_WRITE_SECTION,
    AT_WRITE_CELLS,
    AT_READ_BIOMES,
    AT_WRITE_BIOMES,
    AT_LIST_PAYLOADS,
    AT_WRITE_PAYLOAD,
    AT_DELIVER,
    AT_WRITE,
    AT_ENCODE,
    AT_DECODE,
    AT_TAKE,
    AT_MISSING,
    AT_STAGE,
    TRAPS
} trap;

typedef struct trap_facts {
    const char *name;
    const char *caller; // how the module names it when it refuses a call, or NULL
    wick_status told;   // what the host is told of a failure, or WICK_OK if it is told nothing
    bool can_fail;
    bool may_pass; // the module may also do without, and say nothing
} trap_facts;

extern const trap_facts trap_table[TRAPS];

// Says whether the callback must fail. Any thread.
bool trap_springs(trap at);

// Forgets all counts, and fails the nth spring of one trap, and if `lasting` all after it. An nth
// of 0 fails none. No engine may be open.
void traps_arm(trap at, long nth, bool lasting);
// Ends a lasting failure.
void traps_heal(void);
trap traps_armed(void);
long traps_failures(void);
long trap_count(trap at);

// Runs in every callback, or is NULL. No engine may be open.
void traps_set_hook(void (*hook)(trap at));

// From now on the program ends, and names the latest trap, if none springs for half a minute.
void traps_start_watchdog(void);
// Starts a detached thread past the trap.
void start_host_thread(void *(*run)(void *), void *argument);

#endif
