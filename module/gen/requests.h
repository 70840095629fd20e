// The host's requests, and their way from phase to phase.

#ifndef WICK_GEN_REQUESTS_H
#define WICK_GEN_REQUESTS_H

#include "gen/pipeline.h"

// As the host's call.
wick_status requests_add(pipeline *p, const wick_cube_request *theirs, uint32_t count,
                         uint32_t stride, wick_error *error);

// Gives a cube that has none a request, at the end of the lowest queue. NULL without memory.
request *request_create(pipeline *p, place at);
void request_destroy(pipeline *p, request *wanted);

// Puts a request at the end of its queue. Active ones of lower priority make way for it.
void request_queue(pipeline *p, request *wanted);
// Puts it behind all that are queued now, whatever its priority.
void request_put_off(pipeline *p, request *wanted);
// The first of the highest queue, or NULL.
request *requests_next(const pipeline *p);

void request_activate(pipeline *p, request *wanted);
// For plan_drop.
void requests_deactivate(pipeline *p);

// If its cube has come far enough, moves it among those that are made, and says so. A complete
// draft is then in use until the request moves on.
bool request_check_made(pipeline *p, request *wanted);

void request_set_aside(pipeline *p, request *wanted);
void requests_retry(pipeline *p);

// Makes it wait for a chunk. With `tell`, the first to do so posts an event. False without memory.
bool request_park(pipeline *p, request *wanted, int32_t x, int32_t z, bool tell);
void requests_unpark(pipeline *p, int32_t x, int32_t z);
// Forgets that the host was asked for a chunk, unless a request is parked on it.
void requests_unask(pipeline *p, int32_t x, int32_t z);

void requests_free_all(pipeline *p);

#endif
