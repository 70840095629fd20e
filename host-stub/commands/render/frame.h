// Sets a map on a page, with a heading, coordinates and a legend.

#ifndef HOST_COMMANDS_RENDER_FRAME_H
#define HOST_COMMANDS_RENDER_FRAME_H

#include "commands/render/canvas.h"
#include "commands/render/legend.h"

typedef struct frame {
    const char *title, *subtitle;
    const picture *map;
    map_extent extent;
    legend key;
    int map_left, map_top; // where frame_draw put the map
} frame;

bool frame_draw(frame *layout, picture *page, mc_error *why);

#endif
