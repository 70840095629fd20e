// Reads back the PNG files that the tests have written.

#ifndef TESTS_DEMO_PNG_READER_H
#define TESTS_DEMO_PNG_READER_H

#include <png.h>

#include "picture/picture.h"
#include "support/check.h"

// Removes the file too.
static inline picture take_png(const char *path) {
    png_image header = {.version = PNG_IMAGE_VERSION};
    require(png_image_begin_read_from_file(&header, path), "%s", header.message);
    header.format = PNG_FORMAT_RGB;
    picture image;
    require(picture_create(&image, header.width, header.height, NULL), "no memory");
    require(png_image_finish_read(&header, NULL, image.pixels, 0, NULL), "%s", header.message);
    unlink(path);
    return image;
}

#endif
