// Draws a scene in its light, and beside that, if it has viewers, only what they see.

#ifndef HOST_COMMANDS_PLANE_DRAWING_H
#define HOST_COMMANDS_PLANE_DRAWING_H

#include "commands/plane/scene_file.h"
#include "picture/picture.h"

typedef struct plane_drawing {
    picture image;
    uint64_t lit_cells, seen_cells;
} plane_drawing;

// `scale` is the pixels along one cell. Free the image after a failure too.
bool plane_scene_draw(plane_scene *s, int scale, plane_drawing *out, mc_error *why);

#endif
