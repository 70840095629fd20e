// An RGB image in memory. x runs right and y runs down from the top left pixel.

#ifndef HOST_PICTURE_PICTURE_H
#define HOST_PICTURE_PICTURE_H

#include <stddef.h>
#include <stdint.h>

#include "minecraft/base/error.h"

// In sRGB.
typedef struct rgb {
    uint8_t red, green, blue;
} rgb;

typedef struct picture {
    int width, height;
    rgb *pixels; // row after row
} picture;

#define PICTURE_MAX_SIDE 1000000
#define PICTURE_MAX_PIXELS (1 << 30)

// Makes a black picture. After a failure there is nothing to free, though that is harmless.
bool picture_create(picture *image, int64_t width, int64_t height, mc_error *why);
void picture_free(picture *image);

// The position must lie within the picture.
static inline rgb *picture_at(const picture *image, int x, int y) {
    return &image->pixels[(size_t)y * (size_t)image->width + (size_t)x];
}

// Whatever lies outside the picture is left out, here and in the next call.
void picture_fill(picture *image, int x, int y, int width, int height, rgb colour);

// Draws `source` with its top left at (x, y), each `shrink` by `shrink` pixels averaged into one.
void picture_paste(picture *image, int x, int y, const picture *source, int shrink);

// From 0xRRGGBB.
static inline rgb rgb_of(uint32_t hex) {
    return (rgb){(uint8_t)(hex >> 16), (uint8_t)(hex >> 8), (uint8_t)hex};
}

// `share` runs from 0, which gives `from`, to 1.
static inline rgb rgb_mix(rgb from, rgb to, float share) {
    return (rgb){(uint8_t)(from.red + 0.5F + share * (float)(to.red - from.red)),
                 (uint8_t)(from.green + 0.5F + share * (float)(to.green - from.green)),
                 (uint8_t)(from.blue + 0.5F + share * (float)(to.blue - from.blue))};
}

#endif
