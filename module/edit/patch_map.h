// A patch map is the contents of a buffer: a chunk patch for each chunk. A transaction changes one
// completely or not at all.

#ifndef WICK_EDIT_PATCH_MAP_H
#define WICK_EDIT_PATCH_MAP_H

#include "base/map.h"
#include "edit/box.h"
#include "edit/chunk_patch.h"
#include "edit/clipboard.h"

typedef struct patch_entry {
    int32_t x, z;
    chunk_patch *sections; // NULL once all of it is unset
    // During a transaction that has touched it:
    chunk_patch *before;
    uint32_t touched_before; // the previously touched entry's index plus one, or 0
    bool touched;
} patch_entry;

// Empty when all but the first three fields are zero.
typedef struct patch_map {
    const host_services *services;
    uint32_t tracking;    // WICK_TRACK_*
    wick_box bounds;      // of whole sections
    patch_entry *entries; // in the order in which they were first touched
    size_t count, capacity, emptied;
    map indices; // by chunk, the index of its entry plus one
    clipboard clipboard;
} patch_map;

void patch_map_clear(patch_map *contents);

// Makes a patch map that shares the chunk patches. The caller clears it, even after a failure.
wick_status patch_map_copy(patch_map *copy, const patch_map *contents, wick_error *error);

// These two give NULL if there is none. They take the coordinates of a chunk and a section.
chunk_patch *patch_map_chunk(const patch_map *contents, int32_t x, int32_t z);
section_patch *patch_map_section(const patch_map *contents, int32_t x, int32_t y, int32_t z);

// Holds a reference to each chunk patch that it touches, so that changes go to copies and rolling
// back only has to put the old patches back.
typedef struct transaction {
    patch_map *contents;
    patch_context ctx;
    size_t count_before;
    uint32_t last_touched;          // as in patch_entry
    size_t entities_before;         // any later ones go at a rollback
    const wick_box *unset_entities; // any in this box go at the commit; or NULL
} transaction;

// `space` may be NULL for work on single cells.
transaction transaction_begin(patch_map *contents, section_scratch *space);
// Commits if `status` is WICK_OK and the tracking allows the result, and else rolls back.
wick_status transaction_end(transaction *txn, wick_status status, wick_error *error);

// What these two give lasts until the next call on the transaction.
wick_status transaction_chunk(transaction *txn, int32_t x, int32_t z, chunk_patch ***out,
                              wick_error *error);
// Takes the coordinates of any cell of the section, and checks them against the bounds.
wick_status transaction_section(transaction *txn, int64_t x, int64_t y, int64_t z,
                                section_patch **out, wick_error *error);

// A section as it was when the transaction began, or NULL. It takes the section's coordinates.
const section_patch *transaction_original(const transaction *txn, int32_t x, int32_t y, int32_t z);

wick_status patch_map_set_block(patch_map *contents, const wick_cell *block, wick_error *error);
wick_status patch_map_set_blocks(patch_map *contents, const wick_cell *blocks, uint32_t count,
                                 uint32_t stride, wick_error *error);
wick_status patch_map_set_payload(patch_map *contents, int32_t x, int32_t y, int32_t z,
                                  const void *bytes, uint32_t length, wick_error *error);

// Reading (listing.c). `kind` is a WICK_LIST_*. `content`, if given, gets a payload.
wick_status patch_map_get(const patch_map *contents, uint32_t kind, wick_cell *cell,
                          const payload **content, wick_error *error);

wick_status patch_map_list(const patch_map *contents, uint32_t kind, uint64_t *cursor,
                           wick_cell *cells, uint32_t capacity, uint32_t stride, uint32_t *count,
                           wick_error *error);

wick_buffer_info patch_map_info(const patch_map *contents);
// As the ABI's get_extent.
wick_status patch_map_extent(const patch_map *contents, wick_box *extent, wick_error *error);

#endif
