// One plane, and what the planes of an engine share.

#ifndef WICK_PLANE_TILE_PLANE_H
#define WICK_PLANE_TILE_PLANE_H

#include "base/engine.h"
#include "base/events.h"
#include "plane/components.h"
#include "plane/sweep.h"

// Each table is made when it is first needed, and then stays as it is until the engine ends.
typedef struct plane_shared {
    mutex lock;
    list planes;
    ray_table *rays;
    uint8_t *falloffs[RADII];
} plane_shared;

// The lights in a square of BIN_SIDE cells.
typedef struct light_bin {
    list lights;
    unsigned max_radius; // none has a larger one; each search of the bin makes it exact
} light_bin;

typedef struct tile_plane {
    wick_engine *engine;
    wick_handle handle;
    list link;
    const ray_table *rays;

    int width, height, cells_per_tile;
    uint32_t *types;
    uint8_t *doors;   // by tile: two bits for each side
    components rooms; // separated by walls and by all doors
    components zones; // rooms that open doors join: no ray leaves its zone
    cell_grid grid;

    light_bin *bins; // row after row
    list ambients;
    uint32_t light_count, ambient_count;

    // Ambients learn of changed rooms at the next poll, so that an edit need not look for them.
    uint32_t *room_changed_in; // by room: the epoch of its last change
    uint32_t epoch;
    bool rooms_changed; // in this epoch

    event_queue events;
    uint64_t *scratch; // for sweeps, with room for every light
    size_t scratch_words;
    uint64_t lights_computed, lines_walked;
} tile_plane;

// The first member of a light and of an ambient.
typedef struct emitter {
    event_node pending;
    list link;
    tile_plane *plane;
    wick_handle handle;
    bool is_light;
} emitter;

enum { BIN_SIDE = 64 };

static inline int bins_along(int cells) {
    return (cells + BIN_SIDE - 1) / BIN_SIDE;
}

static inline size_t bin_count(const tile_plane *p) {
    return (size_t)bins_along(p->grid.width) * bins_along(p->grid.height);
}

static inline plane_shared *shared_of(const wick_engine *engine) {
    return engine->state[FEATURE_PLANE];
}

wick_status plane_shared_create(wick_engine *engine, wick_error *error);
// Destroys the planes too.
void plane_shared_destroy(wick_engine *engine);
// NULL when memory is refused.
const uint8_t *plane_shared_falloff(wick_engine *engine, unsigned radius);

// Makes a plane with no handle. The caller has applied the default sizes, then fills `types` and
// `doors`, and calls tile_plane_build.
wick_status tile_plane_create(wick_engine *engine, uint32_t width, uint32_t height,
                              uint32_t cells_per_tile, tile_plane **out, wick_error *error);
void tile_plane_destroy(tile_plane *p);

static inline size_t tile_count(const tile_plane *p) {
    return (size_t)p->width * p->height;
}

static inline uint32_t tile_at(const tile_plane *p, int x, int y) {
    return (uint32_t)(y * p->width + x);
}

static inline uint32_t zone_of_cell(const tile_plane *p, int x, int y) {
    return p->zones.label_of[tile_at(p, x / p->cells_per_tile, y / p->cells_per_tile)];
}

static inline bool has_tile(const tile_plane *p, int x, int y) {
    return box_has_cell((box){0, 0, p->width, p->height}, x, y);
}

static inline bool has_neighbour(const tile_plane *p, int x, int y, unsigned side) {
    return has_tile(p, x + side_dx(side), y + side_dy(side));
}

static inline unsigned door_at(const tile_plane *p, uint32_t tile, unsigned side) {
    return p->doors[tile] >> 2 * side & 3;
}

// From 0xRRGGBB, with an alpha of 0.
static inline uint32_t pixel_of(uint32_t colour) {
    return __builtin_bswap32(colour) >> 8;
}

wick_status tile_plane_check_tile(const tile_plane *p, int x, int y, wick_error *error);
wick_status tile_plane_check_cell(const tile_plane *p, int x, int y, wick_error *error);
wick_status plane_check_radius(uint32_t radius, wick_error *error);
wick_status plane_check_colour(uint32_t colour, wick_error *error);

// Makes room for sweeps up to `radius`.
wick_status tile_plane_reserve(tile_plane *p, unsigned radius, wick_error *error);

// The mask is left in `scratch`; see sweep_kernel.
static inline box tile_plane_sweep(tile_plane *p, int x, int y, unsigned radius) {
    return p->engine->kernels.plane->sweep(&p->grid, p->rays, x, y, radius, p->scratch);
}

// Gives an object the handle `*handle` from before a swap, or a new one if that is 0.
wick_status plane_assign_handle(wick_engine *engine, handle_kind kind, void *object,
                                wick_handle *handle, wick_error *error);

// The swap state (state.c).
wick_status planes_save(wick_engine *engine, writer *out, wick_error *error);
wick_status planes_restore(wick_engine *engine, reader *in, uint32_t version, wick_error *error);

#endif
