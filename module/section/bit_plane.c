// The two constant bit planes.

#include "section/bit_plane.h"

#define FOUR(x) x, x, x, x
#define FULL_LAYER                                                                                 \
    { FOUR(0xFFFF), FOUR(0xFFFF), FOUR(0xFFFF), FOUR(0xFFFF) }

const bit_plane no_cells = {{{0}}};
const bit_plane all_cells = {
    {FOUR(FULL_LAYER), FOUR(FULL_LAYER), FOUR(FULL_LAYER), FOUR(FULL_LAYER)}};
