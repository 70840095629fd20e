#include "pack/new_files.h"

#include <errno.h>
#include <string.h>

#include "support/file.h"

bool new_files_note(new_files *made, const char *path, mc_error *why) {
    return mc_put_bytes(&made->paths, path, strlen(path) + 1) || mc_fail(why, "out of memory");
}

static bool make_parent(new_files *made, const char *path, mc_error *why) {
    char parent[PATH_MAX];
    const char *slash = strrchr(path, '/');
    return !slash || slash == path ||
           (path_format(parent, why, "%.*s", (int)(slash - path), path) &&
            new_files_make_folder(made, parent, why));
}

// It stops at each slash in turn, as a pack may nest folders too deeply to recurse.
bool new_files_make_folder(new_files *made, const char *path, mc_error *why) {
    if (path_is_folder(path))
        return true;
    char folder[PATH_MAX];
    for (size_t length = 0; path[length];) {
        length += 1 + strcspn(path + length + 1, "/");
        if (!path_format(folder, why, "%.*s", (int)length, path))
            return false;
        if (path_is_folder(folder))
            continue;
        if (mkdir(folder, ACCESSPERMS) != 0)
            return mc_fail(why, "%s: cannot make this folder: %s", folder, strerror(errno));
        if (!new_files_note(made, folder, why))
            return false;
    }
    return true;
}

FILE *new_files_create(new_files *made, const char *path, mc_error *why) {
    if (!make_parent(made, path, why))
        return NULL;
    FILE *file = fopen(path, "wxe");
    if (!file) {
        path_fail(path, why);
    } else if (!new_files_note(made, path, why)) {
        fclose(file);
        remove(path);
        return NULL;
    }
    return file;
}

void new_files_remove(new_files *made) {
    for (mc_buffer *paths = &made->paths; paths->size > 0;) {
        const uint8_t *before = memrchr(paths->bytes, 0, paths->size - 1);
        paths->size = before ? (size_t)(before + 1 - paths->bytes) : 0;
        remove((const char *)paths->bytes + paths->size);
    }
}

void new_files_free(new_files *made) {
    mc_buffer_free(&made->paths);
}
