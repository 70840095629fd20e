// Mends block light where only what emits it has changed, as when a torch is placed, taken or
// carried. For kernel sources alone.

#ifndef WICK_LIGHT_KERNEL_FLARE_H
#define WICK_LIGHT_KERNEL_FLARE_H

#include "light/kernel/patches.h"

enum {
    // More share so much of their reach that one pass for all is cheaper.
    MOST_FLARES = 3,
    // Each reaches three sections of a column, and may leave two sores in each.
    FLARE_SORES = MOST_FLARES * WINDOW_COLUMNS * 3 * 2,
};

// Deals with all of the window's touches, and leaves sores where other light must flow back in.
// Returns false, having changed nothing, if they are not such as it can deal with.
bool PER_CPU(flare_touches)(mender *m);

#endif
