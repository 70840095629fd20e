// The registries that a client needs before it plays. Every entry has its NBT, so it does not
// matter which packs the client knows.

#ifndef MC_PROTOCOL_REGISTRIES_H
#define MC_PROTOCOL_REGISTRIES_H

#include <wick/world.h>

#include "minecraft/protocol/wire.h"

void mc_put_registries(mc_buffer *out, const wick_world_options *world);

#endif
