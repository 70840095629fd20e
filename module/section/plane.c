#include "section/plane.h"

#define FOUR(x) x, x, x, x
#define FULL_LAYER                                                                                 \
    { FOUR(0xFFFF), FOUR(0xFFFF), FOUR(0xFFFF), FOUR(0xFFFF) }

const plane empty_plane = {{{0}}};
const plane full_plane = {{FOUR(FULL_LAYER), FOUR(FULL_LAYER), FOUR(FULL_LAYER), FOUR(FULL_LAYER)}};
