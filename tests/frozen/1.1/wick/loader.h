// Opens a module, makes its engine, and swaps it for another. Header only; link with -ldl on glibc
// before 2.34. Paths are UTF-8 on Windows.
//
// The loader keeps the engine pointer and copies of the tables in the host's memory, so the host
// holds no address of the module. Threads: unless it says otherwise, each call here needs the
// loader to itself, with no call on its engine running.

#ifndef WICK_LOADER_H
#define WICK_LOADER_H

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

// A task counts as over only once its thread has left the module's code, which the module cannot
// see for itself. So each engine's tasks reach the host's executor through one of these.
typedef struct wick_loader_executor {
    wick_status (*submit)(void *executor, void (*run)(void *task), void *task);
    void *executor;
    uint32_t tasks_out;
    uint32_t process; // in which those tasks were submitted
} wick_loader_executor;

// Owned by the host, and must stay where it is while it is open. The module never sees it, so it
// has no size.
typedef struct wick_loader {
    wick_engine *engine;
    wick_core_api core;

    // The rest is the loader's own.
    void *library;
    wick_loader_executor *executor; // NULL if the host has none
    wick_binding bindings[WICK_LOADER_TABLES];
    uint32_t binding_count;
    wick_engine_options options;
    wick_registry registry;
    wick_services services;
} wick_loader;

// A module that is loaded but not in use: the new one before a swap's commit, and the old one
// after it. Owned by the host, which may move it. Its fields are the loader's own.
typedef struct wick_standby {
    wick_engine *engine;
    wick_core_api core;
    void *library;
    wick_loader_executor *executor;
    const wick_loader *prepared_for; // NULL once it holds the old module
} wick_standby;

typedef struct wick_loader_task {
    wick_loader_executor *tracked;
    void (*run)(void *task);
    void *task;
} wick_loader_task;

static inline void wick_loader_run(void *context) {
    const wick_loader_task wrapped = *(wick_loader_task *)context;
    free(context);
    wrapped.run(wrapped.task);
    wick_atomic_add(&wrapped.tracked->tasks_out, -1);
}

static inline wick_status wick_loader_submit(void *context, void (*run)(void *task), void *task) {
    wick_loader_executor *tracked = (wick_loader_executor *)context;
    wick_loader_task *wrapped = (wick_loader_task *)malloc(sizeof *wrapped);
    if (!wrapped)
        return WICK_NO_MEMORY;
    wrapped->tracked = tracked;
    wrapped->run = run;
    wrapped->task = task;
    if (wick_atomic_add(&tracked->tasks_out, 1) == 1)
        tracked->process = wick_process_id();
    wick_status status = tracked->submit(tracked->executor, wick_loader_run, wrapped);
    if (status != WICK_OK) {
        wick_atomic_add(&tracked->tasks_out, -1);
        free(wrapped);
    }
    return status;
}

static inline int wick_loader_has_tasks(wick_loader_executor *tracked) {
    return tracked && wick_atomic_add(&tracked->tasks_out, 0) > 0;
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
}

// The options for one engine. They point into themselves.
typedef struct wick_loader_options {
    wick_engine_options engine;
    wick_services services;
} wick_loader_options;

static inline const wick_engine_options *wick_loader_options_for(const wick_loader *loader,
                                                                 const wick_standby *standby,
                                                                 wick_loader_options *room) {
    if (!standby->executor)
        return &loader->options;
    room->engine = loader->options;
    room->engine.services = &room->services;
    room->services = loader->services;
    room->services.size = sizeof room->services;
    room->services.submit = wick_loader_submit;
    room->services.executor = standby->executor;
    return &room->engine;
}

// The last step of a swap: frees the old engine and unloads its module. Without a commit, it does
// so to the new ones, and so abandons the swap. It waits for the tasks that the executor took from
// that engine. Harmless after a failed wick_swap_prepare or another wick_swap_retire. It fails only
// if a callback of that engine calls it.
// Thread: any, during any other call, and after wick_close too.
static inline wick_status wick_swap_retire(wick_standby *standby) {
    if (standby->engine) {
        const wick_status status = standby->core.destroy_engine(standby->engine, NULL);
        if (status != WICK_OK)
            return status;
    }
    // A forked child would wait for ever for its parent's threads, so it leaves the module loaded.
    if (!standby->executor || !wick_loader_has_tasks(standby->executor) ||
        standby->executor->process == wick_process_id()) {
        while (wick_loader_has_tasks(standby->executor))
            wick_yield();
        free(standby->executor);
        if (standby->library)
            wick_library_close(standby->library);
    }
    memset(standby, 0, sizeof *standby);
    return WICK_OK;
}

typedef struct wick_loader_source {
    int is_file;
    const char *path;
    const void *bytes;
    uint64_t length;
} wick_loader_source;

static inline wick_loader_source wick_loader_file(const char *path) {
    const wick_loader_source source = {1, path, NULL, 0};
    return source;
}

static inline wick_loader_source wick_loader_bytes(const void *bytes, uint64_t length) {
    const wick_loader_source source = {0, NULL, bytes, length};
    return source;
}

// Loads a module, with no engine yet. The standby must be retired, even after a failure.
static inline wick_status wick_loader_load(const wick_loader *loader, wick_loader_source source,
                                           wick_standby *standby, wick_error *error) {
    memset(standby, 0, sizeof *standby);
    if (loader->services.submit) {
        standby->executor = (wick_loader_executor *)calloc(1, sizeof *standby->executor);
        if (!standby->executor)
            return wick_loader_fail(error, WICK_NO_MEMORY, "loader", "no memory");
        standby->executor->submit = loader->services.submit;
        standby->executor->executor = loader->services.executor;
    }
    if (source.is_file)
        return wick_library_open(source.path, &standby->library, &standby->core, error);
    return wick_library_open_bytes(source.bytes, source.length, &standby->library, &standby->core,
                                   error);
}

// The module in use, which stays the loader's.
static inline wick_standby wick_loader_current(const wick_loader *loader) {
    const wick_standby current = {loader->engine, loader->core, loader->library, loader->executor,
                                  NULL};
    return current;
}

static inline void wick_loader_install(wick_loader *loader, const wick_standby *next) {
    loader->engine = next->engine;
    loader->core = next->core;
    loader->library = next->library;
    loader->executor = next->executor;
    for (uint32_t i = 0; i < loader->binding_count; i++) {
        const wick_binding *binding = &loader->bindings[i];
        wick_copy_sized(binding->table, binding->size, next->core.find_table(binding->name));
    }
}

// Destroys the engine, unloads the module and clears the bound tables, which must still exist.
// Harmless after a failed wick_open or another wick_close. It fails only if a callback calls it.
static inline wick_status wick_close(wick_loader *loader) {
    if (!loader->engine)
        return WICK_OK;
    wick_standby current = wick_loader_current(loader);
    const wick_status status = wick_swap_retire(&current);
    if (status != WICK_OK)
        return status;
    for (uint32_t i = 0; i < loader->binding_count; i++)
        memset(loader->bindings[i].table, 0, loader->bindings[i].size);
    memset(loader, 0, sizeof *loader);
    return WICK_OK;
}

static inline wick_status wick_loader_open(wick_loader *loader, wick_loader_source source,
                                           const wick_engine_options *options, wick_error *error) {
    memset(loader, 0, sizeof *loader);
    if (wick_loader_would_lose(options))
        return wick_loader_fail(error, WICK_UNSUPPORTED, "wick_engine_options",
                                "sets a field past those that this loader knows");
    wick_loader_keep(loader, options);
    wick_standby first;
    wick_loader_options room;
    wick_status status = wick_loader_load(loader, source, &first, error);
    if (status == WICK_OK)
        status = first.core.create_engine(wick_loader_options_for(loader, &first, &room),
                                          &first.engine, error);
    if (status == WICK_OK) {
        wick_loader_install(loader, &first);
    } else {
        first.engine = NULL;
        wick_swap_retire(&first);
        memset(loader, 0, sizeof *loader);
    }
    return status;
}

// Loads the module in the file at `path` and makes an engine. `loader` needs no initialising, and
// `options` may be NULL. After a failure there is nothing to free.
static inline wick_status wick_open(wick_loader *loader, const char *path,
                                    const wick_engine_options *options, wick_error *error) {
    return wick_loader_open(loader, wick_loader_file(path), options, error);
}

// As wick_open, for the contents of a module's file. They need last only for the call.
static inline wick_status wick_open_bytes(wick_loader *loader, const void *bytes, uint64_t length,
                                          const wick_engine_options *options, wick_error *error) {
    return wick_loader_open(loader, wick_loader_bytes(bytes, length), options, error);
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

// Whether the module whose table is `core` can stand in for the running one.
static inline wick_status wick_loader_check(const wick_loader *loader, const wick_core_api *core,
                                            wick_error *error) {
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
    return WICK_OK;
}

// Gives the running engine's state to the standby's, which is made if need be.
static inline wick_status wick_loader_carry(const wick_loader *loader, wick_standby *next,
                                            wick_error *error) {
    wick_status status = wick_loader_check(loader, &next->core, error);
    if (status != WICK_OK)
        return status;
    wick_loader_options room;
    const wick_engine_options *options = wick_loader_options_for(loader, next, &room);
    if (next->core.take_over)
        return next->core.take_over(options, &loader->core, loader->engine, &next->engine, error);
    wick_loader_heir heir = {&next->core, options, &next->engine, {WICK_OK, {0}}};
    status = loader->core.export_engine(loader->engine, wick_loader_inherit, &heir, error);
    if (heir.failure.status == WICK_OK)
        return status;
    if (error)
        *error = heir.failure;
    return heir.failure.status;
}

static inline wick_status wick_loader_prepare(const wick_loader *loader, wick_loader_source source,
                                              wick_standby *standby, wick_error *error) {
    memset(standby, 0, sizeof *standby);
    if (!loader->engine)
        return wick_loader_fail(error, WICK_INVALID, "wick_swap_prepare", "the loader is not open");
    wick_status status = wick_loader_load(loader, source, standby, error);
    if (status == WICK_OK)
        status = wick_loader_check(loader, &standby->core, error);
    wick_loader_options room;
    if (status == WICK_OK && standby->core.prepare_engine)
        status =
            standby->core.prepare_engine(wick_loader_options_for(loader, standby, &room),
                                         &loader->core, loader->engine, &standby->engine, error);
    if (status == WICK_OK)
        standby->prepared_for = loader;
    else
        wick_swap_retire(standby);
    return status;
}

// The first step of a swap: loads the module at `path`, which may be the running one's file or a
// new build written over it, and takes the memory that its engine will need. `standby` needs no
// initialising, and after WICK_OK must go to wick_swap_retire in the end. The running engine is
// unchanged.
// Thread: any, during any calls on the engine, but not during another call on the loader.
static inline wick_status wick_swap_prepare(const wick_loader *loader, const char *path,
                                            wick_standby *standby, wick_error *error) {
    return wick_loader_prepare(loader, wick_loader_file(path), standby, error);
}

// As wick_swap_prepare, for the contents of a module's file. They need last only for the call.
static inline wick_status wick_swap_prepare_bytes(const wick_loader *loader, const void *bytes,
                                                  uint64_t length, wick_standby *standby,
                                                  wick_error *error) {
    return wick_loader_prepare(loader, wick_loader_bytes(bytes, length), standby, error);
}

// The second step, and the only one that stops the server. Handles, pending work and unpolled
// events carry over; `loader->engine` and the bound tables are refreshed, and pointers that the old
// module gave out end. `standby` then holds the old module. After a failure the old engine goes on
// untouched, and the host may commit again or retire the standby. WICK_BUSY, if either module is of
// minor 0, means that the host's executor still holds tasks.
static inline wick_status wick_swap_commit(wick_loader *loader, wick_standby *standby,
                                           wick_error *error) {
    if (!loader->engine || standby->prepared_for != loader)
        return wick_loader_fail(error, WICK_INVALID, "wick_swap_commit",
                                "needs an open loader, and a standby that was prepared for it");
    const wick_status status = wick_loader_carry(loader, standby, error);
    if (status != WICK_OK)
        return status;
    const wick_standby old = wick_loader_current(loader);
    wick_loader_install(loader, standby);
    *standby = old;
    return WICK_OK;
}

static inline wick_status wick_loader_swap(wick_loader *loader, wick_loader_source source,
                                           wick_error *error) {
    if (!loader->engine)
        return wick_loader_fail(error, WICK_INVALID, "wick_swap", "the loader is not open");
    if (wick_loader_has_tasks(loader->executor))
        return wick_loader_fail(error, WICK_BUSY, "wick_swap", "the executor still holds tasks");
    wick_standby next;
    wick_status status = wick_loader_load(loader, source, &next, error);
    if (status == WICK_OK)
        status = wick_loader_carry(loader, &next, error);
    if (status != WICK_OK) {
        wick_swap_retire(&next);
        return status;
    }
    // The old engine ends first, so that calls from its allocator are still refused.
    wick_standby old = wick_loader_current(loader);
    wick_swap_retire(&old);
    wick_loader_install(loader, &next);
    return WICK_OK;
}

// A whole swap in one call, and so in one pause. `path` and the effects are as for the steps above.
// WICK_BUSY means that the host's executor still holds tasks: let it run them, and try again.
static inline wick_status wick_swap(wick_loader *loader, const char *path, wick_error *error) {
    return wick_loader_swap(loader, wick_loader_file(path), error);
}

// As wick_swap, for the contents of a module's file. They need last only for the call.
static inline wick_status wick_swap_bytes(wick_loader *loader, const void *bytes, uint64_t length,
                                          wick_error *error) {
    return wick_loader_swap(loader, wick_loader_bytes(bytes, length), error);
}

#ifdef __cplusplus
}
#endif

#endif
