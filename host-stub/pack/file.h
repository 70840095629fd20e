// Stores in .wickworld files. Every failure names the file.

#ifndef HOST_PACK_FILE_H
#define HOST_PACK_FILE_H

#include <stddef.h>

#include "pack/convert/store_ref.h"

// Refuses a path that holds anything but a pack. Writing asks this too.
bool pack_file_may_write(const char *path, mc_error *why);

// Packs the store at a WICK_PACK_* level, and replaces the file atomically and durably. `size` may
// be NULL, and is set to the file's.
bool pack_file_write(const store_ref *from, uint32_t level, const char *path, uint64_t *size,
                     mc_error *why);

// The same for a pack of these members.
bool pack_file_join(const store_ref *module, const wick_pack_member *members, size_t count,
                    const char *path, uint64_t *size, mc_error *why);

// A pack's bytes, mapped into memory. Zeroed, it is closed.
typedef struct pack_file {
    const char *path;
    void *bytes;
    size_t size;
    wick_pack_member *members;
    uint32_t member_count;
} pack_file;

// Maps a pack and lists its members. `path` must outlive it. Close it in any case.
bool pack_file_map(pack_file *pack, const store_ref *module, const char *path, mc_error *why);
void pack_file_close(pack_file *pack);

// Checks every checksum.
bool pack_file_check(const pack_file *pack, const store_ref *module, wick_pack_info *info,
                     mc_error *why);

// Finds the first dimension that member_is_called `name`.
const wick_pack_member *pack_file_find(const pack_file *pack, const char *name, mc_error *why);

// Unpacks a dimension, and sets the handle of `into`. The store is the caller's.
bool pack_file_unpack(const pack_file *pack, const wick_pack_member *dimension, store_ref *into,
                      mc_error *why);

// All of that in one, for the first dimension.
bool pack_file_open(store_ref *into, const char *path, mc_error *why);

// Whether the path is a file that has this extension, with its dot, or starts with `magic`.
bool file_has_format(const char *path, const char *extension, const char *magic);

// Whether the path is a file that is named as a pack or starts as one.
bool pack_file_is(const char *path);

#endif
