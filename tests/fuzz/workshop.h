// An engine of the stateless host with all its tables: what the targets for the module's formats
// build their seeds in, and use what they have loaded in.

#ifndef TESTS_FUZZ_WORKSHOP_H
#define TESTS_FUZZ_WORKSHOP_H

#include <wick/edit.h>
#include <wick/layers.h>
#include <wick/plane.h>

#include "fuzz/fuzz.h"
#include "fuzz/stateless_host.h"
#include "session/session.h"

// It must not move while it is open.
typedef struct workshop {
    session wick;
    wick_world_api worlds;
    wick_edit_api edits;
    wick_store_api stores;
    wick_gen_api gen;
    wick_layers_api layers;
    wick_plane_api planes;
    wick_error error;
} workshop;

void workshop_open(workshop *shop);
void workshop_open_with(workshop *shop, const wick_registry *registry);
void workshop_close(workshop *shop);

// Whether a call works, and the same for one that must.
#define WORKS(shop, call, ...)                                                                     \
    ((shop)->call((shop)->wick.loader.engine, __VA_ARGS__, &(shop)->error) == WICK_OK)
#define MUST(shop, call, ...)                                                                      \
    (WORKS(shop, call, __VA_ARGS__) ? (void)0                                                      \
                                    : fuzz_fail(__FILE__, __LINE__, (shop)->error.message))

// A wick_write_fn for a buffer.
wick_status append_to_buffer(void *target, const void *bytes, uint64_t length);

// Swap states and saved edits end in a checksum, which inputs leave out. The caller frees the copy.
mc_buffer with_checksum(mc_span input);
void give_without_checksum(fuzz_sink *sink, mc_buffer sealed);

// Makers. A world is 32 high from y 0, with chunks 0, 0 and 1, 0 loaded; `store` may be 0.
wick_handle make_world(workshop *shop, wick_handle store);
// With `many`, it has whole sections and more states than are listed one by one.
wick_handle make_buffer(workshop *shop, uint32_t tracking, bool many);
// `codec` may be NULL.
wick_handle make_store(workshop *shop, const wick_codec *codec);
void tick_world(workshop *shop, wick_handle world, uint64_t units);

// Users, which do a bounded amount of work, and nothing with a handle of another kind.
void use_world(workshop *shop, wick_handle world);
void use_buffer(workshop *shop, wick_handle handle);
void use_edit(workshop *shop, wick_handle edit);
void use_store(workshop *shop, wick_handle store);

#endif
