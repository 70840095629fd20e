// Writes DEFLATE streams (RFC 1951), at about the size of zlib's default level.
//
// Libraries index every byte of their input. Most of a chunk is long repeats, of light and of air,
// so this indexes only the ends of those, and its time follows the size of its output.

#ifndef HOST_ANVIL_DEFLATE_DEFLATER_H
#define HOST_ANVIL_DEFLATE_DEFLATER_H

#include "support/buffer.h"

// For one thread at a time.
typedef struct deflater deflater;

// Returns NULL without memory. free releases it.
deflater *deflater_create(void);

// Appends a whole stream, which depends on nothing but `plain`. Fails only without memory.
bool deflater_run(deflater *self, const uint8_t *plain, size_t size, buffer *out);

#endif
