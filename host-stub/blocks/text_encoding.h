// Turns the bytes that an editor or a spreadsheet saved into UTF-8.

#ifndef HOST_BLOCKS_TEXT_ENCODING_H
#define HOST_BLOCKS_TEXT_ENCODING_H

#include <stddef.h>

#include "minecraft/base/error.h"

// A byte-order mark selects UTF-8 or UTF-16, and is dropped. Bytes without one are UTF-8 if they
// are valid as such, and otherwise Windows-1252. Returns terminated text that the caller frees,
// and its length without the terminator; or NULL. Threads: any.
char *text_decode(const void *bytes, size_t size, size_t *length, mc_error *why);

#endif
