// One tick's messages, laid end to end in the order in which every viewer gets them. A viewer's
// bytes are runs of the bulletin, less the holes: single messages that are not for this viewer.

#ifndef WICK_LAYERS_BULLETIN_H
#define WICK_LAYERS_BULLETIN_H

#include "layers/audience.h"

// So many may be read past the last message.
enum { BULLETIN_SPARE_BYTES = 64 };

// A message to a radius.
typedef struct posted_sphere {
    sphere around;
    uint32_t message; // its number in the outbox
} posted_sphere;

// The audience's `message_grid` measures in these bytes, and its `sphere_grid` in these spheres.
typedef struct bulletin {
    uint8_t *bytes;
    const uint32_t *offsets; // of each message of the outbox, or GRID_NOWHERE
    posted_sphere *spheres;
} bulletin;

// It lives in the audience's scratch. False when memory is refused.
bool bulletin_build(audience *crowd, bulletin *out);

#endif
