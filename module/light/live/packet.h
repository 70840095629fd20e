// A chunk's light in the form of the game's packets.

#ifndef WICK_LIGHT_LIVE_PACKET_H
#define WICK_LIGHT_LIVE_PACKET_H

#include "light/live/live.h"

wick_status packet_query(wick_engine *engine, wick_handle handle, int32_t x, int32_t z,
                         uint32_t flags, wick_light_packet *theirs, wick_error *error);

void packet_free(world *w);

#endif
