// White noise, for the stars and for small differences of colour between blocks.

#ifndef HOST_COMMANDS_DEMO_NOISE_H
#define HOST_COMMANDS_DEMO_NOISE_H

#include <stdint.h>

// A hash of the position, from -1 to 1.
static inline float noise_at(int x, int y, int z) {
    uint32_t bits =
        (uint32_t)x * 0x9e3779b1U + (uint32_t)y * 0x85ebca77U + (uint32_t)z * 0xc2b2ae3dU;
    for (int round = 0; round < 2; round++)
        bits = (bits ^ bits >> 15) * 0x2c1b3c6dU + 1;
    return (float)(bits >> 16) / 32767.5F - 1;
}

#endif
