// Streams a dimension through memory of fixed size, a region at a time, for lighting.
//
// A window slides down its region in bands of rows. It holds a band's chunks and the ring around
// them, which it fetches from the neighbouring regions where it must. A chunk is inflated once for
// its own region, and again only if it borders a finished chunk of another. Regions and
// their parts are independent, so each thread takes a window of its own and any part it likes.

#ifndef HOST_ANVIL_WINDOW_H
#define HOST_ANVIL_WINDOW_H

#include "anvil/area.h"
#include "anvil/dimension.h"
#include "minecraft/chunk/saved_light.h"

#define ANVIL_BAND_ROWS 8
#define ANVIL_BAND_CHUNKS (ANVIL_BAND_ROWS * REGION_SIDE)

typedef struct anvil_window anvil_window;

// A region, or one of the strips that it is cut into.
typedef struct anvil_part {
    size_t dimension; // its index in the world
    region_pos region;
    chunk_area area;       // within the region
    uint32_t index, count; // among the parts of the region
} anvil_part;

// Lasts during the call that gets it.
typedef struct anvil_band {
    const anvil_window *window;
    const mc_chunk *chunks[ANVIL_BAND_CHUNKS]; // the finished ones, by z and then x
    uint32_t chunk_count;                      // at least one
    // Lends these and their neighbours. The caller adds `context` and `deliver`.
    wick_light_job job;
} anvil_band;

typedef struct anvil_sweep {
    void *context;
    // Hears once of each chunk that the part stores. A region's first part hears of a damaged
    // header instead, at its first chunk. `chunk` is NULL unless the outcome is MC_OK.
    void (*on_stored)(void *context, wick_chunk_pos position, mc_outcome outcome,
                      const mc_chunk *chunk, const mc_error *why);
    // A failure ends the sweep.
    bool (*on_band)(void *context, const anvil_band *band, mc_error *why);
    // Optional. May free a finished chunk that was just read, neighbours too, and put another or
    // NULL in its place. A failure ends the sweep.
    bool (*revise)(void *context, mc_chunk **chunk, mc_error *why);
} anvil_sweep;

// `keep` is MC_KEEP_*. The dimension's sky must be known, and it must outlive the window.
anvil_window *anvil_window_create(const anvil_dimension *dimension, mc_blocks *blocks,
                                  unsigned keep, mc_error *why);
// NULL is ignored.
void anvil_window_destroy(anvil_window *window);

// Fails if the system or `on_band` does. Damage is no failure.
bool anvil_window_sweep(anvil_window *window, const anvil_part *part, const anvil_sweep *sweep,
                        mc_error *why);

// During `on_stored`, how far an unfinished chunk has come.
mc_chunk_status anvil_window_last_status(const anvil_window *window);

// During `on_band`, a chunk of the band and those around it that were decoded.
mc_neighbourhood anvil_window_around(const anvil_window *window, int32_t x, int32_t z);

#endif
