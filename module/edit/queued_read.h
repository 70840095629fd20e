// A copy or replace that ticks make a chunk at a time. Its edit has no patches: each chunk edit
// reads its chunk, and writes to a buffer.

#ifndef WICK_EDIT_QUEUED_READ_H
#define WICK_EDIT_QUEUED_READ_H

#include "edit/edit.h"

// Gives the edit a copy of `model`, with a share of its target. The caller holds the target's lock,
// or is restoring.
wick_status queued_read_attach(edit *e, const queued_read *model, wick_error *error);

// Makes an edit with a chunk edit for each chunk of the model's box, which it checks. The caller
// frees the edit, even after a failure.
wick_status queued_read_create(world *w, const queued_read *model, edit **out, wick_error *error);

// All or nothing. The caller must have entered the world.
wick_status queued_read_chunk(const chunk_edit *part, section_scratch *space, wick_error *error);

#endif
