// The host's callbacks. Each springs its trap, and the context of each is the host.

#ifndef TESTS_FAULTS_CALLBACKS_H
#define TESTS_FAULTS_CALLBACKS_H

#include "host.h"

wick_services trapped_services(host *h);
wick_registry trapped_registry(host *h);
// It lends every chunk: the host's world repeats without end.
wick_supplier trapped_supplier(host *h);
wick_codec trapped_codec(host *h);

// These keep what they get in the host's chunks.
wick_status trapped_deliver(void *context, const wick_chunk_light *light);
wick_status trapped_take(void *context, uint32_t cell, const void *bytes, uint32_t length);
void trapped_missing(void *context, uint32_t kind, const char *name, uint32_t length,
                     uint32_t stand_in);

// Empties `h->saved`, and returns the context with which trapped_write fills it.
void *start_saving(host *h);
wick_status trapped_write(void *context, const void *bytes, uint64_t length);

// Between them they use slabs, notes, biomes and writes across borders.
enum { STAGES = 3 };
extern const wick_stage trapped_stages[STAGES];

#endif
