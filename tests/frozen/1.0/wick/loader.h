// Opens a module, makes its engine, and swaps it for another. Header only; link with -ldl on glibc
// before 2.34.
//
// The loader keeps the engine pointer and copies of the tables in the host's memory, so the host
// holds no address of the module. Threads: each call here needs the loader to itself, with no call
// on its engine running.

#ifndef WICK_LOADER_H
#define WICK_LOADER_H

#include <sched.h>

#include "core.h"
#include "library.h"

#ifdef __cplusplus
extern "C" {
#endif

#define WICK_LOADER_TABLES 16U

typedef struct wick_binding {
    char name[32];
    void *table;
    uint32_t size;
} wick_binding;

// Owned by the host, and must stay where it is while it is open. The module never sees it, so it
// has no size.
typedef struct wick_loader {
    wick_engine *engine;
    wick_core_api core;

    // The rest is the loader's own.
    void *library;
    wick_binding bindings[WICK_LOADER_TABLES];
    uint32_t binding_count;
    wick_engine_options options;
    wick_registry registry;
    wick_services services;
    wick_status (*host_submit)(void *executor, void (*run)(void *task), void *task);
    void *host_executor;
    uint32_t tasks_out;
} wick_loader;

// A task counts as over only once its thread has left the module's code, which the module cannot
// see for itself. So tasks reach the host's executor through the loader.
typedef struct wick_loader_task {
    wick_loader *loader;
    void (*run)(void *task);
    void *task;
} wick_loader_task;

static inline void wick_loader_run(void *context) {
    const wick_loader_task wrapped = *(wick_loader_task *)context;
    free(context);
    wrapped.run(wrapped.task);
    __atomic_sub_fetch(&wrapped.loader->tasks_out, 1, __ATOMIC_RELEASE);
}

static inline wick_status wick_loader_submit(void *context, void (*run)(void *task), void *task) {
    wick_loader *loader = (wick_loader *)context;
    wick_loader_task *wrapped = (wick_loader_task *)malloc(sizeof *wrapped);
    if (!wrapped)
        return WICK_NO_MEMORY;
    wrapped->loader = loader;
    wrapped->run = run;
    wrapped->task = task;
    __atomic_add_fetch(&loader->tasks_out, 1, __ATOMIC_RELAXED);
    wick_status status = loader->host_submit(loader->host_executor, wick_loader_run, wrapped);
    if (status != WICK_OK) {
        __atomic_sub_fetch(&loader->tasks_out, 1, __ATOMIC_RELAXED);
        free(wrapped);
    }
    return status;
}

// Whether a copy of the options would lose one, because they come from newer headers than these.
static inline int wick_loader_would_lose(const wick_engine_options *options) {
    for (uint32_t i = sizeof *options; options && i < options->size; i++)
        if (((const unsigned char *)options)[i])
            return 1;
    return 0;
}

// Copies the options, which every engine that the loader makes will need.
static inline void wick_loader_keep(wick_loader *loader, const wick_engine_options *options) {
    loader->options.size = sizeof loader->options;
    if (options)
        wick_copy_sized(&loader->options, sizeof loader->options, options);
    if (loader->options.registry) {
        wick_copy_sized(&loader->registry, sizeof loader->registry, loader->options.registry);
        loader->options.registry = &loader->registry;
    }
    if (loader->options.services) {
        wick_copy_sized(&loader->services, sizeof loader->services, loader->options.services);
        loader->options.services = &loader->services;
    }
    if (loader->services.submit) {
        loader->host_submit = loader->services.submit;
        loader->host_executor = loader->services.executor;
        loader->services.size = sizeof loader->services;
        loader->services.submit = wick_loader_submit;
        loader->services.executor = loader;
    }
}

static inline wick_status wick_loader_retire(wick_loader *loader) {
    const wick_status status = loader->core.destroy_engine(loader->engine, NULL);
    if (status != WICK_OK)
        return status;
    while (__atomic_load_n(&loader->tasks_out, __ATOMIC_ACQUIRE) > 0)
        sched_yield();
    dlclose(loader->library);
    return WICK_OK;
}

// Destroys the engine, unloads the module and clears the bound tables, which must still exist.
// Harmless after a failed wick_open or another wick_close. It fails only if a callback calls it.
static inline wick_status wick_close(wick_loader *loader) {
    if (!loader->engine)
        return WICK_OK;
    const wick_status status = wick_loader_retire(loader);
    if (status != WICK_OK)
        return status;
    for (uint32_t i = 0; i < loader->binding_count; i++)
        memset(loader->bindings[i].table, 0, loader->bindings[i].size);
    memset(loader, 0, sizeof *loader);
    return WICK_OK;
}

// Loads the module in the file at `path` and makes an engine. `loader` needs no initialising, and
// `options` may be NULL. After a failure there is nothing to free.
static inline wick_status wick_open(wick_loader *loader, const char *path,
                                    const wick_engine_options *options, wick_error *error) {
    memset(loader, 0, sizeof *loader);
    if (wick_loader_would_lose(options))
        return wick_loader_fail(error, WICK_UNSUPPORTED, "wick_engine_options",
                                "sets a field past those that this loader knows");
    wick_loader_keep(loader, options);
    wick_status status = wick_library_open(path, &loader->library, &loader->core, error);
    if (status == WICK_OK) {
        status = loader->core.create_engine(&loader->options, &loader->engine, error);
        if (status != WICK_OK)
            dlclose(loader->library);
    }
    if (status != WICK_OK)
        memset(loader, 0, sizeof *loader);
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

typedef struct wick_loader_heir {
    const wick_core_api *core;
    const wick_engine_options *options;
    wick_engine **engine;
    wick_error failure;
} wick_loader_heir;

// The new engine is made within the old one's callback, so that the old one refuses whatever the
// new one's callbacks ask of it. A change to it would be lost.
static inline wick_status wick_loader_inherit(void *context, const void *bytes, uint64_t length) {
    wick_loader_heir *heir = (wick_loader_heir *)context;
    return heir->core->import_engine(heir->options, bytes, length, heir->engine, &heir->failure);
}

// Makes an engine of the module whose table is `core` from the state of the running one.
static inline wick_status wick_loader_carry(wick_loader *loader, const wick_core_api *core,
                                            wick_engine **engine, wick_error *error) {
    if (!loader->core.export_engine || !core->import_engine)
        return wick_loader_fail(error, WICK_UNSUPPORTED, "wick_swap",
                                "a module cannot carry state");
    for (uint32_t i = 0; i < loader->binding_count; i++) {
        const wick_binding *binding = &loader->bindings[i];
        const uint32_t *size = (const uint32_t *)core->find_table(binding->name);
        if (!size || *size < *(const uint32_t *)binding->table)
            return wick_loader_fail(error, WICK_UNSUPPORTED, binding->name,
                                    "the new module lacks this table, or some of its calls");
    }
    wick_loader_heir heir = {core, &loader->options, engine, {WICK_OK, {0}}};
    const wick_status status =
        loader->core.export_engine(loader->engine, wick_loader_inherit, &heir, error);
    if (heir.failure.status != WICK_OK) {
        if (error)
            *error = heir.failure;
        return heir.failure.status;
    }
    return status;
}

// Replaces the engine by one of the module at `path`, which may be the same file or a new build
// written over it. Handles, pending work and unpolled events carry over; `loader->engine` and the
// bound tables are refreshed, and pointers that the old module gave out end. After a failure the
// old engine goes on untouched. WICK_BUSY means that the host's executor still holds tasks: let it
// run them, and try again.
static inline wick_status wick_swap(wick_loader *loader, const char *path, wick_error *error) {
    if (!loader->engine)
        return wick_loader_fail(error, WICK_INVALID, "wick_swap", "the loader is not open");
    if (__atomic_load_n(&loader->tasks_out, __ATOMIC_ACQUIRE) > 0)
        return wick_loader_fail(error, WICK_BUSY, "wick_swap", "the executor still holds tasks");
    void *library = NULL;
    wick_core_api core;
    wick_engine *engine = NULL;
    wick_status status = wick_library_open(path, &library, &core, error);
    if (status != WICK_OK)
        return status;
    status = wick_loader_carry(loader, &core, &engine, error);
    if (status != WICK_OK) {
        dlclose(library);
        return status;
    }
    wick_loader_retire(loader);
    loader->library = library;
    loader->core = core;
    loader->engine = engine;
    for (uint32_t i = 0; i < loader->binding_count; i++) {
        const wick_binding *binding = &loader->bindings[i];
        wick_copy_sized(binding->table, binding->size, core.find_table(binding->name));
    }
    return WICK_OK;
}

#ifdef __cplusplus
}
#endif

#endif
