// Light's entry in the engine's table of kernels.

#ifndef WICK_LIGHT_KERNEL_KERNELS_H
#define WICK_LIGHT_KERNEL_KERNELS_H

#include "light/kernel/lone.h"
#include "light/kernel/mend.h"
#include "light/kernel/spread.h"

typedef struct light_kernels {
    const glow_kernels *glows;
    lone_kernel *light_lone;
    spread_kernel *spread;
    mend_kernel *mend;
} light_kernels;

#endif
