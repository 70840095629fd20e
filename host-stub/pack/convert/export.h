// Gives a stored chunk as the game's NBT.

#ifndef HOST_PACK_CONVERT_EXPORT_H
#define HOST_PACK_CONVERT_EXPORT_H

#include "pack/convert/converter.h"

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
    nbt_span sidecars;  // for sidecar.h; they last until the converter's next use
} exported;

// Replaces what `out` holds.
bool export_chunk(chunk_converter *converter, const wick_stored_chunk *at, nbt_output *out,
                  exported *result, problem *why);

#endif
