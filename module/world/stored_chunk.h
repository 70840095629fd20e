// A store's chunks taken whole, for a feature that converts them. Through the store's table a
// replacement could fail halfway, and a reading could meet another thread's change.

#ifndef WICK_WORLD_STORED_CHUNK_H
#define WICK_WORLD_STORED_CHUNK_H

#include <wick/store.h>

#include "section/packed.h"
#include "section/payloads.h"
#include "world/world.h"

// What never changes about a store.
typedef struct store_form {
    dimension extent;
    uint32_t air, biome;
} store_form;

typedef struct whole_section {
    packed_section blocks; // from packed_from_unpacked, so that equal sections are shared
    uint32_t biomes[WICK_SECTION_BIOMES];
    payload_list *payloads;
} whole_section;

// Any thread may make these calls, and needs to have entered nothing.
typedef struct chunk_access {
    // Also checks the handle and the position.
    wick_status (*form_of)(wick_engine *engine, wick_handle store, int32_t x, int32_t z,
                           store_form *out, wick_error *error);

    // Enters. Replaces a chunk that is not loaded by one with these sections and data, and no
    // light. It may take over the sections' blocks and payloads, and then leaves them zeroed.
    wick_status (*replace)(wick_engine *engine, wick_handle store, int32_t x, int32_t z,
                           whole_section *sections, const void *data, uint32_t length,
                           wick_error *error);

    // Calls `read` while the store cannot change. That may make the store's reading calls, and gets
    // the WICK_STORED_* flags of the 3x3 chunks.
    wick_status (*hold)(wick_engine *engine, wick_handle store, int32_t x, int32_t z,
                        wick_status (*read)(void *context, const uint32_t flags[NEIGHBOURHOOD]),
                        void *context, wick_error *error);

    // Finds or makes the stand-in for a name.
    wick_status (*stand_in)(wick_engine *engine, const char *name, uint32_t length, uint32_t *id,
                            wick_error *error);
    // The name, which lasts as long as the engine, or NULL for an id that is no stand-in.
    const payload *(*stood_in_for)(wick_engine *engine, uint32_t id);
} chunk_access;

static inline const chunk_access *chunk_access_of(const wick_engine *engine) {
    return engine->features[FEATURE_STORE]->hooks->store->chunks;
}

#endif
