// A host of every feature, whose callbacks are all trapped, and which tries again when a call
// fails.

#ifndef TESTS_FAULTS_HOST_H
#define TESTS_FAULTS_HOST_H

#include <pthread.h>

#include <wick/edit.h>
#include <wick/gen.h>
#include <wick/layers.h>
#include <wick/loader.h>
#include <wick/plane.h>
#include <wick/store.h>

#include "support/check.h"
#include "support/late_executor.h"
#include "support/ledger.h"
#include "traps.h"

// The host's world is SIDE by SIDE chunks from 0, 0, and its y starts at 0.
enum { SIDE = 3, CHUNKS = SIDE * SIDE, SECTIONS = 2, HEIGHT = 16 * SECTIONS, MOST_PAYLOADS = 4 };

// The registry does not know the first, and lacks the second's name while `forgetful`.
enum { UNKNOWN_STATE = 999, FORGOTTEN_STATE = 77 };

typedef struct host_section {
    uint16_t states[WICK_SECTION_CELLS];
    uint32_t biomes[WICK_SECTION_BIOMES];
    uint32_t payloads[MOST_PAYLOADS]; // of the first few cells; 0 for none
} host_section;

typedef struct host_chunk {
    host_section sections[SECTIONS];
    uint8_t light[2][SECTIONS + 2][WICK_LIGHT_BYTES]; // from events alone
} host_chunk;

typedef struct saved_bytes {
    uint8_t bytes[1 << 16];
    size_t length;
} saved_bytes;

typedef enum crew { NO_WORKERS, OWN_WORKERS, HOST_EXECUTOR, CREWS } crew;

// The latest object of each kind.
typedef struct objects {
    wick_handle world, lamp, buffer, edit, store, pipeline;
    wick_handle audience, layer, viewer, plane, plane_light, ambient;
} objects;

typedef struct host {
    wick_loader wick;
    wick_world_api worlds;
    wick_light_api light;
    wick_edit_api edits;
    wick_store_api stores;
    wick_gen_api gen;
    wick_layers_api layers;
    wick_plane_api planes;
    bool bound;
    atomic_bool swapping;
    atomic_bool noticed; // by a callback, which leaves work for another tick
    objects the;
    pthread_mutex_t lock;
    objects shown; // `the` after the latest step, under the lock

    crew workers;
    late_executor *holds_tasks; // or NULL, for an executor that starts a thread for each
    ledger book;
    host_chunk chunks[CHUNKS];
    atomic_int loans;
    bool forgetful;
    saved_bytes saved;

    uint64_t digest; // a sum, so that the order of results does not count
    wick_error error;
    int errors, errors_of_step;
    long failures_before_step;
    bool gives_up; // at the first error, by a jump to `exit`
    jmp_buf exit;
} host;

// Makes a call whose last argument is `&h->error` until it works, and checks each failure.
#define STEP(call)                                                                                 \
    while (host_must_repeat(h, (call), __FILE__, __LINE__))                                        \
    continue
// The same for a call of a table.
#define DO(table, name, ...) STEP(h->table.name(h->wick.engine, __VA_ARGS__, &h->error))

// A pointer to a struct with its size.
#define SIZED(type, ...) (&(type){.size = sizeof(type), __VA_ARGS__})

bool host_must_repeat(host *h, wick_status status, const char *file, int line);

// Sets an array of the host's to another, or to one level if that is NULL.
void keep_light(uint8_t *kept, const uint8_t *array, uint32_t level);

// From now on, opening and swapping use the one copy of the module that this loads.
void keep_module_loaded(void);

// Adds to the digest.
void host_record(host *h, const void *bytes, size_t length);
void host_open(host *h, uint64_t kept_bytes);
void host_swap(host *h);
// Ticks with a budget of units, and polls.
void host_tick(host *h, uint64_t units);
void host_settle(host *h);

typedef struct play {
    const char *name;
    void (*run)(host *h);
} play;

typedef struct outcome {
    uint64_t digest; // of all the results, and the host's world at the end
    int errors;
} outcome;

// Runs a play under the traps as they are set, closes its engine, and checks for leaks.
outcome host_perform(host *h, const play *what, crew workers, bool gives_up);

#endif
