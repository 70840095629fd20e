// Plain ways to fill stores, pack them and compare them.

#ifndef TESTS_STORE_FIXTURE_H
#define TESTS_STORE_FIXTURE_H

#include "support/host.h"
#include "support/model.h"

// The caller frees the bytes.
byte_buffer pack_of(test_host *host, wick_handle store, uint32_t level);
wick_handle unpack_of(test_host *host, byte_buffer pack);

// A store bounded by the model, with its blocks. `options` gives the rest.
wick_handle store_of_model(test_host *host, const model *blocks, wick_store_options options);
// A store of 3x2 chunks with something of everything, and light that is partly wrong. The packs in
// tests/store hold it, so it must never change.
wick_handle store_of_everything(test_host *host, const wick_codec *codec);

// Of all that can be read from the chunks of a bounded store, whatever the registry's numbers.
uint64_t digest_of(test_host *host, wick_handle store);
uint64_t chunk_digest_of(test_host *host, wick_handle store, int32_t x, int32_t z);

void assert_blocks_match(test_host *host, wick_handle store, const model *blocks);
// Each chunk that the store trusts has the reference's light. Returns how many there are.
uint32_t assert_trusted_light_right(test_host *host, wick_handle store, const model *blocks);

void load_all(test_host *host, wick_handle world, const model *blocks);
// Ticks until nothing is pending, and polls. Returns how many events of that kind came.
uint32_t settle(test_host *host, wick_handle world, uint32_t counted_kind);

// Adds one to each byte. It fails while its context points to true.
extern const wick_codec shifting_codec;

#endif
