// Opens a module and makes its engine. Header only; link with -ldl on glibc before 2.34.
//
// The loader keeps the engine pointer and copies of the tables in the host's memory, so the host
// holds no address of the module. Threads: each call here needs the loader to itself, with no call
// on its engine running.

#ifndef WICK_LOADER_H
#define WICK_LOADER_H

#include "core.h"
#include "library.h"

#define WICK_LOADER_TABLES 16U

typedef struct wick_binding {
    char name[32];
    void *table;
    uint32_t size;
} wick_binding;

// Owned by the host. The module never sees it, so it has no size.
typedef struct wick_loader {
    wick_engine *engine;
    wick_core_api core;

    // The rest is the loader's own.
    void *library;
    wick_binding bindings[WICK_LOADER_TABLES];
    uint32_t binding_count;
} wick_loader;

// Destroys the engine, unloads the module and clears the bound tables, which must still exist.
// Harmless after a failed wick_open or another wick_close.
static inline void wick_close(wick_loader *loader) {
    if (loader->engine)
        loader->core.destroy_engine(loader->engine);
    if (loader->library)
        dlclose(loader->library);
    for (uint32_t i = 0; i < loader->binding_count; i++)
        memset(loader->bindings[i].table, 0, loader->bindings[i].size);
    memset(loader, 0, sizeof *loader);
}

// Loads the module in the file at `path` and makes an engine. `loader` needs no initialising, and
// `options` may be NULL. After a failure there is nothing to free.
static inline wick_status wick_open(wick_loader *loader, const char *path,
                                    const wick_engine_options *options, wick_error *error) {
    memset(loader, 0, sizeof *loader);
    wick_status status = wick_library_open(path, &loader->library, &loader->core, error);
    if (status == WICK_OK)
        status = loader->core.create_engine(options, &loader->engine, error);
    if (status != WICK_OK)
        wick_close(loader);
    return status;
}

// Copies the feature table called `name` into the host's `table` of `size` bytes, which must stay
// where it is until wick_close. Calls that an older module lacks are NULL in the copy.
static inline wick_status wick_bind(wick_loader *loader, const char *name, void *table,
                                    uint32_t size, wick_error *error) {
    if (!loader->engine || !name || !table || size < sizeof size)
        return wick_loader_fail(error, WICK_INVALID, "wick_bind",
                                "needs an open loader, a name, and a table with its size");
    if (loader->binding_count == WICK_LOADER_TABLES)
        return wick_loader_fail(error, WICK_LIMIT, name,
                                "the loader has no room for another table");
    wick_binding *binding = &loader->bindings[loader->binding_count];
    const void *found = loader->core.find_table(name);
    if (!found || strlen(name) >= sizeof binding->name)
        return wick_loader_fail(error, WICK_UNSUPPORTED, name, "the module has no such table");
    wick_copy_sized(table, size, found);
    memcpy(binding->name, name, strlen(name) + 1);
    binding->table = table;
    binding->size = size;
    loader->binding_count++;
    return WICK_OK;
}

#endif
