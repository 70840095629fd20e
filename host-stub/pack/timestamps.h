// When the chunks of one region were saved, in seconds since 1970. Map renderers go by that.

#ifndef HOST_PACK_TIMESTAMPS_H
#define HOST_PACK_TIMESTAMPS_H

#include "anvil/region.h"

// Starts as {.folder = that of the regions}.
typedef struct timestamps {
    const char *folder;
    region_pos position;
    bool is_read;
    uint8_t bytes[REGION_SECTOR_BYTES];
} timestamps;

// Reads the chunk's region, unless that was the last to be read.
bool timestamps_get(timestamps *all, int32_t x, int32_t z, uint32_t *timestamp, problem *why);

void timestamps_set(timestamps *all, int32_t x, int32_t z, uint32_t timestamp);
// Writes them in place, into the region of the chunk that was set last.
bool timestamps_write(const timestamps *all, problem *why);

#endif
