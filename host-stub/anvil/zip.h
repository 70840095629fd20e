// Reads one file out of a zip archive, which is how most data packs come.

#ifndef HOST_ANVIL_ZIP_H
#define HOST_ANVIL_ZIP_H

#include "anvil/outcome.h"
#include "support/buffer.h"

// Replaces the buffer's contents, or gives ANVIL_ABSENT if the archive has no such file. `limit` is
// for the file and for the archive's directory.
anvil_outcome zip_read(const char *archive, const char *name, size_t limit, buffer *contents,
                       problem *why);

#endif
