// The entry point and the core table: engines, what the host lends them, and the feature tables.
//
// Most hosts reach these through loader.h.

#ifndef WICK_CORE_H
#define WICK_CORE_H

#include "base.h"
#include "registry.h"

#ifdef __cplusplus
extern "C" {
#endif

#define WICK_LOG_ERROR 1U
#define WICK_LOG_WARNING 2U
#define WICK_LOG_INFO 3U

// What the host may lend; every function is optional. Threads: any, and several at once.
// Lifetime: the functions and `context` must outlive the engine.
typedef struct wick_services {
    uint32_t size;
    void *context;

    // Both or neither. `bytes` is above 0, and `alignment` is a power of two up to 64. NULL from
    // `allocate` becomes WICK_NO_MEMORY. `deallocate` gets the same two numbers back.
    // Default: the C library's allocator.
    void *(*allocate)(void *context, uint64_t bytes, uint64_t alignment);
    void (*deallocate)(void *context, void *memory, uint64_t bytes, uint64_t alignment);

    // `message` is one line of UTF-8, valid during the call. Default: silence.
    void (*log)(void *context, uint32_t level, const char *message);

    // Nanoseconds on a clock that never goes back. Default: the system's monotonic clock.
    uint64_t (*now)(void *context);

    // The executor. After WICK_OK it must call `run(task)` exactly once: on any thread, at once or
    // as late as it likes, but before the engine is destroyed. After any other status it must not,
    // and the module does the work itself. A `run` within any other callback leaves its work to a
    // later tick. Default: the module's own workers.
    wick_status (*submit)(void *executor, void (*run)(void *task), void *task);
    void *executor; // what `submit` gets in place of `context`
} wick_services;

#define WICK_NO_WORKERS 0xFFFFFFFFU
#define WICK_MAX_WORKERS 256U
#define WICK_NO_CACHE 0xFFFFFFFFFFFFFFFFULL

typedef struct wick_engine_options {
    uint32_t size;
    // Tasks that run at once, on the executor or on threads that the module starts when it first
    // needs them. WICK_NO_WORKERS does all work within the host's calls. Default: one fewer than
    // the CPUs that the creating thread's affinity and its container's quota allow, from 1 to 8.
    uint32_t workers;
    // The budget for cached state, shared by all worlds, or WICK_NO_CACHE. Default: 256 MiB.
    uint64_t kept_bytes;
    const wick_registry *registry; // needed by every feature that reads blocks
    const wick_services *services; // optional
    // Since 1.1. The data version of the host's Minecraft, such as 4189 for 1.21.4, by which the
    // module describes and translates its states; see minecraft.h. Default: it knows no game.
    uint32_t minecraft_data_version;
    uint32_t reserved;
} wick_engine_options;

// Allocated by the host, which sets `size`.
typedef struct wick_engine_info {
    uint32_t size;
    uint32_t workers;    // as resolved from the options
    uint64_t kept_bytes; // likewise; 0 for no cache
    char version[32];    // of the module, such as "1.0.0"
    char cpu[16];        // the kernels in use: "avx2" or "baseline"
} wick_engine_info;

typedef struct wick_core_api {
    uint32_t size;
    uint32_t minor; // the module's WICK_ABI_MINOR

    // Returns a feature's table, which opens with its size, or NULL if this module has none by
    // that name. Thread: any. Lifetime: the table is the module's, and lasts until it is unloaded.
    const void *(*find_table)(const char *name);

    // Makes an engine, which the host owns until it destroys it. `options` may be NULL. If the
    // environment has WICK_CPU=baseline, the engine uses the kernels that every CPU can run.
    // Thread: any.
    wick_status (*create_engine)(const wick_engine_options *options, wick_engine **engine,
                                 wick_error *error);

    // Frees the engine and all that it holds, and joins its workers. NULL is ignored.
    // It waits for the tasks that the executor holds, and fails only if a callback calls it.
    // An executor's thread may still be on its way out of the module's code: dlclose must wait
    // until every `run` has returned to the host. loader.h sees to that.
    // In a child that was forked after the engine's first task, it returns at once and frees
    // nothing.
    //
    // Thread: any, while no other call on this engine runs.
    wick_status (*destroy_engine)(wick_engine *engine, wick_error *error);

    // Fills the host's `info`. Thread: any.
    wick_status (*engine_info)(wick_engine *engine, wick_engine_info *info, wick_error *error);

    // Says that states may now have other descriptions, so that each is asked for again and every
    // loaded chunk is lit again. The host must stop trusting the light of unloaded chunks.
    // Thread: any, while no other call on this engine runs.
    wick_status (*registry_changed)(wick_engine *engine, wick_error *error);

    // Writes all that the engine holds but its caches, for import_engine of this or any later
    // module in the same process; the bytes include the addresses of the host's callbacks, and
    // come in one piece. The engine is unchanged. WICK_BUSY while the executor holds tasks.
    // Thread: any, while no other call on this engine runs.
    wick_status (*export_engine)(wick_engine *engine, wick_write_fn write, void *context,
                                 wick_error *error);

    // Like create_engine, but the engine goes on from exported bytes, which stay the host's. Its
    // registry must number the states as before. Fails with WICK_DAMAGED, or with WICK_UNSUPPORTED
    // if the bytes hold a part that this module does not know. Thread: any.
    wick_status (*import_engine)(const wick_engine_options *options, const void *bytes,
                                 uint64_t length, wick_engine **engine, wick_error *error);

    // Since 1.1. The next two calls swap with a shorter pause. They are made on the new module.
    // `old_core` is the old module's table, or a copy of it, and `options` are those that made
    // `old_engine`.

    // Makes an engine that holds the memory for the old one's worlds. The host owns it, and may
    // only give it to take_over or destroy it.
    // Thread: any, during any call on the old engine but its destruction or a swap.
    wick_status (*prepare_engine)(const wick_engine_options *options,
                                  const struct wick_core_api *old_core, wick_engine *old_engine,
                                  wick_engine **engine, wick_error *error);

    // Gives all that the old engine holds to `*engine`, which is from prepare_engine, or NULL to
    // have one made. After WICK_OK the old engine calls no supplier, and can only be destroyed,
    // which any thread may do at any later time. After a failure it goes on untouched, and
    // `*engine` is either still prepared, or destroyed and set to NULL. It fails as export_engine
    // and import_engine do, but is WICK_BUSY for the executor's tasks only if the old module is of
    // minor 0.
    // Thread: any, while no other call on either engine runs.
    wick_status (*take_over)(const wick_engine_options *options,
                             const struct wick_core_api *old_core, wick_engine *old_engine,
                             wick_engine **engine, wick_error *error);
} wick_core_api;

// The module's one exported symbol. It returns the core table, which lasts until the module is
// unloaded, or NULL if the module does not serve that major. Thread: any.
#define WICK_ENTRY_SYMBOL "wick_entry"
typedef const wick_core_api *(*wick_entry_fn)(uint32_t major);

#ifdef __cplusplus
}
#endif

#endif
