#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool path_format(char path[PATH_MAX], mc_error *why, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(path, PATH_MAX, format, arguments);
    va_end(arguments);
    return (length >= 0 && length < PATH_MAX) ||
           mc_fail(why, "%.200s...: the path is too long", path);
}

bool path_is_folder(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

const char *path_extension(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot ? dot : "";
}

bool path_fail(const char *path, mc_error *why) {
    return mc_fail(why, "%s: %s", path, strerror(errno));
}

bool path_is_same(const char *a, const char *b) {
    struct stat a_facts, b_facts;
    return stat(a, &a_facts) == 0 && stat(b, &b_facts) == 0 && file_is_same(&a_facts, &b_facts);
}

static bool fail(int cause, const char *message, mc_error *why) {
    mc_fail(why, "%s", message ? message : strerror(cause));
    errno = cause;
    return false;
}

static void close_keeping_errno(int file) {
    int cause = errno;
    close(file);
    errno = cause;
}

int file_open(const char *path, uint64_t *size, mc_error *why) {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat facts;
    if (file < 0 || fstat(file, &facts) != 0) {
        fail(errno, NULL, why);
    } else if (!S_ISREG(facts.st_mode)) {
        fail(EINVAL, "not a file", why);
    } else {
        *size = (uint64_t)facts.st_size;
        return file;
    }
    if (file >= 0)
        close_keeping_errno(file);
    return -1;
}

bool file_read_at(int file, uint64_t offset, size_t size, mc_buffer *contents, mc_error *why) {
    if (!mc_buffer_reserve(contents, size))
        return fail(ENOMEM, NULL, why);
    for (contents->size = 0; contents->size < size;) {
        ssize_t step = pread(file, contents->bytes + contents->size, size - contents->size,
                             (off_t)(offset + contents->size));
        if (step == 0)
            return fail(EIO, "the file shrank while it was read", why);
        if (step < 0 && errno != EINTR)
            return fail(errno, NULL, why);
        contents->size += step > 0 ? (size_t)step : 0;
    }
    return true;
}

bool file_read_all(const char *path, size_t limit, mc_buffer *contents, mc_error *why) {
    uint64_t size = 0;
    int file = file_open(path, &size, why);
    if (file < 0)
        return false;
    bool done = size <= limit && file_read_at(file, 0, size, contents, why);
    if (size > limit) {
        mc_fail(why, "the file is larger than the limit of %zu MiB", limit >> 20);
        errno = EFBIG;
    }
    close_keeping_errno(file);
    return done;
}

bool file_starts_with(const char *path, const char *magic) {
    char head[16];
    uint64_t size;
    size_t length = strnlen(magic, sizeof head);
    int file = file_open(path, &size, NULL);
    if (file < 0)
        return false;
    bool starts = read(file, head, length) == (ssize_t)length && memcmp(head, magic, length) == 0;
    close(file);
    return starts;
}
