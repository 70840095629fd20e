// Takes a world's edits through their stages, in its ticks or at once.

#ifndef WICK_EDIT_SCHEDULE_H
#define WICK_EDIT_SCHEDULE_H

#include "edit/edit.h"

extern const world_hooks edit_in_worlds;

// As the call `sync`. The caller must have entered the world.
wick_status edit_sync(edit *job, wick_error *error);

#endif
