// A host for engines that come from any bytes. It has every chunk, state and name, keeps nothing,
// and reads all that it is given, so that a sanitizer checks the lengths.

#ifndef TESTS_FUZZ_STATELESS_HOST_H
#define TESTS_FUZZ_STATELESS_HOST_H

#include "fuzz/callbacks.h"

// The codec copies, so that a fuzzer reaches the plain bytes of chunks.
extern const fuzz_callbacks stateless_callbacks;

// The toy blocks. Each state and biome is named by its number.
wick_registry stateless_registry(void);

void stateless_read(const void *bytes, uint64_t length);
wick_status stateless_take_payload(void *taker, uint32_t cell, const void *bytes, uint32_t length);

#endif
