// Opens a module's file safely. This is the lower half of loader.h, which is what hosts include.
//
// The header of each system in library/ supplies these:
//
// - wick_library_read_file, which gives bytes for the caller to free.
// - wick_library_load_copy, wick_library_load_in_place and wick_library_wants_in_place.
// - wick_library_entry, which gives NULL if there is none, and wick_library_close.
// - wick_atomic_add, which gives the sum and orders memory both ways, wick_yield and
//   wick_process_id.

#ifndef WICK_LIBRARY_H
#define WICK_LIBRARY_H

// A host's globals may have the names of the variables here.
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#endif

#include "core.h"
#include "library/format.h"
#include "library/report.h"
#ifdef _WIN32
#include "library/windows.h"
#else
#include "library/posix.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif

// The name of the module's file on this system.
#if defined(_WIN32)
#define WICK_MODULE_FILE "libwick.dll"
#elif defined(__APPLE__)
#define WICK_MODULE_FILE "libwick.dylib"
#else
#define WICK_MODULE_FILE "libwick.so"
#endif

// Reads and checks the file. On success the caller frees `*bytes`.
static inline wick_status wick_library_read(const char *path, unsigned char **bytes, size_t *length,
                                            wick_error *error) {
    const wick_status status = wick_library_read_file(path, bytes, length, error);
    if (status != WICK_OK)
        return status;
    const char *fault = wick_library_fault(*bytes, *length);
    if (!fault)
        return WICK_OK;
    free(*bytes);
    *bytes = NULL;
    return wick_loader_fail(error, WICK_DAMAGED, path, fault);
}

// Loads a private copy, so that a new build can be written over `path` while this one runs. The
// copy goes to memory on Linux, or else to the temporary folder, or else beside the original.
// Debuggers and profilers need the file itself: set WICK_OPEN_IN_PLACE in the environment for them.
static inline wick_status wick_library_load(const char *path, void **library, wick_error *error) {
    unsigned char *bytes = NULL;
    size_t length = 0;
    const wick_status status = wick_library_read(path, &bytes, &length, error);
    if (status != WICK_OK)
        return status;
    const char *name = path;
    while (strpbrk(name, WICK_LIBRARY_SEPARATORS))
        name++;
    char folder[4096] = ".";
    if (name > path)
        snprintf(folder, sizeof folder, "%.*s", (int)(name - path) & 4095, path);
    wick_library_refusals refusals = {""};
    *library = wick_library_wants_in_place()
                   ? wick_library_load_in_place(path, &refusals)
                   : wick_library_load_copy(bytes, length, folder, &refusals);
    free(bytes);
    return *library ? WICK_OK : wick_loader_fail(error, WICK_SYSTEM, path, refusals.text);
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

// Copies the core table of a loaded library, or closes the library if it has none.
static inline wick_status wick_library_enter(const char *name, void **library, wick_core_api *core,
                                             wick_error *error) {
    const wick_entry_fn entry = wick_library_entry(*library);
    const wick_core_api *table = entry ? entry(WICK_ABI_MAJOR) : NULL;
    if (table && table->size >= sizeof table->size) {
        wick_copy_sized(core, sizeof *core, table);
        if (core->find_table && core->create_engine && core->destroy_engine)
            return WICK_OK;
    }
    wick_library_close(*library);
    *library = NULL;
    char major[80];
    snprintf(major, sizeof major, "the module does not serve ABI major %u, which this host needs",
             WICK_ABI_MAJOR);
    return wick_loader_fail(error, WICK_UNSUPPORTED, name,
                            !entry   ? "not a Wick module: it does not export " WICK_ENTRY_SYMBOL
                            : !table ? major
                                     : "not a Wick module: its core table is incomplete");
}

// Loads a module and copies its core table. On success the caller must pass `*library` to
// wick_library_close.
static inline wick_status wick_library_open(const char *path, void **library, wick_core_api *core,
                                            wick_error *error) {
    if (!path)
        return wick_loader_fail(error, WICK_INVALID, "loader", "the module's path is NULL");
    const wick_status status = wick_library_load(path, library, error);
    return status == WICK_OK ? wick_library_enter(path, library, core, error) : status;
}

// The same for the contents of a module's file, which stay the caller's.
static inline wick_status wick_library_open_bytes(const void *bytes, uint64_t length,
                                                  void **library, wick_core_api *core,
                                                  wick_error *error) {
    const char *name = "the module's bytes";
    if (!bytes)
        return wick_loader_fail(error, WICK_INVALID, "loader", "the module's bytes are NULL");
    const char *fault = wick_library_fault((const unsigned char *)bytes, (size_t)length);
    if (fault)
        return wick_loader_fail(error, WICK_DAMAGED, name, fault);
    wick_library_refusals refusals = {""};
    *library =
        wick_library_load_copy((const unsigned char *)bytes, (size_t)length, NULL, &refusals);
    return *library ? wick_library_enter(name, library, core, error)
                    : wick_loader_fail(error, WICK_SYSTEM, name, refusals.text);
}

#ifdef __cplusplus
}
#endif

#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif

#endif
