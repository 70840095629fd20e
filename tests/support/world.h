// A live world of the test host: a model, and a copy of the light that only events write.

#ifndef TESTS_SUPPORT_WORLD_H
#define TESTS_SUPPORT_WORLD_H

#include "support/host.h"
#include "support/supplier.h"

typedef struct test_chunk {
    bool excluded, trusted;
    uint8_t (*light)[WICK_LIGHT_BYTES]; // by section, then kind
} test_chunk;

typedef struct event_tally {
    int count;
    wick_event last; // its data is gone
} event_tally;

typedef struct test_world {
    model blocks; // first, as it is the supplier's context too; `present` means loaded
    test_chunk *chunks;

    // For world_attach.
    wick_supplier supplier;
    uint32_t area_chunks;
    uint32_t flags; // WICK_WORLD_* that only a live world has

    test_host *host;
    wick_handle handle;

    void (*listen)(struct test_world *w, const wick_event *event); // optional
    void *context;
    event_tally events[8][16]; // see TALLY
    int repeats;               // light events that changed nothing in the copy
    atomic_int uniform_writes; // sections that were written as one state
} test_world;

// The tally of one kind of event. Kinds are numbered 0x100 * feature + n.
#define TALLY(w, kind) (w)->events[(kind) >> 8][(kind)&15]

// As CALL, for a call whose first argument is the world.
#define WORLD_CALL(w, function, ...) CALL((w)->host, function, (w)->handle, ##__VA_ARGS__)

// Takes a model with its extent set, and makes it all air, with nothing loaded.
test_world *world_new(model extent, bool lends_light, bool writable);
// Creates the world in an engine, bounded by the model. It keeps its chunks from any earlier one.
void world_attach(test_world *w, test_host *host);
// No call of the module may use it afterwards.
void world_free(test_world *w);

// A world with a host of its own, from chunk 0, 0 and y 0, with stone below y 8. It lends light.
test_world *world_open(int width, int depth, int height, host_options options);
// Closes the host and frees the world.
void world_close(test_world *w);

// Tells the module of a change to `w->supplier`.
void world_update_supplier(test_world *w);

void world_load(test_world *w, int32_t x, int32_t z, uint32_t priority);
void world_load_all(test_world *w);
void world_unload(test_world *w, int32_t x, int32_t z);
void world_unload_all(test_world *w);
// Changes a block and reports it.
void world_set(test_world *w, int32_t x, int32_t y, int32_t z, uint32_t state);

// Polls once, and returns how many events came.
uint32_t world_poll(test_world *w, uint32_t capacity);
// Polls until no event is left.
void world_poll_all(test_world *w);
wick_status world_try_poll_all(test_world *w, uint32_t capacity, wick_error *error);
wick_tick_report world_tick(test_world *w, uint64_t units);
// Ticks until nothing is pending, and polls.
void world_settle(test_world *w);
wick_status world_try_settle(test_world *w, wick_error *error);

uint32_t world_chunk_flags(test_world *w, int32_t x, int32_t z);
wick_light_stats world_light_stats(test_world *w);

// The host's copy of the light: of a section, and of a cell.
uint8_t *world_light(const test_world *w, uint32_t kind, int32_t x, int32_t y, int32_t z);
uint32_t world_level(const test_world *w, uint32_t kind, int32_t x, int32_t y, int32_t z);

// In a settled world: every surrounded chunk is complete, and the copy of every complete one is
// what the reference gives.
void world_check_light(test_world *w);

#endif
