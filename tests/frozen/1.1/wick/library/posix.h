// What the loader needs of Linux and macOS. A part of library.h, which lists the calls.

#ifndef WICK_LIBRARY_POSIX_H
#define WICK_LIBRARY_POSIX_H

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#include "report.h"

// Under a strict C standard, glibc has this flag only by its own name.
#ifdef O_CLOEXEC
#define WICK_LIBRARY_CLOEXEC O_CLOEXEC
#else
#define WICK_LIBRARY_CLOEXEC __O_CLOEXEC
#endif

static inline uint32_t wick_atomic_add(uint32_t *number, int32_t step) {
    return __atomic_add_fetch(number, (uint32_t)step, __ATOMIC_ACQ_REL);
}

static inline void wick_yield(void) {
    sched_yield();
}

static inline uint32_t wick_process_id(void) {
    return (uint32_t)getpid();
}

static inline wick_entry_fn wick_library_entry(void *library) {
    void *symbol = dlsym(library, WICK_ENTRY_SYMBOL);
    wick_entry_fn entry;
    memcpy(&entry, &symbol, sizeof entry); // ISO C has no cast from data to code
    return entry;
}

static inline void wick_library_close(void *library) {
    if (library)
        dlclose(library);
}

static inline wick_status wick_library_read_file(const char *path, unsigned char **bytes,
                                                 size_t *length, wick_error *error) {
    struct stat facts;
    if (stat(path, &facts) != 0)
        return wick_loader_fail(error, WICK_SYSTEM, path, strerror(errno));
    if (!S_ISREG(facts.st_mode))
        return wick_loader_fail(error, WICK_INVALID, path, "not a file");
    FILE *file = fopen(path, "rbe");
    if (!file)
        return wick_loader_fail(error, WICK_SYSTEM, path, strerror(errno));
    *bytes = (unsigned char *)malloc((size_t)facts.st_size + 1);
    *length = *bytes ? fread(*bytes, 1, (size_t)facts.st_size, file) : 0;
    fclose(file);
    return *bytes ? WICK_OK : wick_loader_fail(error, WICK_NO_MEMORY, path, "no memory to read it");
}

static inline int wick_library_write(int file, const unsigned char *bytes, size_t length) {
    for (size_t written = 0; written < length;) {
        const ssize_t step = write(file, bytes + written, length - written);
        if (step < 0 && errno != EINTR)
            return 0;
        written += step > 0 ? (size_t)step : 0;
    }
    return 1;
}

// `place` is what a refusal is put down to. The copy's own name would mean nothing to its reader.
static inline void *wick_library_dlopen(const char *name, const char *place,
                                        wick_library_refusals *refusals) {
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (library)
        return library;
    const char *cause = dlerror();
    cause = cause ? cause : "no reason given";
    for (const char *found; (found = strstr(cause, name));)
        cause = found + strlen(name);
    wick_library_refused(refusals, place, cause + strspn(cause, "': "));
    return NULL;
}

static inline void *wick_library_load_in_place(const char *path, wick_library_refusals *refusals) {
    // dlopen would search its folders for a name without a slash.
    char name[4200];
    snprintf(name, sizeof name, "%s%.4096s", strchr(path, '/') ? "" : "./", path);
    return wick_library_dlopen(name, "its own file", refusals);
}

#ifdef __linux__
#include <sys/syscall.h>

// glibc has memfd_create only from 2.27, and hides `syscall` under a strict C standard.
extern long wick_library_syscall(long number, ...) __asm__("syscall");

// dlopen answers a name that it has seen with the library that it already holds, and descriptors
// are reused. So the name is spelt longer until it is new. It also leads through a descriptor of
// the folder: a debugger that opened a plain /proc/self/fd/N later could hang on a stranger's pipe.
static inline void *wick_library_load_descriptor(int file, wick_library_refusals *refusals) {
    const int folder = open("/proc/self/fd", O_RDONLY | WICK_LIBRARY_CLOEXEC);
    if (folder < 0) {
        wick_library_refused(refusals, "memory", errno == ENOENT ? "no /proc" : strerror(errno));
        return NULL;
    }
    char name[4096];
    size_t prefix = (size_t)snprintf(name, sizeof name, "/proc/self/fd/%d/", folder);
    for (; prefix < sizeof name - 16; name[prefix++] = '/') {
        snprintf(name + prefix, 16, "%d", file);
        void *held = dlopen(name, RTLD_NOW | RTLD_NOLOAD);
        if (!held)
            break;
        dlclose(held);
    }
    void *library = NULL;
    if (prefix < sizeof name - 16)
        library = wick_library_dlopen(name, "memory", refusals);
    else
        wick_library_refused(refusals, "memory", "too many copies are open");
    close(folder);
    return library;
}

static inline void *wick_library_load_memory(const unsigned char *bytes, size_t length,
                                             wick_library_refusals *refusals) {
    const long close_on_exec = 1;
    const int file = (int)wick_library_syscall(SYS_memfd_create, "wick-module.so", close_on_exec);
    void *library = NULL;
    if (file >= 0 && wick_library_write(file, bytes, length))
        library = wick_library_load_descriptor(file, refusals);
    else
        wick_library_refused(refusals, "memory", strerror(errno));
    if (file >= 0)
        close(file);
    return library;
}
#endif

// Loads the bytes from a new file in `folder`, and removes the file again.
static inline void *wick_library_load_in_folder(const unsigned char *bytes, size_t length,
                                                const char *folder,
                                                wick_library_refusals *refusals) {
    char name[4200];
    int file = -1;
    for (unsigned attempt = 0; file < 0; attempt++) {
        // The time makes it a name that dlopen has not seen.
        struct timeval now = {0, 0};
        gettimeofday(&now, NULL);
        snprintf(name, sizeof name, "%.4096s/wick-%ld-%llx-%lx-%u.so", folder, (long)getpid(),
                 (unsigned long long)now.tv_sec, (unsigned long)now.tv_usec, attempt);
        file = open(name, O_WRONLY | O_CREAT | O_EXCL | WICK_LIBRARY_CLOEXEC, 0700);
        if (file < 0 && (errno != EEXIST || attempt == 100)) {
            wick_library_refused(refusals, folder, strerror(errno));
            return NULL;
        }
    }
    const int written = wick_library_write(file, bytes, length);
    void *library = NULL;
    if (close(file) == 0 && written)
        library = wick_library_dlopen(name, folder, refusals);
    else
        wick_library_refused(refusals, folder, strerror(errno));
    unlink(name);
    return library;
}

static inline void *wick_library_load_copy(const unsigned char *bytes, size_t length,
                                           const char *last_folder,
                                           wick_library_refusals *refusals) {
    void *library = NULL;
#ifdef __linux__
    library = wick_library_load_memory(bytes, length, refusals);
#endif
    const char *temporary = getenv("TMPDIR");
    temporary = temporary && *temporary ? temporary : "/tmp";
    if (!library)
        library = wick_library_load_in_folder(bytes, length, temporary, refusals);
    if (!library && last_folder)
        library = wick_library_load_in_folder(bytes, length, last_folder, refusals);
    return library;
}

static inline int wick_library_wants_in_place(void) {
    return getenv("WICK_OPEN_IN_PLACE") != NULL;
}

#define WICK_LIBRARY_SEPARATORS "/"

#endif
