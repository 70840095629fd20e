// The calls of wick.light/1 that read a live world.

#ifndef WICK_LIGHT_LIVE_QUERIES_H
#define WICK_LIGHT_LIVE_QUERIES_H

#include "light/live/live.h"

static inline wick_status query_check(uint32_t kind, bool can_answer, wick_error *error) {
    TRY(light_kind_check(kind, error));
    if (!can_answer)
        return fail(error, WICK_INVALID, "the query needs somewhere to put its answer");
    return WICK_OK;
}

// A section's slot; or, beyond the two outer sections, -1 and the level of all cells there.
static inline int slot_at(const world *w, uint32_t kind, int32_t section_y, uint32_t *level) {
    const int64_t section = (int64_t)section_y - w->extent.min_section + 1;
    if (section >= 0 && section < w->extent.section_count + 2)
        return slot_of((int)section, kind);
    *level = section > 0 && kind == WICK_SKY_LIGHT && w->extent.sky ? 15 : 0;
    return -1;
}

// Finds a lit chunk, or fails with WICK_NOT_READY, and gets its light into the cache as
// fetch_all_light does, computing it if need be.
wick_status query_chunk(world *w, int32_t x, int32_t z, bool only_changes, chunk **out,
                        wick_error *error);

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

#endif
