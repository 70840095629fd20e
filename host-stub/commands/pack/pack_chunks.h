// Packs a world's chunks: the finished ones through a store for each dimension, and the others as
// they are.

#ifndef HOST_COMMANDS_PACK_PACK_CHUNKS_H
#define HOST_COMMANDS_PACK_PACK_CHUNKS_H

#include "commands/pack/packing.h"

// `settings` goes into each store's data, and may be empty. A selected chunk whose bytes cannot be
// read is a failure.
bool pack_chunks(packing *job, mc_span settings);

#endif
