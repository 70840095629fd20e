// Carries chunks between the game's NBT and a store, and back to the same bytes.
//
// Blocks, biomes, light, heightmaps and block entities go into the store as such. The chunk's data
// is the rest of its NBT, in steps from one cut to the next. A cut is made only if the store
// gives the same bytes back, so whatever is unusual stays as it is.

#ifndef HOST_PACK_BRIDGE_H
#define HOST_PACK_BRIDGE_H

#include "anvil/chunk.h"
#include "anvil/nbt_output.h"
#include "pack/dictionary.h"
#include "pack/file.h"

// For one thread at a time.
typedef struct bridge {
    store_ref store;
    block_table *blocks;
    anvil_height height;
    bool has_sky;
    dictionary spellings;
    buffer data, payload; // scratch
    nbt_output mended, hollow;
    wick_error error;
} bridge;

// Takes a store whose registry is the table's. Close it in any case; the store stays.
bool bridge_open(bridge *way, const store_ref *store, block_table *blocks, problem *why);
void bridge_close(bridge *way);

// The chunk must have been read with its NBT and its light, and lie within the store's height.
bool bridge_import(bridge *way, const anvil_chunk *chunk, uint32_t timestamp, problem *why);
// Follows the last import. Export them through another bridge.
bool bridge_finish_import(bridge *way, const char *dimension, problem *why);

typedef enum export_kind {
    EXPORT_EXACT,    // as it was imported
    EXPORT_NEW,      // it never was
    EXPORT_CHANGED,  // it has changed since, and is written anew among the other tags of its data
    EXPORT_ORPHANED, // the store's data, which its own needs, was replaced; it is written as if new
    EXPORT_KINDS
} export_kind;

typedef struct exported {
    export_kind kind;
    uint32_t timestamp; // that it was imported with, or 0
    nbt_span annexes;   // for annex.h; they last until the bridge's next use
} exported;

// Replaces what `out` holds.
bool bridge_export(bridge *way, const wick_stored_chunk *at, nbt_output *out, exported *result,
                   problem *why);

// Reads a chunk's data into the bridge's `data`.
bool bridge_read_chunk_data(bridge *way, int32_t x, int32_t z, problem *why);

// Makes a call on the bridge's store, whose first two arguments and last are supplied.
#define BRIDGE_CALL(way, why, call, ...)                                                           \
    store_ok((way)->store.api->call((way)->store.engine, (way)->store.handle, __VA_ARGS__,         \
                                    &(way)->error),                                                \
             &(way)->error, why)

#endif
