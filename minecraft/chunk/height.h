// Works out a world's height from one of its chunks.
//
// A height that is too great does no harm: more air above or below changes no light within the
// world. So every stored block is always included, and chunks that disagree can be lit together.

#ifndef MC_CHUNK_HEIGHT_H
#define MC_CHUNK_HEIGHT_H

#include "minecraft/chunk/outline.h"

// `declared` is what the world's settings say, if anything. The result is never empty.
mc_height mc_height_of_chunk(const mc_chunk_outline *outline, mc_height declared);

#endif
