// Packs the files of a world other than its chunks, and names each that stays out.

#ifndef HOST_COMMANDS_PACK_PACK_FILES_H
#define HOST_COMMANDS_PACK_PACK_FILES_H

#include "commands/pack/packing.h"

// Follows pack_chunks.
bool pack_files(packing *job);

// Writes the world's settings as a compound of byte arrays, for the stores' data. They let a store
// that a server has packed on its own still be unpacked as a world. Writes nothing if there is no
// level.dat.
bool pack_files_settings(packing *job, mc_buffer *settings);

#endif
