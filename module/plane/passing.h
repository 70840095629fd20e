// What stands in a swap's state for the planes, where it passes memory.

#ifndef WICK_PLANE_PASSING_H
#define WICK_PLANE_PASSING_H

#include "plane/tile_plane.h"

uint64_t planes_layout(void);
void planes_pass(wick_engine *engine, writer *out);
wick_status planes_receive(wick_engine *engine, reader *in, wick_error *error);
void planes_adopt(wick_engine *engine);

#endif
