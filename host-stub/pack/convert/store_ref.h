// A store, with all that a call on it needs.

#ifndef HOST_PACK_CONVERT_STORE_REF_H
#define HOST_PACK_CONVERT_STORE_REF_H

#include "session/session.h"

// The first two arguments of a call on a store, and the table to make it through.
typedef struct store_ref {
    const wick_store_api *api;
    wick_engine *engine;
    wick_handle handle;
} store_ref;

// With a handle of 0, it serves the calls that make a store.
static inline store_ref store_ref_of(const session *wick, wick_handle handle) {
    return (store_ref){&wick->stores, wick->loader.engine, handle};
}

// Turns the module's answer into the host's, as in `store_ok(api->call(..., &error), &error, why)`.
static inline bool store_ok(wick_status status, const wick_error *error, mc_error *why) {
    return status == WICK_OK || mc_fail(why, "%s", error->message);
}

#endif
