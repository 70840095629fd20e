// Draws the landscape from the south-east and above, shaded by the light that it holds.

#ifndef HOST_COMMANDS_DEMO_ISOMETRIC_H
#define HOST_COMMANDS_DEMO_ISOMETRIC_H

#include "commands/demo/landscape.h"
#include "picture/picture.h"

// How the two kinds of light look at one time of day: factors for red, green and blue.
typedef struct time_of_day {
    float sky[3], lamps[3]; // at level 15
    float dark[3];          // at level 0 of both
    float cut[3]; // on the cut sides of the landscape, where there is no cell to hold light
} time_of_day;

// Pixels for one block: across and down along x or z, and up along y.
enum { ISOMETRIC_ACROSS = 16, ISOMETRIC_DOWN = 8, ISOMETRIC_UP = 20 };

// How many pixels above the corner 0, 0, 0 the drawing reaches.
int isometric_rise(const landscape *world);

// The corner 0, 0, 0 lands at the pixel (x, y).
void isometric_draw(picture *image, int x, int y, const landscape *world, const time_of_day *hour);

#endif
