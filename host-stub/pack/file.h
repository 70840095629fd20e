// Stores in .wickworld files. Every failure names the file.

#ifndef HOST_PACK_FILE_H
#define HOST_PACK_FILE_H

#include "pack/store_ref.h"
#include "support/buffer.h"

// Refuses a path that holds anything but a pack. Writing asks this too.
bool pack_file_may_write(const char *path, problem *why);

// Packs the store at a WICK_PACK_* level, and replaces the file atomically and durably. `size` may
// be NULL, and is set to the file's.
bool pack_file_write(const store_ref *from, uint32_t level, const char *path, uint64_t *size,
                     problem *why);

// Replaces the buffer's contents with a pack's bytes, after a look at how they start.
bool pack_file_read(const char *path, buffer *bytes, problem *why);

// Unpacks a file, and sets the handle of `into`. The store is the caller's.
bool pack_file_open(store_ref *into, const char *path, problem *why);

// Whether the path is a file that is named as a pack or starts as one.
bool pack_file_is(const char *path);

#endif
