// Gives a stored chunk as the game's NBT.

#ifndef HOST_PACK_CONVERT_EXPORT_H
#define HOST_PACK_CONVERT_EXPORT_H

#include "minecraft/chunk/encode.h"
#include "pack/convert/converter.h"

#define ENCODE_DEFAULT_VERSION 4556 // 1.21.10

typedef enum export_kind {
    EXPORT_EXACT,    // as it was imported
    EXPORT_NEW,      // it never was
    EXPORT_CHANGED,  // it has changed since, and is encoded afresh among the other tags of its data
    EXPORT_ORPHANED, // the store's data, which its own needs, was replaced; it is written as if new
    EXPORT_KINDS
} export_kind;

typedef struct exported {
    export_kind kind;
    uint32_t timestamp; // that it was imported with, or 0
    mc_span sidecars;   // for sidecar.h; they last until the converter's next use
} exported;

// Each replaces what `out` holds.

// Tells what kind of chunk it is. `out` is its NBT only if that is EXPORT_EXACT.
bool export_original(chunk_converter *converter, const wick_stored_chunk *at, mc_buffer *out,
                     exported *result, mc_error *why);

// For a chunk of any other kind.
bool export_fresh(chunk_converter *converter, const wick_stored_chunk *at,
                  const mc_encode_options *options, mc_buffer *out, mc_error *why);

// Both in one. A fresh chunk has all of the store's light, and is marked as lit if that is trusted.
bool export_chunk(chunk_converter *converter, const wick_stored_chunk *at, mc_buffer *out,
                  exported *result, mc_error *why);

// Whether the chunk came from the game, and still has its other tags.
bool export_has_template(chunk_converter *converter, const wick_stored_chunk *at, bool *has,
                         mc_error *why);

// What the writer of a fresh chunk must know of that chunk and of each neighbour.
typedef struct chunk_summary {
    bool is_full;               // the game has nothing more to generate in it
    bool is_tall;               // it has blocks outside y 0 to 255
    mc_section_set near_blocks; // the sections that hold a block, or touch one that does
} chunk_summary;

bool export_summary(chunk_converter *converter, const wick_stored_chunk *at, chunk_summary *summary,
                    mc_error *why);

#endif
