// Streams a dimension through memory of fixed size, a region at a time, for lighting.
//
// A window slides down its region in bands of rows. It holds a band's chunks and the ring around
// them, which it fetches from the neighbouring regions where it must. A chunk is inflated once for
// its own region, and again only if it borders a finished chunk of another. Regions are
// independent, so each thread takes a window of its own and any region it likes.

#ifndef HOST_ANVIL_WINDOW_H
#define HOST_ANVIL_WINDOW_H

#include "anvil/dimension.h"

#define ANVIL_BAND_ROWS 8
#define ANVIL_BAND_CHUNKS (ANVIL_BAND_ROWS * REGION_SIDE)

typedef struct anvil_window anvil_window;

// Lasts during the call that gets it.
typedef struct anvil_band {
    const anvil_chunk *chunks[ANVIL_BAND_CHUNKS]; // the finished ones, by z and then x
    uint32_t chunk_count;                         // at least one
    // Lends these and their neighbours. The caller adds `context` and `deliver`.
    wick_light_job job;
} anvil_band;

typedef struct anvil_sweep {
    void *context;
    // Hears once of each chunk that the region stores, or else that its header is damaged, in which
    // case the position is that of its first chunk. `chunk` is NULL unless the outcome is ANVIL_OK.
    void (*on_stored)(void *context, wick_chunk_pos position, anvil_outcome outcome,
                      const anvil_chunk *chunk, const problem *why);
    // A failure ends the sweep.
    bool (*on_band)(void *context, const anvil_band *band, problem *why);
} anvil_sweep;

// `keep` is ANVIL_KEEP_*. The dimension's sky must be known, and it must outlive the window.
anvil_window *anvil_window_create(const anvil_dimension *dimension, block_table *blocks,
                                  unsigned keep, problem *why);
// NULL is ignored.
void anvil_window_destroy(anvil_window *window);

// Fails if the system or `on_band` does. Damage is no failure.
bool anvil_window_sweep(anvil_window *window, region_pos region, const anvil_sweep *sweep,
                        problem *why);

// The next two answer, during `on_band`, for a chunk of the band or one of its eight neighbours.

// NULL unless the chunk is finished and sound.
const anvil_chunk *anvil_window_chunk(const anvil_window *window, int32_t x, int32_t z);
anvil_outcome anvil_window_outcome(const anvil_window *window, int32_t x, int32_t z);

#endif
