// Paths, and reading files that may be anything.

#ifndef HOST_SUPPORT_FILE_H
#define HOST_SUPPORT_FILE_H

#include <limits.h>
#include <stdint.h>
#include <sys/stat.h>

#include "minecraft/base/buffer.h"
#include "minecraft/base/error.h"

// Fails if the path would not fit.
bool path_format(char path[PATH_MAX], mc_error *why, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

bool path_is_folder(const char *path);

// From the last dot on, or empty.
const char *path_extension(const char *path);

// Names the path and the cause that errno holds. Returns false.
bool path_fail(const char *path, mc_error *why);

static inline bool file_is_same(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

// Whether both exist and lead to one file or folder.
bool path_is_same(const char *a, const char *b);

// Whether it is a regular file whose first bytes are `magic`, which has up to 16.
bool file_starts_with(const char *path, const char *magic);

// The calls below name no file in their problems, and leave the cause in errno too.

// Opens a regular file for reading. Returns its descriptor, or -1.
int file_open(const char *path, uint64_t *size, mc_error *why);

// Replaces the buffer's contents with exactly `size` bytes from `offset`.
bool file_read_at(int file, uint64_t offset, size_t size, mc_buffer *contents, mc_error *why);

// Replaces the buffer's contents with the whole file. Past `limit` bytes, errno is EFBIG.
bool file_read_all(const char *path, size_t limit, mc_buffer *contents, mc_error *why);

#endif
