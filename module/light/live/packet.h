// A chunk's light as the masks and arrays of the game's light packets.

#ifndef WICK_LIGHT_LIVE_PACKET_H
#define WICK_LIGHT_LIVE_PACKET_H

#include "light/live/live.h"

// get_packet of wick.light/1, and the end of its buffer.
wick_status query_packet(wick_engine *engine, wick_handle handle, int32_t x, int32_t z,
                         uint32_t flags, wick_light_packet *theirs, wick_error *error);
void packet_free(world *w);

#endif
