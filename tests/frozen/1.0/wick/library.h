// Opens a module's file safely. This is the lower half of loader.h, which is what hosts include.

#ifndef WICK_LIBRARY_H
#define WICK_LIBRARY_H

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <elf.h>
#endif

#include "core.h"

#ifdef __cplusplus
extern "C" {
#endif

// Under a strict C standard, glibc has this flag only by its own name.
#ifdef O_CLOEXEC
#define WICK_LIBRARY_CLOEXEC O_CLOEXEC
#else
#define WICK_LIBRARY_CLOEXEC __O_CLOEXEC
#endif

static inline wick_status wick_loader_fail(wick_error *error, wick_status status,
                                           const char *subject, const char *cause) {
    if (error) {
        error->status = status;
        snprintf(error->message, sizeof error->message, "%.240s: %.260s", subject, cause);
    }
    return status;
}

// Returns what is wrong with a file's contents, or NULL. dlopen maps segments without checking
// that the file holds them, and the process then dies of SIGBUS.
static inline const char *wick_library_fault(const unsigned char *bytes, size_t length) {
#ifdef __linux__
    const char *cut = "the file is cut short";
    Elf64_Ehdr header;
    if (length < SELFMAG || memcmp(bytes, ELFMAG, SELFMAG) != 0)
        return "not a shared library";
    if (length < sizeof header)
        return cut;
    memcpy(&header, bytes, sizeof header);
    if (header.e_ident[EI_CLASS] != ELFCLASS64)
        return "not a 64-bit library";
    if (header.e_phoff > length || header.e_phnum > (length - header.e_phoff) / sizeof(Elf64_Phdr))
        return cut;
    if (header.e_shoff > length || header.e_shnum > (length - header.e_shoff) / sizeof(Elf64_Shdr))
        return cut;
    for (size_t i = 0; i < header.e_phnum; i++) {
        Elf64_Phdr segment;
        memcpy(&segment, bytes + header.e_phoff + i * sizeof segment, sizeof segment);
        if (segment.p_offset > length || segment.p_filesz > length - segment.p_offset)
            return cut;
    }
#else
    (void)bytes, (void)length;
#endif
    return NULL;
}

// Reads and checks the file. On success the caller frees `*bytes`.
static inline wick_status wick_library_read(const char *path, unsigned char **bytes, size_t *length,
                                            wick_error *error) {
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
    if (!*bytes)
        return wick_loader_fail(error, WICK_NO_MEMORY, path, "no memory to read it");
    const char *fault = wick_library_fault(*bytes, *length);
    if (!fault)
        return WICK_OK;
    free(*bytes);
    *bytes = NULL;
    return wick_loader_fail(error, WICK_DAMAGED, path, fault);
}

// Loads the bytes from a new file in the first `folder_length` characters of `folder`, and removes
// the file again. On failure sets `*cause`.
static inline void *wick_library_load_copy(const unsigned char *bytes, size_t length,
                                           const char *folder, size_t folder_length,
                                           const char **cause) {
    char name[4200];
    int file = -1;
    for (unsigned attempt = 0; file < 0; attempt++) {
        // dlopen answers a name that it has seen with the library that it already holds.
        struct timespec now = {0, 0};
        timespec_get(&now, TIME_UTC);
        snprintf(name, sizeof name, "%.*s/wick-%ld-%llx-%lx-%u.so", (int)(folder_length & 4095),
                 folder, (long)getpid(), (unsigned long long)now.tv_sec, (unsigned long)now.tv_nsec,
                 attempt);
        file = open(name, O_WRONLY | O_CREAT | O_EXCL | WICK_LIBRARY_CLOEXEC, 0700);
        if (file < 0 && (errno != EEXIST || attempt == 100)) {
            *cause = strerror(errno);
            return NULL;
        }
    }
    size_t written = 0;
    while (written < length) {
        ssize_t step = write(file, bytes + written, length - written);
        if (step < 0 && errno != EINTR)
            break;
        written += step > 0 ? (size_t)step : 0;
    }
    void *library = NULL;
    if (close(file) != 0 || written < length) {
        *cause = strerror(errno);
    } else {
        library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
        *cause = library ? NULL : dlerror();
    }
    unlink(name);
    return library;
}

// Loads a private copy, so that a new build can be written over `path` while this one runs. The
// copy goes to TMPDIR or /tmp, or beside the original where those forbid execution. Debuggers and
// profilers need the file itself: set WICK_OPEN_IN_PLACE in the environment for them.
static inline wick_status wick_library_load(const char *path, void **library, wick_error *error) {
    unsigned char *bytes = NULL;
    size_t length = 0;
    wick_status status = wick_library_read(path, &bytes, &length, error);
    if (status != WICK_OK)
        return status;
    const char *cause = NULL;
    const char *slash = strrchr(path, '/');
    if (slash && getenv("WICK_OPEN_IN_PLACE")) {
        *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
        cause = *library ? NULL : dlerror();
    } else {
        const char *temporary = getenv("TMPDIR");
        temporary = temporary && *temporary ? temporary : "/tmp";
        *library = wick_library_load_copy(bytes, length, temporary, strlen(temporary), &cause);
        if (!*library) {
            // The first cause is the one to report: the module's own folder is often read-only.
            wick_loader_fail(error, WICK_SYSTEM, path, cause ? cause : "cannot be loaded");
            *library = wick_library_load_copy(bytes, length, slash ? path : ".",
                                              slash ? (size_t)(slash - path) : 1, &cause);
            cause = NULL;
        }
    }
    free(bytes);
    if (cause)
        wick_loader_fail(error, WICK_SYSTEM, path, cause);
    return *library ? WICK_OK : WICK_SYSTEM;
}

// Copies a table or struct that opens with its size into `size` bytes of the host's memory. What
// the source lacks is zero, and the copy's `size` says how much of it is real.
static inline void wick_copy_sized(void *to, uint32_t size, const void *from) {
    uint32_t real;
    memcpy(&real, from, sizeof real);
    real = real < size ? real : size;
    memset(to, 0, size);
    memcpy(to, from, real);
    memcpy(to, &real, sizeof real);
}

// Loads a module and copies its core table. On success the caller must dlclose `*library`.
static inline wick_status wick_library_open(const char *path, void **library, wick_core_api *core,
                                            wick_error *error) {
    if (!path)
        return wick_loader_fail(error, WICK_INVALID, "loader", "the module's path is NULL");
    wick_status status = wick_library_load(path, library, error);
    if (status != WICK_OK)
        return status;
    void *symbol = dlsym(*library, WICK_ENTRY_SYMBOL);
    wick_entry_fn entry;
    memcpy(&entry, &symbol, sizeof entry); // ISO C has no cast from data to code
    const wick_core_api *table = entry ? entry(WICK_ABI_MAJOR) : NULL;
    if (table && table->size >= sizeof table->size) {
        wick_copy_sized(core, sizeof *core, table);
        if (core->find_table && core->create_engine && core->destroy_engine)
            return WICK_OK;
    }
    dlclose(*library);
    *library = NULL;
    char major[80];
    snprintf(major, sizeof major, "the module does not serve ABI major %u, which this host needs",
             WICK_ABI_MAJOR);
    return wick_loader_fail(error, WICK_UNSUPPORTED, path,
                            !entry   ? "not a Wick module: it does not export " WICK_ENTRY_SYMBOL
                            : !table ? major
                                     : "not a Wick module: its core table is incomplete");
}

#ifdef __cplusplus
}
#endif

#endif
