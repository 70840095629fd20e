#include "picture/png_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include <png.h>

_Static_assert(sizeof(rgb) == 3, "libpng reads the pixels in place");

static bool encode(const picture *image, FILE *file, mc_error *why) {
    png_image header = {.version = PNG_IMAGE_VERSION,
                        .width = (png_uint_32)image->width,
                        .height = (png_uint_32)image->height,
                        .format = PNG_FORMAT_RGB};
    if (png_image_write_to_stdio(&header, file, 0, image->pixels, 0, NULL))
        return true;
    // libpng's own word for a full disk is only "Write Error".
    return mc_fail(why, "%s", ferror(file) ? strerror(errno) : header.message);
}

bool picture_write_png(const picture *image, const char *path, mc_error *why) {
    FILE *file = fopen(path, "wb");
    bool written = file ? encode(image, file, why) : mc_fail(why, "%s", strerror(errno));
    if (file && fclose(file) != 0 && written)
        written = mc_fail(why, "%s", strerror(errno));
    return written || mc_error_prefix(why, "cannot write %s", path);
}
