#include "support/replacement.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "support/file.h"
#include "support/folder.h"

#define DRAFT_SUFFIX ".wick-draft"
#define ACCESS_LIST "system.posix_acl_access"
#define COPY_STEP ((size_t)1 << 20)

static bool cannot(const char *action, const char *path, mc_error *why) {
    return mc_fail(why, "%s: cannot %s: %s", path, action, strerror(errno));
}

static bool lock_draft(int descriptor, bool wait) {
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    return fcntl(descriptor, wait ? F_OFD_SETLKW : F_OFD_SETLK, &whole) == 0;
}

// The previous holder of a draft's lock may have renamed or removed it while we waited.
static bool is_still_at(int descriptor, const char *path) {
    struct stat held, named;
    return fstat(descriptor, &held) == 0 && lstat(path, &named) == 0 && file_is_same(&held, &named);
}

// Without `wait`, a draft that is in use is left alone.
static bool remove_leftover(const char *draft, bool wait, mc_error *why) {
    int descriptor = open(draft, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    bool done;
    if (descriptor < 0)
        done = errno == ENOENT;
    else if (!lock_draft(descriptor, wait))
        done = !wait && (errno == EAGAIN || errno == EACCES);
    else
        done = !is_still_at(descriptor, draft) || unlink(draft) == 0;
    if (!done)
        cannot("remove this leftover of an earlier run", draft, why);
    if (descriptor >= 0)
        close(descriptor);
    return done;
}

static bool create_draft(replacement *file, mode_t mode, mc_error *why) {
    while (file->descriptor < 0) {
        int descriptor = open(file->draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor < 0) {
            if (errno != EEXIST)
                return cannot("create a file beside it", file->path, why);
            if (!remove_leftover(file->draft, true, why))
                return false;
        } else if (!lock_draft(descriptor, true)) {
            cannot("lock", file->draft, why);
            close(descriptor);
            return false;
        } else if (is_still_at(descriptor, file->draft)) {
            file->descriptor = descriptor;
        } else {
            close(descriptor);
        }
    }
    return true;
}

// Failing to copy a label that only the system may set is no error, but losing an ACL is.
static bool copy_attributes(int draft, const char *model) {
    fremovexattr(draft, ACCESS_LIST); // the folder's default
    if (listxattr(model, NULL, 0) <= 0)
        return true;
    char names[XATTR_LIST_MAX], value[XATTR_SIZE_MAX];
    ssize_t length = listxattr(model, names, sizeof names);
    for (const char *name = names; name - names < length; name += strlen(name) + 1) {
        ssize_t size = getxattr(model, name, value, sizeof value);
        bool copied = size >= 0 && fsetxattr(draft, name, value, (size_t)size, 0) == 0;
        if (!copied && (strcmp(name, ACCESS_LIST) == 0 || errno == ENOSPC || errno == EDQUOT))
            return false;
    }
    return length >= 0;
}

// Each is set only if it differs, since some file systems refuse these calls outright.
static bool copy_metadata(replacement *file, const char *model, metadata_mode how, mc_error *why) {
    struct stat wanted, own;
    if (stat(model, &wanted) != 0 || fstat(file->descriptor, &own) != 0)
        return cannot("read its permissions", model, why);
    mode_t mode = wanted.st_mode & ALLPERMS;
    if (how == METADATA_OF_COPY) {
        fchmod(file->descriptor, (mode & ACCESSPERMS) | S_IRUSR | S_IWUSR);
        return true;
    }
    if ((own.st_uid != wanted.st_uid || own.st_gid != wanted.st_gid) &&
        fchown(file->descriptor, wanted.st_uid, wanted.st_gid) != 0)
        return cannot("keep its owner and group (run as its owner)", file->path, why);
    return (copy_attributes(file->descriptor, model) &&
            ((own.st_mode & ALLPERMS) == mode || fchmod(file->descriptor, mode) == 0)) ||
           cannot("keep its permissions", file->path, why);
}

bool replacement_begin(replacement *file, const char *path, const char *model, metadata_mode how,
                       mc_error *why) {
    file->descriptor = -1;
    if (realpath(path, file->path)) {
        model = file->path;
        if (faccessat(AT_FDCWD, model, W_OK, AT_EACCESS) != 0)
            return cannot("write", path, why);
    } else if (errno != ENOENT) {
        return cannot("write", path, why);
    } else if (!path_format(file->path, why, "%s", path)) {
        return false;
    }
    return path_format(file->draft, why, "%s" DRAFT_SUFFIX, file->path) &&
           create_draft(file, model ? S_IRUSR | S_IWUSR : DEFFILEMODE, why) &&
           (!model || copy_metadata(file, model, how, why));
}

bool replacement_write(replacement *file, uint64_t offset, const void *bytes, size_t size,
                       mc_error *why) {
    for (size_t done = 0; done < size;) {
        ssize_t step = pwrite(file->descriptor, (const char *)bytes + done, size - done,
                              (off_t)(offset + done));
        if (step < 0 && errno != EINTR)
            return cannot("write", file->path, why);
        done += step > 0 ? (size_t)step : 0;
    }
    return true;
}

bool replacement_copy(replacement *file, int source, uint64_t offset, uint64_t size,
                      mc_error *why) {
    mc_buffer block = {0};
    bool done = true;
    for (uint64_t at = 0; done && at < size; at += COPY_STEP) {
        size_t step = size - at < COPY_STEP ? (size_t)(size - at) : COPY_STEP;
        done = file_read_at(source, offset + at, step, &block, why)
                   ? replacement_write(file, offset + at, block.bytes, step, why)
                   : mc_error_prefix(why, "%s: cannot read the original", file->path);
    }
    mc_buffer_free(&block);
    return done;
}

bool replacement_sync(replacement *file, uint64_t size, mc_error *why) {
    if (ftruncate(file->descriptor, (off_t)size) != 0)
        return cannot("write", file->path, why);
    return fsync(file->descriptor) == 0 || cannot("sync", file->path, why);
}

bool replacement_publish(replacement *file, mc_error *why) {
    if (rename(file->draft, file->path) != 0)
        return cannot("replace", file->path, why);
    close(file->descriptor);
    file->descriptor = -1;
    return true;
}

bool replacement_commit(replacement *file, uint64_t size, mc_error *why) {
    return replacement_sync(file, size, why) && replacement_publish(file, why) &&
           folder_sync_parent(file->path, why);
}

void replacement_end(replacement *file) {
    if (file->descriptor < 0)
        return;
    unlink(file->draft);
    close(file->descriptor);
    file->descriptor = -1;
}

bool replace_file(const char *path, const char *model, const void *bytes, size_t size,
                  mc_error *why) {
    replacement file;
    const bool done = replacement_begin(&file, path, model,
                                        model ? METADATA_OF_COPY : METADATA_OF_ORIGINAL, why) &&
                      replacement_write(&file, 0, bytes, size, why) &&
                      replacement_commit(&file, size, why);
    replacement_end(&file);
    return done;
}

bool replacement_is_draft(const char *name) {
    return strcmp(path_extension(name), DRAFT_SUFFIX) == 0;
}

static bool sweep_entry(void *context, const char *folder, const char *name, mc_error *why) {
    (void)context;
    char path[PATH_MAX], target[PATH_MAX];
    struct stat facts;
    if (!path_format(path, why, "%s/%s", folder, name))
        return false;
    if (replacement_is_draft(name))
        return remove_leftover(path, false, why);
    if (lstat(path, &facts) != 0 || !S_ISLNK(facts.st_mode) || !realpath(path, target))
        return true;
    return path_format(path, why, "%s" DRAFT_SUFFIX, target) && remove_leftover(path, false, why);
}

bool replacement_sweep(const char *folder, mc_error *why) {
    return folder_each(folder, sweep_entry, NULL, why);
}
