// Batch lighting: the calls of wick.light/1 that need no live world.

#ifndef WICK_LIGHT_BATCH_H
#define WICK_LIGHT_BATCH_H

#include <wick/light.h>

wick_status batch_light_section(wick_engine *engine, const wick_view *blocks, uint32_t kind,
                                uint32_t flags, uint8_t *array, uint32_t *level, wick_error *error);
wick_status batch_light_chunk(wick_engine *engine, const wick_light_job *job, int32_t x, int32_t z,
                              wick_error *error);
wick_status batch_light_chunks(wick_engine *engine, const wick_light_job *job,
                               const wick_chunk_pos *positions, uint32_t count, uint32_t stride,
                               wick_error *error);

#endif
