// Blocks as the protocol carries them. `cells` hold the protocol's state ids.

#ifndef MC_PROTOCOL_CHUNK_ENCODING_H
#define MC_PROTOCOL_CHUNK_ENCODING_H

#include <wick/supplier.h>

#include "minecraft/protocol/wire.h"

// A section of a chunk's packet: paletted containers of blocks and of one biome.
void mc_put_section(mc_buffer *out, const uint32_t cells[WICK_SECTION_CELLS]);
// A whole packet that replaces every block of the section at x, y, z.
void mc_put_section_update(mc_buffer *out, int32_t x, int32_t y, int32_t z,
                           const uint32_t cells[WICK_SECTION_CELLS]);

#endif
