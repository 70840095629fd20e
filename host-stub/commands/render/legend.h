// Says what the colours of a picture mean.

#ifndef HOST_COMMANDS_RENDER_LEGEND_H
#define HOST_COMMANDS_RENDER_LEGEND_H

#include "commands/render/view.h"
#include "picture/picture.h"

#define TEXT_SCALE 2
#define LEGEND_LEAST_WIDTH 700

typedef struct legend {
    const map_view *view;
    bool has_unlit, has_damaged;
} legend;

// Draws it with its top left at (x, y), and returns its height. An empty picture only measures.
int legend_draw(const legend *key, picture *image, int x, int y, int width);

#endif
