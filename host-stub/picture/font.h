// A small fixed-width font for labels.

#ifndef HOST_PICTURE_FONT_H
#define HOST_PICTURE_FONT_H

#include "picture/picture.h"

// In pixels at scale 1.
#define FONT_ADVANCE 6    // from one character to the next
#define FONT_CAP_HEIGHT 7 // of capitals and digits
#define FONT_HEIGHT 9     // with descenders

// Draws one line of UTF-8 with its top left at (x, y), each dot `scale` pixels wide. A character
// outside printable ASCII is drawn as a box. What lies outside the picture is left out.
void font_draw(picture *image, int x, int y, int scale, rgb colour, const char *text);

// The width in pixels that font_draw covers.
int font_width(const char *text, int scale);

#endif
