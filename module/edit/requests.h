// The requests that wait for a world to take them. All of this needs the edit queue's lock.
//
// A tick takes them in order. `sync` takes only those that come before its edit in the same chunks,
// and finds them in a loose quadtree: a request to start a run is filed once, under the smallest
// square that is as large as its edit's area and holds that area's lowest corner.

#ifndef WICK_EDIT_REQUESTS_H
#define WICK_EDIT_REQUESTS_H

#include "edit/edit.h"

// Replaces the edit's request, and makes it the latest. False without memory, which only a request
// that starts a run can need; nothing has then changed.
bool request_add(edit *e, const edit_request *next);
// Leaves the edit with no request.
void request_remove(edit *e);

// Moves to `found`, oldest first, the requests that are older than the edit's run and may touch one
// of its chunks. The caller must remove each of them before it unlocks.
void requests_find_earlier(const edit *e, list *found);

#endif
