// What a picture shows.

#ifndef HOST_COMMANDS_RENDER_VIEW_H
#define HOST_COMMANDS_RENDER_VIEW_H

#include <stdbool.h>
#include <stdint.h>

typedef enum view_light {
    VIEW_DAY,
    VIEW_NIGHT,
    VIEW_SKY,
    VIEW_BLOCK,
    VIEW_WRONG,
    VIEWS
} view_light;

typedef struct map_view {
    view_light light;
    bool is_slice;   // or else from above
    int32_t y;       // of the slice
    bool computed;   // show the light that the blocks give, not the saved light
    bool under_roof; // from above, look beneath the topmost solid layer
} map_view;

#endif
