// Light's entry in the engine's table of kernels: those over planes and masks, and the three ways
// to propagate light.

#ifndef WICK_LIGHT_KERNEL_KERNELS_H
#define WICK_LIGHT_KERNEL_KERNELS_H

#include "light/kernel/full.h"
#include "light/kernel/incremental.h"

// Block light of one section with nothing around it, no shapes and no partial opacity.
typedef void single_section_kernel(const block_masks *section, light_planes *out);

typedef struct light_kernels {
    const light_planes_kernels *planes;
    const masks_kernels *masks;
    single_section_kernel *propagate_single_section;
    full_kernel *propagate_full;
    incremental_kernel *propagate_incremental;
} light_kernels;

#endif
