// Reads a .polar file as a saved world.

#ifndef HOST_PACK_POLAR_FILE_H
#define HOST_PACK_POLAR_FILE_H

#include "pack/convert/polar.h"

#define POLAR_USER_DATA_FILE "polar_user_data.bin"

// Whether the path is a file that is named as one or starts as one.
bool polar_file_is(const char *path);

// Writes its chunks as the Overworld of `world`, a scratch folder, and its own user data as a file
// there. Sets `tally`.
bool polar_file_extract(const char *path, const char *world, polar_tally *tally, mc_error *why);

#endif
