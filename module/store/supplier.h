// A store as a chunk supplier: for its world, and for the stateless light.

#ifndef WICK_STORE_SUPPLIER_H
#define WICK_STORE_SUPPLIER_H

#include "store/store.h"

// Its callbacks take the lock themselves. An acquired chunk is a `pin`.
wick_supplier store_supplier(store *s);
// As `identify` in store_hooks.
bool store_identify(const chunk_lease *lease, int32_t section_y, uint64_t id[2]);

// Calls `take` for each payload, until it fails.
wick_status payloads_offer(const payload_list *all, wick_payload_fn take, void *taker);

typedef struct store_light_job {
    store *blocks;       // whose contents must not change meanwhile, but for light
    wick_engine *engine; // whose registry describes its states
    // Chunks that have neither content nor light are missing, as in a pack, rather than air.
    bool only_written;
    wick_status (*deliver)(void *context, const wick_chunk_light *light, wick_error *error);
    void *context;
} store_light_job;

// Lights the chunks from the store's blocks. The caller must not hold the lock.
wick_status store_light(const store_light_job *job, const chunk_list *chunks, wick_error *error);

#endif
