#include "pack/file.h"

#include <string.h>
#include <unistd.h>

#include "support/file.h"
#include "support/folder.h"
#include "support/replacement.h"

static const char magic[] = "WICKPACK", extension[] = ".wickworld";

typedef struct pack_writer {
    replacement file;
    uint64_t size;
    bool failed;
    problem *why;
} pack_writer;

static wick_status write_piece(void *context, const void *bytes, uint64_t length) {
    pack_writer *out = context;
    out->failed = !replacement_write(&out->file, out->size, bytes, length, out->why);
    out->size += length;
    return out->failed ? WICK_SYSTEM : WICK_OK;
}

static bool write_draft(const store_ref *from, uint32_t level, const char *path, pack_writer *out) {
    wick_error error;
    if (from->api->pack(from->engine, from->handle, level, write_piece, out, &error) == WICK_OK)
        return replacement_sync(&out->file, out->size, out->why);
    return !out->failed && problem_set(out->why, "%s: %s", path, error.message);
}

bool pack_file_may_write(const char *path, problem *why) {
    struct stat found;
    if (path_is_folder(path))
        return problem_set(why, "%s is a folder, and a pack is one file", path);
    return stat(path, &found) != 0 || !S_ISREG(found.st_mode) || found.st_size == 0 ||
           pack_file_is(path) ||
           problem_set(why, "%s exists and is not a pack, so it is not replaced", path);
}

bool pack_file_write(const store_ref *from, uint32_t level, const char *path, uint64_t *size,
                     problem *why) {
    if (!pack_file_may_write(path, why))
        return false;
    pack_writer out = {.why = why};
    bool done = replacement_begin(&out.file, path, NULL, METADATA_OF_ORIGINAL, why) &&
                write_draft(from, level, path, &out) && replacement_publish(&out.file, why) &&
                folder_sync_parent(out.file.path, why);
    replacement_end(&out.file);
    if (size)
        *size = out.size;
    return done;
}

// Of a file that is no pack, only the start is read.
static bool read_pack(const char *path, bool whole, buffer *bytes, problem *why) {
    uint64_t size;
    int file = file_open(path, &size, why);
    if (file < 0)
        return false;
    const size_t start = sizeof magic - 1;
    bool done = (size >= start || problem_set(why, "it is too short to be a pack")) &&
                file_read_at(file, 0, start, bytes, why) &&
                (memcmp(bytes->bytes, magic, start) == 0 ||
                 problem_set(why, "it is not a pack: it does not start with %s", magic)) &&
                (!whole || file_read_at(file, 0, size, bytes, why));
    close(file);
    return done;
}

bool pack_file_read(const char *path, buffer *bytes, problem *why) {
    return read_pack(path, true, bytes, why) || problem_prefix(why, "%s", path);
}

bool pack_file_open(store_ref *into, const char *path, problem *why) {
    buffer bytes = {0};
    wick_error error;
    bool done = pack_file_read(path, &bytes, why) &&
                (into->api->unpack(into->engine, bytes.bytes, bytes.size, NULL, &into->handle,
                                   &error) == WICK_OK ||
                 problem_set(why, "%s: %s", path, error.message));
    buffer_free(&bytes);
    return done;
}

bool pack_file_is(const char *path) {
    const char *dot = strrchr(path, '.');
    buffer start = {0};
    problem ignored;
    bool is = !path_is_folder(path) &&
              ((dot && strcmp(dot, extension) == 0) || read_pack(path, false, &start, &ignored));
    buffer_free(&start);
    return is;
}
