// Light and sight on a flat map, for top-down and tabletop games. It needs no world or registry.
//
// A plane is a grid of tiles, and each tile is a square of cells. x runs east and y runs south,
// from 0. A position outside the plane is refused with WICK_INVALID.
//
// - A wall lies between two tiles of different types, and all around the plane.
// - A door takes the place of whatever lies between two tiles, and is open or closed.
// - A room is all the tiles that can be walked between without passing a wall or any door.
// - An object is a cell that rays do not pass through.
//
// A ray is Bresenham's line from one cell to another; where the true line passes midway between two
// cells, it takes the one nearer the row or column that it set out along. A cell is reached when
// the ray to it crosses no wall or closed door, and has no object between its ends. A diagonal step
// is blocked when both ways around it are, each by a wall, a closed door or an object. A cell is
// within a radius when dx * dx + dy * dy <= radius * radius.
//
// Pixels are four bytes: red, green, blue, alpha. Rows run north to south, with no gap between
// them.
//
// Threads: any one thread at a time may make calls about a plane, its lights and its ambients, and
// that includes calls that only read. Different planes may be used at once. All work is done within
// the call, and arrays that the host passes stay the host's.

#ifndef WICK_PLANE_H
#define WICK_PLANE_H

#include "base.h"
#include "event.h"

#ifdef __cplusplus
extern "C" {
#endif

#define WICK_PLANE_API "wick.plane/1"

// Cells in one plane, of about three bytes each.
#define WICK_MAX_PLANE_CELLS 0x40000000U
// Of a light or a viewer, in cells.
#define WICK_MAX_PLANE_RADIUS 255U

// The light `subject` is new, was given other options, or reaches other cells. `x` and `y` are its
// cell, and `detail` is its radius. Any number of changes between two polls make one event.
#define WICK_EVENT_PLANE_LIGHT 0x600U
// The ambient `subject` is new or was given other options, or its room has gained or lost tiles.
// `x` and `y` are its tile. These merge likewise.
#define WICK_EVENT_PLANE_AMBIENT 0x601U

// The sides of a tile.
#define WICK_SIDE_EAST 0U
#define WICK_SIDE_SOUTH 1U
#define WICK_SIDE_WEST 2U
#define WICK_SIDE_NORTH 3U

#define WICK_DOOR_NONE 0U
#define WICK_DOOR_CLOSED 1U
#define WICK_DOOR_OPEN 2U

typedef struct wick_plane_options {
    uint32_t size;
    uint32_t width, height;     // in tiles. Default: 30 each
    uint32_t cells_per_tile;    // along each side. Default: 6
    const uint32_t *tile_types; // width * height, row after row; copied. Default: all 0
} wick_plane_options;

// Allocated by the host, which sets `size`.
typedef struct wick_plane_info {
    uint32_t size;
    uint32_t width, height, cells_per_tile;
    uint32_t rooms, lights, ambients;
    uint64_t lights_computed; // times that a light's rays were traced
    uint64_t lines_walked;    // calls of line_of_sight that the rooms alone could not answer
} wick_plane_info;

// Allocated by the host, which sets `size`.
typedef struct wick_tile_info {
    uint32_t size;
    uint32_t tile_type;
    uint32_t room; // equal for the tiles of one room, until the next tile or door edit or swap
    uint32_t room_tiles;
    uint32_t doors[4]; // WICK_DOOR_*, by WICK_SIDE_*
} wick_tile_info;

// An element of an array.
typedef struct wick_tile_edit {
    int32_t x, y; // a tile
    uint32_t tile_type;
} wick_tile_edit;

// An element of an array.
typedef struct wick_object_edit {
    int32_t x, y;     // a cell
    uint32_t present; // 0 clears the cell
} wick_object_edit;

// An element of an array.
typedef struct wick_plane_viewer {
    int32_t x, y; // a cell
    uint32_t radius;
} wick_plane_viewer;

// A rectangle of cells that lies within the plane. A call takes NULL for the whole plane.
typedef struct wick_plane_area {
    uint32_t size;
    int32_t x, y;
    uint32_t width, height;
} wick_plane_area;

typedef struct wick_plane_light_options {
    uint32_t size;
    int32_t x, y;    // a cell
    uint32_t radius; // 0 lights that cell alone
    uint32_t colour; // 0xRRGGBB
} wick_plane_light_options;

typedef struct wick_ambient_options {
    uint32_t size;
    int32_t x, y;    // a tile
    uint32_t colour; // 0xRRGGBB
} wick_ambient_options;

// Allocated by the host, which sets `size`.
typedef struct wick_plane_canvas {
    uint32_t size;
    int32_t x, y;  // the cell of the first pixel, which may lie outside the plane
    uint32_t side; // 2 * radius + 1
    // side * side pixels. A reached cell within the radius has the light's colour, and an alpha of
    // 255 * (1 - distance / (radius + 1)) rounded up, which is never 0. Every other pixel is zeros.
    // The module's. They last until the next edit of the plane, a change to this light, the end of
    // either, or a swap, whichever is first.
    const uint8_t *pixels;
} wick_plane_canvas;

typedef struct wick_plane_api {
    uint32_t size;

    // Makes a plane, which lasts until it or the engine is destroyed. `options` may be NULL.
    // Thread: any.
    wick_status (*create_plane)(wick_engine *engine, const wick_plane_options *options,
                                wick_handle *plane, wick_error *error);

    // Drops the plane with its lights, ambients and events.
    wick_status (*destroy_plane)(wick_engine *engine, wick_handle plane, wick_error *error);

    wick_status (*plane_info)(wick_engine *engine, wick_handle plane, wick_plane_info *info,
                              wick_error *error);

    // Edits. They take no memory and trace no ray. A batch applies in order, or if any element is
    // refused, not at all. Tiles, doors and objects are independent: an edit of one keeps the rest.

    wick_status (*set_tile)(wick_engine *engine, wick_handle plane, int32_t x, int32_t y,
                            uint32_t tile_type, wick_error *error);

    wick_status (*set_tiles)(wick_engine *engine, wick_handle plane, const wick_tile_edit *edits,
                             uint32_t count, uint32_t stride, wick_error *error);

    // Sets the door on one `side` of a tile to WICK_DOOR_*. There must be a tile beyond that side,
    // which has the same door on its opposite side.
    wick_status (*set_door)(wick_engine *engine, wick_handle plane, int32_t x, int32_t y,
                            uint32_t side, uint32_t door, wick_error *error);

    wick_status (*set_object)(wick_engine *engine, wick_handle plane, int32_t x, int32_t y,
                              uint32_t present, wick_error *error);

    wick_status (*set_objects)(wick_engine *engine, wick_handle plane,
                               const wick_object_edit *edits, uint32_t count, uint32_t stride,
                               wick_error *error);

    wick_status (*clear_objects)(wick_engine *engine, wick_handle plane,
                                 const wick_plane_area *area, wick_error *error);

    wick_status (*get_tile)(wick_engine *engine, wick_handle plane, int32_t x, int32_t y,
                            wick_tile_info *info, wick_error *error);

    // Sets `*present` to 1 or 0.
    wick_status (*get_object)(wick_engine *engine, wick_handle plane, int32_t x, int32_t y,
                              uint32_t *present, wick_error *error);

    // Adds a light, which lasts until it is removed or its plane ends.
    wick_status (*add_light)(wick_engine *engine, wick_handle plane,
                             const wick_plane_light_options *options, wick_handle *light,
                             wick_error *error);

    // Replaces all of a light's options. Only a new radius takes memory.
    wick_status (*set_light)(wick_engine *engine, wick_handle light,
                             const wick_plane_light_options *options, wick_error *error);

    wick_status (*move_light)(wick_engine *engine, wick_handle light, int32_t x, int32_t y,
                              wick_error *error);

    // Drops the light, and its event if that was not polled.
    wick_status (*remove_light)(wick_engine *engine, wick_handle light, wick_error *error);

    // Gives the light's canvas as of now, whether or not the host has polled.
    wick_status (*light_canvas)(wick_engine *engine, wick_handle light, wick_plane_canvas *canvas,
                                wick_error *error);

    // Adds an emitter that fills whichever room its tile is in. It lasts until it is removed or its
    // plane ends.
    wick_status (*add_ambient)(wick_engine *engine, wick_handle plane,
                               const wick_ambient_options *options, wick_handle *ambient,
                               wick_error *error);

    wick_status (*set_ambient)(wick_engine *engine, wick_handle ambient,
                               const wick_ambient_options *options, wick_error *error);

    // Drops the ambient, and its event if that was not polled.
    wick_status (*remove_ambient)(wick_engine *engine, wick_handle ambient, wick_error *error);

    // Pictures. Each fills the host's `pixels`, which has room for `bytes`, with one pixel for each
    // cell of `area`.

    // The ambient's colour with alpha 255 in its room, and zeros elsewhere.
    wick_status (*ambient_canvas)(wick_engine *engine, wick_handle ambient,
                                  const wick_plane_area *area, uint8_t *pixels, uint64_t bytes,
                                  wick_error *error);

    // All lights and ambients: each adds colour * alpha / 255, rounded to the nearest, and the sum
    // stops at 255. Alpha is 255 everywhere.
    wick_status (*compose)(wick_engine *engine, wick_handle plane, const wick_plane_area *area,
                           uint8_t *pixels, uint64_t bytes, wick_error *error);

    // Opaque white for each cell that is within the radius of a viewer and reached from it, and
    // zeros elsewhere. Nothing is remembered from one call to the next.
    wick_status (*view_canvas)(wick_engine *engine, wick_handle plane,
                               const wick_plane_viewer *viewers, uint32_t count, uint32_t stride,
                               const wick_plane_area *area, uint8_t *pixels, uint64_t bytes,
                               wick_error *error);

    // The same cells as bits. Each row takes (width + 7) / 8 bytes, with column x of the area in
    // bit x % 8 of byte x / 8, and spare bits 0.
    wick_status (*view_mask)(wick_engine *engine, wick_handle plane,
                             const wick_plane_viewer *viewers, uint32_t count, uint32_t stride,
                             const wick_plane_area *area, uint8_t *mask, uint64_t bytes,
                             wick_error *error);

    // Sets `*reached` to 1 if the second cell is reached from the first, at any distance, or to 0.
    // The ray back may take other cells, so the answer may differ with the ends exchanged.
    wick_status (*line_of_sight)(wick_engine *engine, wick_handle plane, int32_t from_x,
                                 int32_t from_y, int32_t to_x, int32_t to_y, uint32_t *reached,
                                 wick_error *error);

    // Recomputes the lights that edits can have affected, moves up to `capacity` events into the
    // host's array and sets `*count`; see event.h.
    wick_status (*poll_events)(wick_engine *engine, wick_handle plane, wick_event *events,
                               uint32_t capacity, uint32_t stride, uint32_t *count,
                               wick_error *error);
} wick_plane_api;

#ifdef __cplusplus
}
#endif

#endif
