// The chunks around the players. One is loaded, is pending until it has blocks and light, and is
// then visible. A viewer has exactly the visible chunks of its view, and only those have messages.

#ifndef HOST_SERVE_CHUNKS_H
#define HOST_SERVE_CHUNKS_H

#include "commands/serve/state.h"

bool chunks_open(server *self);
// For when a chunk enters and leaves the range of a player's `loader`.
bool chunks_request(server *self, int32_t x, int32_t z);
bool chunks_release(server *self, int32_t x, int32_t z);
// Ticks the world, and sends what has changed in the visible chunks.
bool chunks_tick(server *self);
// Sends the pending chunks that are ready to all who view them.
bool chunks_send_pending(server *self);
// Whether a player may place a block there: the cell is visible, and holds air, water or lava.
bool chunks_is_free(const server *self, wick_block_pos at);
// Does nothing outside the world, or in a chunk that is not visible.
bool chunks_set_block(server *self, wick_block_pos at, uint32_t state);

#endif
