#include "support/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/file.h"

static bool is_dots(const char *name) {
    return strcmp(name, ".") == 0 || strcmp(name, "..") == 0;
}

bool folder_each(const char *folder, folder_visitor *visit, void *context, mc_error *why) {
    DIR *listing = opendir(folder);
    if (!listing)
        return errno == ENOENT || errno == ENOTDIR || path_fail(folder, why);
    bool done = true;
    while (done) {
        errno = 0;
        const struct dirent *entry = readdir(listing);
        if (!entry) {
            done = errno == 0 || path_fail(folder, why);
            break;
        }
        done = is_dots(entry->d_name) || visit(context, folder, entry->d_name, why);
    }
    closedir(listing);
    return done;
}

static bool refuse_entry(void *context, const char *folder, const char *name, mc_error *why) {
    (void)context;
    return mc_fail(why, "%s is not empty: it has %s, and nothing is overwritten", folder, name);
}

bool folder_require_empty(const char *folder, mc_error *why) {
    return folder_each(folder, refuse_entry, NULL, why);
}

// Returns the length of the last part, which starts at `*name`.
static int split_path(const char *path, char parent[PATH_MAX], const char **name) {
    int end = (int)strnlen(path, PATH_MAX - 1);
    while (end > 1 && path[end - 1] == '/')
        end--;
    int start = end;
    while (start > 0 && path[start - 1] != '/')
        start--;
    snprintf(parent, PATH_MAX, "%.*s", start ? start : 1, start ? path : ".");
    *name = path + start;
    return end - start;
}

bool folder_make(const char *path, mode_t mode, mc_error *why) {
    char parent[PATH_MAX];
    const char *name;
    if (path_is_folder(path))
        return true;
    if (split_path(path, parent, &name) > 0 && strcmp(parent, path) != 0 &&
        !folder_make(parent, ACCESSPERMS, why))
        return false;
    if (mkdir(path, mode) != 0 && !(errno == EEXIST && path_is_folder(path)))
        return mc_fail(why, "%s: cannot make this folder: %s", path, strerror(errno));
    return folder_sync(parent, why);
}

bool folder_sync(const char *folder, mc_error *why) {
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    // EINVAL: this file system does not sync folders.
    bool done = (descriptor >= 0 && (fsync(descriptor) == 0 || errno == EINVAL)) ||
                mc_fail(why, "%s: cannot sync: %s", folder, strerror(errno));
    if (descriptor >= 0)
        close(descriptor);
    return done;
}

bool folder_sync_parent(const char *path, mc_error *why) {
    char parent[PATH_MAX];
    const char *name;
    split_path(path, parent, &name);
    return folder_sync(parent, why);
}

bool folder_normalise(const char *given, char path[PATH_MAX], mc_error *why) {
    int length = (int)strnlen(given, PATH_MAX);
    while (length > 1 && given[length - 1] == '/')
        length--;
    return path_format(path, why, "%.*s", length, given) &&
           (!is_dots(basename(path)) || realpath(given, path) || path_fail(given, why));
}

bool folder_resolve(const char *path, char resolved[PATH_MAX], mc_error *why) {
    if (realpath(path, resolved))
        return true;
    int cause = errno;
    char parent[PATH_MAX], above[PATH_MAX];
    const char *name;
    int length = split_path(path, parent, &name);
    if (cause != ENOENT || (length <= 2 && strspn(name, ".") >= (size_t)length))
        return mc_fail(why, "%s: %s", path, strerror(cause));
    return folder_resolve(parent, above, why) &&
           path_format(resolved, why, "%s/%.*s", above[1] ? above : "", length, name);
}
