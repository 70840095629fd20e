// The baseline of `plane-light`: libtcod's symmetric shadowcasting, where libtcod is installed.

#ifndef BENCH_PLANE_SHADOWCAST_H
#define BENCH_PLANE_SHADOWCAST_H

#include "plane/maps.h"

typedef struct shadowcaster {
    // A map of just the square within `radius` of a cell, or NULL.
    void *(*crop)(map_kind kind, int x, int y, int radius);
    bool (*cast)(void *cropped, int radius);
    // After a cast. The position is within the square.
    bool (*is_seen)(const void *cropped, int x, int y);
    void (*free)(void *cropped);
} shadowcaster;

// NULL without libtcod.
extern const shadowcaster *const shadowcast;

#endif
