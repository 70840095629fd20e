// Writes a picture as a PNG file.

#ifndef HOST_PICTURE_PNG_FILE_H
#define HOST_PICTURE_PNG_FILE_H

#include "picture/picture.h"

// Replaces any file at `path`. A failure names the path and the cause.
bool picture_write_png(const picture *image, const char *path, mc_error *why);

#endif
