// The start of a run: its request is taken, and a scan puts its chunk edits in the chunk queues.
// The caller must have entered the world.

#ifndef WICK_EDIT_SCAN_H
#define WICK_EDIT_SCAN_H

#include "edit/edit.h"

// Takes the edit's request out of turn, if it has one. None of its chunks may be in a batch.
void take_request(edit *e);

// Takes every request and scans every edit, unless the budget runs out first.
wick_status scan_all(edit_queue *queue, budget *allowed, bool *complete, wick_error *error);
// Does so only for this edit, and those that may come before it in its chunks' queues. `first` is
// false once it has been called for this `sync`.
wick_status scan_for_sync(edit *e, bool first, wick_error *error);

// Ends the run of the chunk edit's owner as failed, unless its end is known already.
void fail_edit(const chunk_edit *part, const wick_error *cause);
// Deals with a queued chunk edit whose chunk is not loaded: asks for the chunk, or fails the edit.
wick_status request_chunk(chunk_edit *part, const chunk *at, wick_error *error);

// Counts a small step against the budget, and says whether more may follow. A step without progress
// spends nothing, or a tick would spin while a background task computes the light; but `*steps`,
// which starts at 0, limits those too.
bool count_step(edit_queue *queue, budget *allowed, bool progressed, uint32_t *steps);

#endif
