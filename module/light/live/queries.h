// The calls of wick.light/1 that read a live world.

#ifndef WICK_LIGHT_LIVE_QUERIES_H
#define WICK_LIGHT_LIVE_QUERIES_H

#include "light/live/live.h"

// Finds a chunk and gets its light into the cache, borrowed or recomputed if need be, or fails with
// WICK_NOT_READY.
wick_status query_chunk(world *w, int32_t x, int32_t z, chunk **out, wick_error *error);

wick_status query_level(wick_engine *engine, wick_handle handle, uint32_t kind, int32_t x,
                        int32_t y, int32_t z, uint32_t *level, wick_error *error);
wick_status query_levels(wick_engine *engine, wick_handle handle, uint32_t kind,
                         const wick_block_pos *positions, uint32_t count, uint32_t stride,
                         uint8_t *levels, wick_error *error);
wick_status query_section(wick_engine *engine, wick_handle handle, uint32_t kind, int32_t x,
                          int32_t section_y, int32_t z, uint8_t *array, uint32_t *level,
                          wick_error *error);
wick_status query_sky_height(wick_engine *engine, wick_handle handle, int32_t x, int32_t z,
                             int32_t *y, wick_error *error);
wick_status query_flags(wick_engine *engine, wick_handle handle, int32_t x, int32_t z,
                        uint32_t *flags, wick_error *error);
wick_status query_wait(wick_engine *engine, wick_handle handle, int32_t x, int32_t z,
                       uint32_t *flags, wick_error *error);
wick_status query_stats(wick_engine *engine, wick_handle handle, wick_light_stats *theirs,
                        wick_error *error);

wick_status query_packet(wick_engine *engine, wick_handle handle, int32_t x, int32_t z,
                         uint32_t flags, wick_light_packet *theirs, wick_error *error);

void packet_free(world *w);

#endif
