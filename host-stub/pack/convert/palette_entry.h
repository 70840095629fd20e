// Writes a block state as an entry of a palette.

#ifndef HOST_PACK_CONVERT_PALETTE_ENTRY_H
#define HOST_PACK_CONVERT_PALETTE_ENTRY_H

#include "minecraft/nbt/writer.h"

// The tag of an entry that has the block's name.
const char *palette_entry_name_tag(int32_t data_version);

// Writes the payload of the compound for `name[key=value,...]`, which has under 65,536 bytes.
void palette_entry_put(buffer *out, const char *state, int32_t data_version);

#endif
