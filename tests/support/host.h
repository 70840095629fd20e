// The test host: the built module, opened as any host would, with every table bound, a counting
// allocator and a registry. world.h gives it chunks, and faults.h makes its callbacks fail.

#ifndef TESTS_SUPPORT_HOST_H
#define TESTS_SUPPORT_HOST_H

#include <wick/edit.h>
#include <wick/gen.h>
#include <wick/layers.h>
#include <wick/loader.h>
#include <wick/minecraft.h>
#include <wick/plane.h>
#include <wick/store.h>

#include "support/byte_buffer.h"
#include "support/registry.h"

typedef struct host_options {
    bool baseline_cpu;
    bool light_only;                 // binds only the two tables that WICK_OTHER_BUILD has
    uint32_t workers;                // 0 is none
    uint64_t kept_bytes;             // as in wick_engine_options
    const wick_registry *registry;   // default: naming_registry
    uint32_t minecraft_data_version; // with one, `minecraft` is bound too
    registry_quirks quirks;
    wick_status (*submit)(void *executor, void (*run)(void *task), void *task);
    void *executor;
    uint64_t (*now)(void *context);
} host_options;

typedef enum swap_way {
    SWAP_IN_STEPS,
    SWAP_BY_EXPORT, // as the loader of 1.0 does, and as happens between different layouts
    SWAP_AT_ONCE,
    SWAP_WAYS,
} swap_way;

typedef struct test_host {
    atomic_llong live_bytes; // first, so that the services' context is the host too
    atomic_int warnings;     // in the log
    registry_quirks quirks;
    uint32_t swaps;
    wick_loader loader;
    wick_light_api light;
    wick_world_api worlds;
    wick_edit_api edits;
    wick_store_api stores;
    wick_gen_api gen;
    wick_layers_api layers;
    wick_plane_api planes;
    wick_minecraft_api minecraft;
} test_host;

// A call such as `edits.fill`, with the `error` that the assertions declare.
#define CALL(host, function, ...) (host)->function((host)->loader.engine, ##__VA_ARGS__, &error)

test_host *host_open(host_options options);
// The same for a zeroed host from must_allocate, where opening may fail.
wick_status host_try_open(test_host *host, host_options options, wick_error *error);
// Frees the host, and fails the test if the module has left any memory.
void host_close(test_host *host);

// Each swaps to a fresh copy of the same module. The first two take each way in turn.
void host_swap(test_host *host);
wick_status host_try_swap(test_host *host, wick_error *error);
wick_status host_try_swap_by(test_host *host, swap_way way, wick_error *error);
// The caller frees the bytes.
byte_buffer host_export(test_host *host);
// Makes a second engine from a swap's state. It is NULL after a failure.
wick_status host_import(test_host *host, byte_buffer state, wick_engine **engine,
                        wick_error *error);

// Sets the options' size.
wick_handle store_of(test_host *host, wick_store_options options);
wick_store_info store_info_of(test_host *host, wick_handle store);
// A live world over the store, with nothing loaded.
wick_handle world_of(test_host *host, wick_handle store);

#endif
