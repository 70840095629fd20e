// A chunk's light as the masks and arrays of the game's light packets.

#ifndef WICK_LIGHT_LIVE_PACKET_H
#define WICK_LIGHT_LIVE_PACKET_H

#include "light/live/live.h"

// These three are for any thread.
static inline uint32_t packet_bytes(const world *w) {
    return wick_packet_bytes((uint32_t)w->extent.section_count * 16);
}
void snapshot_pack(const world *w, const light_snapshot *from, uint32_t kind, int section,
                   uint8_t *array);
// `buffer` has packet_bytes.
wick_light_packet packet_build(const world *w, const light_snapshot *from, void *buffer);

// get_packet of wick.light/1, and the end of its buffer.
wick_status query_packet(wick_engine *engine, wick_handle handle, int32_t x, int32_t z,
                         uint32_t flags, wick_light_packet *theirs, wick_error *error);
void packet_free(world *w);

#endif
