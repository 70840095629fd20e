// An engine with stores, whose registry names the toy blocks, and plain ways to fill and compare.

#ifndef TESTS_STORE_STORE_RIG_H
#define TESTS_STORE_STORE_RIG_H

#include <wick/edit.h>
#include <wick/store.h>

#include "support/check.h"
#include "support/model.h"
#include "support/rig.h"

// Ids are `shift` above the toy numbers, which are the names.
typedef struct naming {
    uint32_t shift;
    bool lacks_lamps;     // it has no such name
    bool dim_torches;     // they emit less
    bool merges_variants; // the names of a toy block's higher numbers give its lowest
    bool baseline_cpu;
} naming;

typedef struct store_rig {
    rig r;
    naming names;
    wick_registry registry;
    wick_store_api stores;
    wick_world_api worlds;
    wick_edit_api edits;
} store_rig;

store_rig *store_rig_open(naming names, uint32_t workers);
void store_rig_close(store_rig *t);

// A call on a table of the rig `t`, for assert_ok and assert_refused.
#define STORE(call, ...) t->stores.call(t->r.wick.engine, __VA_ARGS__, &error)
#define WORLD(call, ...) t->worlds.call(t->r.wick.engine, __VA_ARGS__, &error)
#define EDIT(call, ...) t->edits.call(t->r.wick.engine, __VA_ARGS__, &error)

typedef struct bytes {
    uint8_t *data;
    size_t length;
} bytes;

wick_status bytes_add(void *context, const void *more, uint64_t length);

// The caller frees the data.
bytes pack_of(store_rig *t, wick_handle store, uint32_t level);
wick_handle unpack_of(store_rig *t, bytes pack);
wick_store_info info_of(store_rig *t, wick_handle store);

// A store bounded by the model, with its blocks. `options` gives the rest.
wick_handle store_of_model(store_rig *t, const model *blocks, wick_store_options options);
// A store of 3x2 chunks with something of everything, and light that is partly wrong. The packs in
// tests/store hold it, so it must never change.
wick_handle store_of_everything(store_rig *t, const wick_codec *codec);

// Of all that can be read from the chunks of a bounded store, whatever the registry's numbers.
uint64_t digest_of(store_rig *t, wick_handle store);
uint64_t chunk_digest_of(store_rig *t, wick_handle store, int32_t x, int32_t z);

void assert_blocks_match(store_rig *t, wick_handle store, const model *blocks);
// Each chunk that the store trusts has the reference's light. Returns how many there are.
uint32_t assert_trusted_light_right(store_rig *t, wick_handle store, const model *blocks);

wick_handle world_of(store_rig *t, wick_handle store);
void load_all(store_rig *t, wick_handle world, const model *blocks);
// Ticks until nothing is pending, and polls. Returns how many events of that kind came.
uint32_t settle(store_rig *t, wick_handle world, uint32_t counted_kind);

// Adds one to each byte. It fails while its context points to true.
extern const wick_codec shifting_codec;

#endif
