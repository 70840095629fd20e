// Linked into a second wick-host, in the way of each call that changes the disk. Run it on one
// thread. It lists those calls in the file .calls, and reads three variables:
//
//   FAULT_AT     the number of the call that goes wrong, from 1
//   FAULT        "full" fails it, "lasting" fails all from there on, and any other text is a line
//                of sh to run before it
//   STALE_FILE   the first read of a chunk from a file with this name fails as it may on NFS

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define SHORT_WRITE_BYTES 500000

static void run_line(const char *line) {
    const char *arguments[] = {"sh", "-c", line, NULL};
    pid_t child;
    if (posix_spawnp(&child, "sh", NULL, NULL, (char **)arguments, environ) == 0)
        waitpid(child, NULL, 0);
}

static bool fails(const char *call, const char *path) {
    static long count;
    int list = open(".calls", O_WRONLY | O_CREAT | (count++ ? O_APPEND : O_TRUNC), 0600);
    dprintf(list, "%s %s\n", call, basename(path));
    close(list);
    const char *at = getenv("FAULT_AT"), *fault = getenv("FAULT");
    long number = at && fault ? strtol(at, NULL, 10) : LONG_MAX;
    if (!fault || count < number)
        return false;
    errno = ENOSPC;
    if (strcmp(fault, "lasting") == 0 || (count == number && strcmp(fault, "full") == 0))
        return true;
    if (count == number)
        run_line(fault);
    return false;
}

static const char *path_of(int file) {
    static char path[PATH_MAX];
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    ssize_t length = readlink(link, path, sizeof path - 1);
    path[length > 0 ? length : 0] = '\0';
    return path;
}

// The linker gives these their names.
// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses)
#define WRAP(type, name, parameters)                                                               \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters

WRAP(ssize_t, pwrite64, (int file, const void *bytes, size_t size, off_t offset)) {
    size = size < SHORT_WRITE_BYTES ? size : SHORT_WRITE_BYTES;
    return fails("write", path_of(file)) ? -1 : __real_pwrite64(file, bytes, size, offset);
}

WRAP(int, ftruncate64, (int file, off_t size)) {
    return fails("write", path_of(file)) ? -1 : __real_ftruncate64(file, size);
}

// The tests cut no power, and a real sync would only make them slow.
WRAP(int, fsync, (int file)) {
    return fails("sync", path_of(file)) ? -1 : 0;
}

WRAP(int, rename, (const char *from, const char *to)) {
    return fails("rename", to) ? -1 : __real_rename(from, to);
}

WRAP(int, mkdir, (const char *path, mode_t mode)) {
    return fails("mkdir", path) ? -1 : __real_mkdir(path, mode);
}

WRAP(ssize_t, pread64, (int file, void *bytes, size_t size, off_t offset)) {
    static bool went_stale;
    const char *name = getenv("STALE_FILE");
    if (went_stale || !name || offset == 0 || strcmp(basename(path_of(file)), name) != 0)
        return __real_pread64(file, bytes, size, offset);
    went_stale = true;
    fputs("went stale\n", stderr);
    errno = ESTALE;
    return -1;
}
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)
