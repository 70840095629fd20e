// The calls that read published light, on any thread and without entering the world.

#ifndef WICK_LIGHT_LIVE_READERS_H
#define WICK_LIGHT_LIVE_READERS_H

#include "light/live/live.h"

extern const published_hooks reader_hooks;

wick_status read_level(wick_engine *engine, wick_handle handle, uint32_t kind, int32_t x, int32_t y,
                       int32_t z, uint32_t *level, wick_error *error);
wick_status read_light(wick_engine *engine, wick_handle handle, uint32_t kind, int32_t x,
                       int32_t section_y, int32_t z, uint8_t *array, uint32_t *level,
                       uint64_t *version, wick_error *error);
wick_status read_packet(wick_engine *engine, wick_handle handle, int32_t x, int32_t z,
                        uint64_t since, void *bytes, uint32_t capacity, wick_light_packet *theirs,
                        wick_error *error);
wick_status read_changes(wick_engine *engine, wick_handle handle, uint64_t since,
                         wick_chunk_pos *chunks, uint32_t capacity, uint32_t stride,
                         uint32_t *count, uint64_t *version, wick_error *error);

#endif
