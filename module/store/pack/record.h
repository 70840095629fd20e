// A chunk's record in a pack: its frames, with the pack's numbers in place of the host's ids.

#ifndef WICK_STORE_PACK_RECORD_H
#define WICK_STORE_PACK_RECORD_H

#include "store/pack/directory.h"

// Adds one frame. A failure stays in the writer.
void record_write(cold_frame *cold, part_kind which, name_table *names, writer *out);

// Gives the frame of one part, which the entry must have, with the pack's numbers as its ids.
wick_status record_read(const directory *pack, const wick_codec *codec, const entry *at,
                        part_kind which, cold_frame **out, wick_error *error);

#endif
