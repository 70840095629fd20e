#include "picture/picture.h"

#include <inttypes.h>
#include <stdlib.h>

bool picture_create(picture *image, int64_t width, int64_t height, mc_error *why) {
    *image = (picture){0};
    if (width < 1 || height < 1 || width > PICTURE_MAX_SIDE || height > PICTURE_MAX_SIDE ||
        width * height > PICTURE_MAX_PIXELS)
        return mc_fail(why,
                       "a picture of %" PRId64 " by %" PRId64 " pixels is not possible: "
                       "a side has 1 to %d, and the whole at most %d",
                       width, height, PICTURE_MAX_SIDE, PICTURE_MAX_PIXELS);
    rgb *pixels = calloc((size_t)(width * height), sizeof *pixels);
    if (!pixels)
        return mc_fail(why, "no memory for a picture of %" PRId64 " by %" PRId64 " pixels", width,
                       height);
    *image = (picture){(int)width, (int)height, pixels};
    return true;
}

void picture_free(picture *image) {
    free(image->pixels);
    *image = (picture){0};
}

static int clip(int64_t position, int side) {
    return position < 0 ? 0 : position > side ? side : (int)position;
}

void picture_fill(picture *image, int x, int y, int width, int height, rgb colour) {
    int right = clip((int64_t)x + width, image->width);
    int bottom = clip((int64_t)y + height, image->height);
    for (int row = clip(y, image->height); row < bottom; row++)
        for (int column = clip(x, image->width); column < right; column++)
            *picture_at(image, column, row) = colour;
}

static rgb average(const picture *source, int x, int y, int side) {
    int count = side * side;
    int red = count / 2, green = count / 2, blue = count / 2;
    for (int row = y; row < y + side; row++) {
        for (int column = x; column < x + side; column++) {
            const rgb *pixel = picture_at(source, column, row);
            red += pixel->red;
            green += pixel->green;
            blue += pixel->blue;
        }
    }
    return (rgb){(uint8_t)(red / count), (uint8_t)(green / count), (uint8_t)(blue / count)};
}

void picture_paste(picture *image, int x, int y, const picture *source, int shrink) {
    int right = clip((int64_t)x + source->width / shrink, image->width);
    int bottom = clip((int64_t)y + source->height / shrink, image->height);
    for (int row = clip(y, image->height); row < bottom; row++)
        for (int column = clip(x, image->width); column < right; column++)
            *picture_at(image, column, row) =
                average(source, (column - x) * shrink, (row - y) * shrink, shrink);
}
