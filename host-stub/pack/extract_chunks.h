// Writes one dimension's chunks into its folders of regions.

#ifndef HOST_PACK_EXTRACT_CHUNKS_H
#define HOST_PACK_EXTRACT_CHUNKS_H

#include "pack/convert/export.h"
#include "pack/convert/sidecar.h"
#include "pack/region_writer.h"

typedef struct extracted_chunks {
    uint64_t stored[EXPORT_KINDS]; // by export_kind
    uint64_t verbatim;             // terrain that no store held
    uint64_t too_tall; // changed, and with blocks beyond the height that the world's game has
    uint64_t sidecars[SIDECAR_KINDS];
} extracted_chunks;

static inline uint64_t extracted_terrain(const extracted_chunks *counts) {
    uint64_t all = counts->verbatim;
    for (export_kind kind = 0; kind < EXPORT_KINDS; kind++)
        all += counts->stored[kind];
    return all;
}

// Writes the chunks of a MEMBER_CHUNKS, and adds them to `count`.
bool extract_verbatim_chunks(const wick_pack_member *member, region_pos position,
                             region_writer *writer, uint64_t *count, mc_error *why);

// Writes a store's chunks and their sidecars. With `only_terrain` they are for Wick's own reading:
// there are no sidecars, and light is written as the store has it.
bool extract_stored_chunks(chunk_converter *converter, region_writer writers[CHUNK_FOLDERS],
                           bool only_terrain, extracted_chunks *counts, mc_error *why);

#endif
