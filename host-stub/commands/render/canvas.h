// Gathers what each column of blocks looks like, from any number of threads, in bounded memory.
//
// Where the area is too wide, several columns share a dot. The highest in rank wins it, so a lone
// torch or wrong cell is not averaged away, and the order of arrival does not matter.

#ifndef HOST_COMMANDS_RENDER_CANVAS_H
#define HOST_COMMANDS_RENDER_CANVAS_H

#include <pthread.h>

#include "anvil/area.h"
#include "picture/picture.h"

#define CANVAS_MAX_SIDE 4096

typedef struct dot {
    uint8_t rank;    // 0 where there is nothing
    bool has_relief; // it is shaded by the slope
    int16_t y;
    rgb colour;
} dot;

typedef struct canvas {
    unsigned shift;    // a dot is 1 << shift blocks wide
    int64_t left, top; // in dots
    int64_t width, height;
    pthread_mutex_t lock; // guards the rest
    dot *dots;
    chunk_area painted;
} canvas;

// Where a picture of the map lies in the world, and how large it shows it.
typedef struct map_extent {
    int64_t x, z; // the block at its top left
    int64_t blocks_per_dot;
    int pixels_per_dot;
} map_extent;

// `area` is not empty. After a failure there is nothing to free.
bool canvas_create(canvas *sheet, chunk_area area, mc_error *why);
void canvas_free(canvas *sheet);

// `columns` are by z and then x. A chunk outside the area is left out. Threads: any.
void canvas_paint(canvas *sheet, int32_t chunk_x, int32_t chunk_z, const dot columns[256]);

// Draws the part that was painted, which is not empty. A `scale` of 0 picks one that fills a
// screen.
bool canvas_develop(const canvas *sheet, int scale, picture *map, map_extent *extent,
                    mc_error *why);

#endif
