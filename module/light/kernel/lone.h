// Block light of a section with nothing around it, no shapes and no murky cells.

#ifndef WICK_LIGHT_KERNEL_LONE_H
#define WICK_LIGHT_KERNEL_LONE_H

#include "light/kernel/glow.h"
#include "light/kernel/terrain.h"

static inline bool lone_can_light(const terrain *section) {
    return !section->shaped_count && !section->opacities;
}

typedef void lone_kernel(const terrain *section, glow *out);
lone_kernel PER_CPU(light_lone);

#endif
