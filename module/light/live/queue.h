// The priority queue of chunks with light work to do. A chunk is there once however often it
// changes.

#ifndef WICK_LIGHT_LIVE_QUEUE_H
#define WICK_LIGHT_LIVE_QUEUE_H

#include "light/live/live.h"

// Adds WORK_* to a loaded chunk, which keeps its place if it is queued. `since` is the
// change_number of the cause.
void work_add(world *w, chunk *at, unsigned work, uint64_t since);
// Takes some away, and the chunk out of the queue if none is left.
void work_remove(world *w, chunk *at, unsigned work);
// Adds WORK_BORDERS for all its sections.
void work_check_borders(world *w, chunk *at, uint64_t since);
// Adds WORK_RELIGHT to those of the 3x3 chunks that have light.
void work_relight_around(world *w, chunk *at, uint64_t since);
// The same if their block light is right, and stays so.
void work_relight_sky_around(world *w, chunk *at, uint64_t since);
// Replaces a chunk's WORK_CHECKS by a relight of all that they could have changed.
void work_relight_in_place_of_checks(world *w, chunk *at);

// Behind every other chunk of that priority, and of any age.
void queue_send_to_back(world *w, chunk *at, uint32_t priority);
void queue_priority_changed(world *w, chunk *at);

// The chunk to work on next, which stays queued. Some must be queued and not parked.
chunk *queue_pick(world *w);
// Notes that other work must come before the chunk's, or that it has had its turn.
void queue_delay(world *w, chunk *at);
void queue_served(world *w, chunk *at);

// Moves a chunk to a job's list, and all of those back to the front of the queue.
void queue_park(world *w, chunk *at, list *parked);
void queue_unpark(world *w, list *parked);

#endif
