// Changes to tiles, doors and objects, and all that follows from them. The caller has checked the
// arguments, and nothing here can fail.

#ifndef WICK_PLANE_EDITS_H
#define WICK_PLANE_EDITS_H

#include "plane/tile_plane.h"

// Derives the walls, rooms and zones of a new plane from its types and doors.
void tile_plane_build(tile_plane *p);

void tile_plane_set_tile(tile_plane *p, int x, int y, uint32_t type);
void tile_plane_set_door(tile_plane *p, int x, int y, unsigned side, unsigned door);
void tile_plane_set_object(tile_plane *p, int x, int y, bool present);
void tile_plane_clear_objects(tile_plane *p, box area);

#endif
