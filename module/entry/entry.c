// The entry point and the core table.

#include "base/sized.h"
#include "entry/engine.h"
#include "entry/swap.h"
#include "world/registry.h"
#include "world/world.h"

static const void *find_table(const char *name) {
    if (name && strcmp(name, HANDOVER_API) == 0)
        return &handover_table;
    const feature *found = name ? feature_named(name, strlen(name)) : NULL;
    return found ? found->table : NULL;
}

static wick_status engine_info(wick_engine *engine, wick_engine_info *theirs, wick_error *error) {
    TRY(engine_check(engine, error));
    wick_engine_info info = {.workers = engine->tasks.workers,
                             .kept_bytes = engine->cache_budget,
                             .version = WICK_VERSION};
    memcpy(info.cpu, cpu_name(engine->cpu), strlen(cpu_name(engine->cpu)) + 1);
    return sized_write(theirs, &info, sizeof info, "wick_engine_info", error);
}

static wick_status registry_changed(wick_engine *engine, wick_error *error) {
    TRY(registry_check(engine, error));
    worlds_finish_reads(engine);
    registry_forget(engine->registry);
    worlds_registry_changed(engine);
    return WICK_OK;
}

static const wick_core_api core_api = {
    .size = sizeof core_api,
    .minor = WICK_ABI_MINOR,
    .find_table = find_table,
    .create_engine = engine_create,
    .destroy_engine = engine_destroy,
    .engine_info = engine_info,
    .registry_changed = registry_changed,
    .export_engine = engine_export,
    .import_engine = engine_import,
    .prepare_engine = engine_prepare,
    .take_over = engine_take_over,
};

EXPORTED const wick_core_api *wick_entry(uint32_t major);

const wick_core_api *wick_entry(uint32_t major) {
    return major == WICK_ABI_MAJOR ? &core_api : NULL;
}
