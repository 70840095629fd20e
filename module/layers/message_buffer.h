// One tick's messages, laid end to end in the order in which every viewer gets them. A viewer's
// bytes are runs of this buffer, less its holes: single messages that are not for that viewer.

#ifndef WICK_LAYERS_MESSAGE_BUFFER_H
#define WICK_LAYERS_MESSAGE_BUFFER_H

#include "layers/audience.h"

// Bytes that may be read past the last message.
enum { MESSAGE_PADDING = 64 };

// A message to a radius.
typedef struct radius_message {
    sphere around;
    grid_run bytes;
} radius_message;

// The runs of the audience's `message_grid` index `bytes`, and those of `sphere_grid` `spheres`.
typedef struct message_buffer {
    uint8_t *bytes;
    const uint32_t *offsets; // of each message of the outbox, or GRID_NOWHERE
    radius_message *spheres;
} message_buffer;

// It lives in the audience's scratch. False when memory is refused.
bool message_buffer_build(audience *a, message_buffer *out);

#endif
