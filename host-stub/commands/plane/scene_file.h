// Reads a scene file into a plane, and keeps what a drawing of it needs besides.

#ifndef HOST_COMMANDS_PLANE_SCENE_FILE_H
#define HOST_COMMANDS_PLANE_SCENE_FILE_H

#include <wick/plane.h>

#include "commands/plane/tile_map.h"
#include "session/session.h"

typedef struct floor_colour {
    uint32_t type, colour;
} floor_colour;

// It must not move while its session is open.
typedef struct plane_scene {
    session wick;
    wick_plane_api api;

    wick_handle plane;
    tile_map map;
    int32_t cells_per_tile;
    mc_buffer floors;  // of floor_colour
    mc_buffer lights;  // of wick_plane_light_options
    mc_buffer viewers; // of wick_plane_viewer
} plane_scene;

// Calls `api`, as SESSION_CALL does.
#define SCENE_CALL(s, why, name, ...) SESSION_CALL(&(s)->wick, why, (s)->api.name, __VA_ARGS__)

// Loads the module and reads the file. A failure names the line, and leaves nothing to close.
bool plane_scene_open(plane_scene *s, const char *path, const common_options *common,
                      mc_error *why);
void plane_scene_close(plane_scene *s);

#endif
