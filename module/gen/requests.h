// The host's requests, and their moves between the phases of request_phase.

#ifndef WICK_GEN_REQUESTS_H
#define WICK_GEN_REQUESTS_H

#include "gen/pipeline.h"

// The ABI's `request`. It adds all of them or none.
wick_status requests_add(pipeline *p, const wick_cube_request *theirs, uint32_t count,
                         uint32_t stride, wick_error *error);

// Gives a cube that has none a request, at the end of the lowest queue. NULL without memory.
gen_request *request_create(pipeline *p, cube_ref at);
void request_destroy(pipeline *p, gen_request *req);

// Puts a request at the end of its queue. Active ones of lower priority make way for it.
void request_queue(pipeline *p, gen_request *req);
// Puts it behind all that are queued now, whatever its priority.
void request_defer(pipeline *p, gen_request *req);
// The first of the highest queue, or NULL.
gen_request *requests_next(const pipeline *p);

void request_activate(pipeline *p, gen_request *req);
// For plan_drop.
void requests_deactivate(pipeline *p);

// Moves it to MADE if its cube has reached its stage, and says whether it did. A complete
// proto-cube then stays pinned until the request leaves that phase.
bool request_check_made(pipeline *p, gen_request *req);

void request_block(pipeline *p, gen_request *req);
void requests_retry(pipeline *p);

// Makes it wait for a chunk. With `post`, the first to wait posts an event. False without memory.
bool request_park(pipeline *p, gen_request *req, int32_t x, int32_t z, bool post);
void requests_unpark(pipeline *p, int32_t x, int32_t z);
// Forgets that the host was asked for a chunk, unless a request is parked on it.
void requests_forget_chunk(pipeline *p, int32_t x, int32_t z);

void requests_free_all(pipeline *p);

#endif
