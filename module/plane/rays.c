// Fills the tables of slopes, discs and falloff.

#include "plane/rays.h"

// The least slope that has passed the middle between the cells `across` and `across + 1`.
static uint32_t slope_past(unsigned depth, unsigned across) {
    return (2 * across + 1) * SLOPE_ONE / (2 * depth) + 1;
}

static void fill_slopes(uint32_t *slopes, unsigned depth) {
    for (unsigned across = 0; across <= depth; across++) {
        *slopes++ = across ? slope_past(depth, across - 1) : 0;
        *slopes++ = slope_past(depth + 1, across);
    }
}

static void fill_disc(uint8_t *widths, unsigned radius) {
    for (unsigned depth = 0, width = radius; depth <= radius; depth++) {
        while (depth * depth + width * width > radius * radius)
            width--;
        widths[depth] = (uint8_t)width;
    }
}

void ray_table_fill(ray_table *table) {
    for (unsigned depth = 0; depth < WICK_MAX_PLANE_RADIUS; depth++)
        fill_slopes(table->min_slopes + depth * (depth + 1), depth);
    for (unsigned radius = 0; radius < RADII; radius++)
        fill_disc(table->disc_widths[radius], radius);
}

// In whole numbers, so that every machine gives the same alphas.
void falloff_fill(uint8_t *alphas, unsigned radius) {
    const uint64_t span = radius + 1;
    for (uint64_t dy = 0; dy <= radius; dy++) {
        uint8_t *middle = alphas + dy * (2 * radius + 1) + radius;
        uint64_t lost = 0;
        for (uint64_t dx = 0; dx <= radius; dx++) {
            const uint64_t scaled = (dx * dx + dy * dy) * 255 * 255;
            while (lost < 255 && (lost + 1) * (lost + 1) * span * span <= scaled)
                lost++;
            *(middle - dx) = middle[dx] = (uint8_t)(255 - lost);
        }
    }
}
