// The loader of loader.h as a library, libwick-loader, for languages that cannot compile C headers.
// Since 1.1.
//
// Each call does what its namesake in loader.h does, and fails in the same ways. Paths are UTF-8.
// Threads: each call needs the loader to itself, with no call on its engine running, unless it says
// otherwise.

#ifndef WICK_LINKED_LOADER_H
#define WICK_LINKED_LOADER_H

#include "core.h"
#include "supplier.h"

#ifdef __cplusplus
extern "C" {
#endif

// A loaded module with its engine. The host owns it from a successful open until it closes it.
typedef struct wick_linked_loader wick_linked_loader;

// A module that is loaded but not in use. The host owns it from a successful prepare until it
// retires it.
typedef struct wick_linked_standby wick_linked_standby;

// Loads the module in the file at `path` and makes an engine. `options` may be NULL. After a
// failure `*loader` is NULL. Thread: any.
wick_status wick_linked_open(const char *path, const wick_engine_options *options,
                             wick_linked_loader **loader, wick_error *error);

// The same for the contents of a module's file, which stay the host's.
wick_status wick_linked_open_bytes(const void *bytes, uint64_t length,
                                   const wick_engine_options *options, wick_linked_loader **loader,
                                   wick_error *error);

// Copies the feature table called `name` into the host's `table` of `size` bytes, which must stay
// where it is until the loader is closed. Each swap refreshes it.
wick_status wick_linked_bind(wick_linked_loader *loader, const char *name, void *table,
                             uint32_t size, wick_error *error);

// The engine, which each swap replaces. Thread: any, but not during a swap.
wick_engine *wick_linked_engine(const wick_linked_loader *loader);

// The loader's copy of the core table. It stays where it is until the loader is closed, and each
// swap refreshes it. Thread: any, but not during a swap.
const wick_core_api *wick_linked_core(const wick_linked_loader *loader);

// Replaces the engine by one of the module at `path`. After a failure the old one goes on.
wick_status wick_linked_swap(wick_linked_loader *loader, const char *path, wick_error *error);

// The same for the contents of a module's file, which stay the host's.
wick_status wick_linked_swap_bytes(wick_linked_loader *loader, const void *bytes, uint64_t length,
                                   wick_error *error);

// The first step of a swap with a short pause. After a failure `*standby` is NULL.
// Thread: any, during any calls on the engine, but not during another call on the loader.
wick_status wick_linked_swap_prepare(const wick_linked_loader *loader, const char *path,
                                     wick_linked_standby **standby, wick_error *error);

// The same for the contents of a module's file, which stay the host's.
wick_status wick_linked_swap_prepare_bytes(const wick_linked_loader *loader, const void *bytes,
                                           uint64_t length, wick_linked_standby **standby,
                                           wick_error *error);

// The second step, and the only one that stops the server. `standby` then holds the old module.
// After a failure the old engine goes on, and the host may commit again or retire the standby.
wick_status wick_linked_swap_commit(wick_linked_loader *loader, wick_linked_standby *standby,
                                    wick_error *error);

// The last step: destroys the standby's engine, unloads its module and frees it. NULL is ignored.
// It fails only if a callback of that engine calls it, and then frees nothing.
// Thread: any, during any other call, and after the loader is closed too.
wick_status wick_linked_swap_retire(wick_linked_standby *standby);

// Destroys the engine, unloads the module, clears the bound tables, which must still exist, and
// frees the loader. NULL is ignored. It fails only if a callback calls it, and then frees nothing.
wick_status wick_linked_close(wick_linked_loader *loader);

// A chunk whose views are made in advance, for a language in which a callback for each section
// would cost too much. It and its views are the host's, and must last as long as the loan.
typedef struct wick_lent_chunk {
    uint32_t size;
    int32_t first_section; // the section y of the first view
    uint32_t view_count, view_stride;
    // A view whose `size` is 0 is not made yet. Where threads share the chunk, set `size` last,
    // with release order.
    wick_view *views;
    // Optional. Makes a view that is asked for and not made yet, under the rules of view_blocks.
    wick_status (*make_view)(void *context, void *chunk, int32_t section_y);
} wick_lent_chunk;

// Serves as the view_blocks of a supplier whose `acquire` gives a wick_lent_chunk. WICK_INVALID for
// a section that has no view, even after make_view. Thread: any, and several at once.
wick_status wick_linked_view_blocks(void *context, void *chunk, int32_t section_y, wick_view *view);

#ifdef __cplusplus
}
#endif

#endif
