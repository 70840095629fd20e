// What the reports on saved worlds share: counts, dimensions, and chunks that had to be passed
// over.

#ifndef HOST_COMMANDS_SAVED_NOTES_H
#define HOST_COMMANDS_SAVED_NOTES_H

#include <jansson.h>

#include "anvil/world.h"
#include "support/ranking.h"

#define NOTES_LISTED 100

typedef struct chunk_place {
    size_t dimension;
    wick_chunk_pos position;
} chunk_place;

typedef struct chunk_note {
    chunk_place place;
    mc_error why;
} chunk_note;

int chunk_place_compare(chunk_place a, chunk_place b);

// Keeps the first chunk_notes by place.
ranking notes_ranking(size_t limit);

// Warns of `count` outdated chunks, by the first in `notes`, if there is one.
void notes_warn_of_outdated(const anvil_world *world, ranking *notes, uint64_t count);

// The heading of a dimension, and a line of its table.
void notes_print_dimension(const anvil_dimension *dimension, bool has_sky);
void notes_print_count(const char *label, uint64_t count, const char *remark);
void notes_print_count_if_any(const char *label, uint64_t count, const char *remark);

// Each gives a new value, or NULL without memory.
json_t *notes_json_of_place(const anvil_world *world, chunk_place place);
json_t *notes_json(const anvil_world *world, ranking *notes);
json_t *notes_json_of_dimension(const anvil_dimension *dimension, bool has_sky);
// Leaves out the counts whose key is NULL.
json_t *notes_json_of_counts(const char *const *keys, const uint64_t *counts, size_t length);

#endif
