// Packets about a chunk, from the host's blocks and the module's light.

#ifndef HOST_SERVE_CHUNK_PACKETS_H
#define HOST_SERVE_CHUNK_PACKETS_H

#include "commands/serve/state.h"

bool put_chunk(mc_buffer *out, server *self, const host_chunk *chunk);
// The chunk's light must have changed since that version of the world's.
bool put_light_changes(mc_buffer *out, server *self, int32_t x, int32_t z, uint64_t since);
void put_section_blocks(mc_buffer *out, server *self, const host_chunk *chunk, uint32_t index);

#endif
