#include "commands/demo/noise.h"

#include <stdint.h>

float noise_at(int x, int y, int z) {
    uint32_t bits =
        (uint32_t)x * 0x9e3779b1U + (uint32_t)y * 0x85ebca77U + (uint32_t)z * 0xc2b2ae3dU;
    for (int round = 0; round < 2; round++)
        bits = (bits ^ bits >> 15) * 0x2c1b3c6dU + 1;
    return (float)(bits >> 16) / 32767.5F - 1;
}

// How much the lattice point before `position`, or the one after it, counts there.
static float weight(int position, int period, int after) {
    float share = (float)(position % period) / (float)period;
    share = share * share * (3 - 2 * share);
    return after ? share : 1 - share;
}

float noise_smooth(int x, int y, int z, int period) {
    float sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        int dx = corner & 1, dy = corner >> 1 & 1, dz = corner >> 2;
        sum += weight(x, period, dx) * weight(y, period, dy) * weight(z, period, dz) *
               noise_at(x / period + dx, y / period + dy, z / period + dz);
    }
    return sum;
}
