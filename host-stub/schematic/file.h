// Reads a schematic from disk.

#ifndef HOST_SCHEMATIC_FILE_H
#define HOST_SCHEMATIC_FILE_H

#include "minecraft/schematic/schematic.h"

// A file may be no larger, stored or inflated.
#define SCHEMATIC_MAX_BYTES ((size_t)256 << 20)

// As mc_schematic_parse, for a file that is gzipped or plain.
bool schematic_read(const char *path, mc_blocks *blocks, mc_schematic *parsed, mc_error *why);

#endif
