// The entry point, the core table, and the life of an engine.

#include <unistd.h>

#include "base/sized.h"
#include "light/batch.h"
#include "world/registry.h"

static const wick_light_api light_api = {
    .size = sizeof light_api,
    .light_section = batch_light_section,
    .light_chunk = batch_light_chunk,
    .light_chunks = batch_light_chunks,
};

static const void *find_table(const char *name) {
    return name && strcmp(name, WICK_LIGHT_API) == 0 ? &light_api : NULL;
}

static void destroy_engine(wick_engine *engine) {
    if (!engine)
        return;
    tasks_free(&engine->tasks);
    registry_destroy(engine->registry);
    arena_pool_free(&engine->arenas);
    const services lent = engine->lent;
    memory_give(&lent, engine, sizeof *engine);
}

static uint32_t worker_count(uint32_t asked) {
    if (asked != 0)
        return asked == WICK_NO_WORKERS ? 0 : asked;
    long spare = sysconf(_SC_NPROCESSORS_ONLN) - 1;
    return spare < 1 ? 1 : spare > 8 ? 8 : (uint32_t)spare;
}

static wick_status create_engine(const wick_engine_options *theirs, wick_engine **out,
                                 wick_error *error) {
    if (!out)
        return fail(error, WICK_INVALID, "create_engine needs somewhere to put the engine");
    wick_engine_options options = {0};
    if (theirs)
        TRY(sized_read(&options, sizeof options, theirs, "wick_engine_options", error));
    if (worker_count(options.workers) > WICK_MAX_WORKERS)
        return fail(error, WICK_LIMIT, "%u workers are more than the limit of %u", options.workers,
                    WICK_MAX_WORKERS);
    services lent;
    TRY(services_init(&lent, options.services, error));
    wick_engine *engine = memory_take_zeroed(&lent, sizeof *engine);
    if (!engine)
        return fail_memory(error);
    engine->lent = lent;
    engine->cpu = cpu_detect();
    engine->kept_budget = options.kept_bytes == WICK_NO_CACHE ? 0
                          : options.kept_bytes                ? options.kept_bytes
                                                              : 256 << 20;
    arena_pool_init(&engine->arenas, &engine->lent);
    tasks_init(&engine->tasks, &engine->lent, worker_count(options.workers));
    wick_status status = WICK_OK;
    if (options.registry)
        status = registry_create(&engine->lent, options.registry, &engine->registry, error);
    if (status == WICK_OK)
        *out = engine;
    else
        destroy_engine(engine);
    return status;
}

static wick_status engine_info(wick_engine *engine, wick_engine_info *theirs, wick_error *error) {
    TRY(engine_check(engine, error));
    wick_engine_info info = {.workers = engine->tasks.workers,
                             .kept_bytes = engine->kept_budget,
                             .version = WICK_VERSION};
    memcpy(info.cpu, cpu_name(engine->cpu), strlen(cpu_name(engine->cpu)) + 1);
    return sized_write(theirs, &info, sizeof info, "wick_engine_info", error);
}

static wick_status registry_changed(wick_engine *engine, wick_error *error) {
    TRY(registry_check(engine, error));
    registry_forget(engine->registry);
    return WICK_OK;
}

static const wick_core_api core_api = {
    .size = sizeof core_api,
    .minor = WICK_ABI_MINOR,
    .find_table = find_table,
    .create_engine = create_engine,
    .destroy_engine = destroy_engine,
    .engine_info = engine_info,
    .registry_changed = registry_changed,
};

__attribute__((visibility("default"))) const wick_core_api *wick_entry(uint32_t major);

const wick_core_api *wick_entry(uint32_t major) {
    return major == WICK_ABI_MAJOR ? &core_api : NULL;
}
