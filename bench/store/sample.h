// The finished chunks that the store's cases work on, as the game saves them and as a store.

#ifndef BENCH_STORE_SAMPLE_H
#define BENCH_STORE_SAMPLE_H

#include "harness/bench.h"
#include "minecraft/chunk/decode.h"
#include "pack/convert/export.h"
#include "pack/convert/import.h"

// It must not move while it is open.
typedef struct sample {
    mc_blocks *blocks;
    session wick;
    mc_decoder decoder;
    wick_store_options options;
    mc_chunk **chunks; // with their NBT and light, by z and then x
    size_t count;
} sample;

// The world of the options, or the generated terrain with its light. Close it in any case.
bool sample_open(sample *all, const bench *run, mc_error *why);
void sample_close(sample *all);

// Replaces `*handle`, which may be 0, by a store of all the chunks, none of them encoded yet.
bool sample_to_store(sample *all, wick_handle *handle, mc_error *why);

// Fails unless the store gives back every chunk's NBT, byte for byte.
bool sample_matches(sample *all, wick_handle handle, mc_error *why);

#endif
