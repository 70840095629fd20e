// Creates and destroys an engine with its features.

#include "entry/engine.h"

#include <wick/minecraft.h>

#include "base/sized.h"
#include "base/spares.h"
#include "world/registry.h"
#include "world/world.h"

// The build lists the features in WICK_FEATURES.
#define FEATURE(name) extern const feature name##_feature;
WICK_FEATURES
#undef FEATURE
#define FEATURE(name) &name##_feature,
static const feature *const built_features[] = {WICK_FEATURES NULL};

#define DECLARE_KERNELS(name)                                                                      \
    extern const struct name##_kernels name##_kernels_baseline, name##_kernels_avx2;
#define BASELINE_KERNELS(name) &name##_kernels_baseline,
#define AVX2_KERNELS(name) &name##_kernels_avx2,
KERNEL_FAMILIES(DECLARE_KERNELS)
static const kernel_table kernels_by_cpu[] = {
    [CPU_BASELINE] = {KERNEL_FAMILIES(BASELINE_KERNELS)},
#ifdef __x86_64__
    [CPU_AVX2] = {KERNEL_FAMILIES(AVX2_KERNELS)},
#endif
};

const feature *feature_named(const char *name, size_t length) {
    for (const feature *const *next = built_features; *next; next++)
        if (strlen((*next)->name) == length && memcmp((*next)->name, name, length) == 0)
            return *next;
    return NULL;
}

const feature *feature_with_id(int id) {
    const feature *const *next = built_features;
    while (*next && (int)(*next)->id != id)
        next++;
    return *next;
}

void engine_end_preparation(wick_engine *engine) {
    spares_end(&engine->services);
    mem_free(&engine->services, engine->state_room, engine->state_room_bytes);
    engine->state_room = NULL;
    engine->state_room_bytes = 0;
}

wick_status engine_destroy(wick_engine *engine, wick_error *error) {
    if (!engine)
        return WICK_OK;
    TRY(engine_check(engine, error));
    // The parent's threads may have held locks and half-done tasks, so nothing is safe to touch.
    if (tasks_left_in_parent(&engine->tasks))
        return WICK_OK;
    engine->closing = true;
    engine_end_preparation(engine);
    worlds_destroy_all(engine);
    for (int id = FEATURE_COUNT - 1; id >= 0; id--)
        if (engine->features[id] && engine->features[id]->destroy)
            engine->features[id]->destroy(engine);
    tasks_free(&engine->tasks);
    handles_free(&engine->handles);
    registry_destroy(engine->registry);
    arena_pool_free(&engine->arenas);
    // This frees the tracker too, so it is first set to refuse calls from the allocator.
    callback_begin(&engine->tracker, CALLBACK_ALLOCATOR);
    callback_tracker tracker = {.key = engine->tracker.key};
    mem_free(&(host_services){engine->services.host, &tracker, NULL}, engine, sizeof *engine);
    callback_tracker_free(&tracker);
    return WICK_OK;
}

static uint32_t worker_count(uint32_t asked) {
    if (asked != 0)
        return asked == WICK_NO_WORKERS ? 0 : asked;
    const uint32_t spare = cpu_count() - 1;
    return spare < 1 ? 1 : spare > 8 ? 8 : spare;
}

static wick_status create_features(wick_engine *engine, const wick_registry *blocks,
                                   wick_error *error) {
    if (blocks)
        TRY(registry_create(&engine->services, blocks, !engine->minecraft_data_version,
                            &engine->registry, error));
    for (int id = 0; id < FEATURE_COUNT; id++) {
        engine->features[id] = feature_with_id(id);
        if (engine->features[id] && engine->features[id]->create)
            TRY(engine->features[id]->create(engine, error));
    }
    return WICK_OK;
}

wick_status engine_read_options(const wick_engine_options *theirs, wick_engine_options *options,
                                host_services *services, wick_error *error) {
    *options = (wick_engine_options){0};
    if (theirs)
        TRY(sized_read(options, sizeof *options, theirs, "wick_engine_options", error));
    return services_init(services, options->services, error);
}

wick_status engine_create(const wick_engine_options *theirs, wick_engine **out, wick_error *error) {
    if (!out)
        return fail(error, WICK_INVALID, "create_engine needs somewhere to put the engine");
    wick_engine_options options;
    host_services services;
    TRY(engine_read_options(theirs, &options, &services, error));
    if (worker_count(options.workers) > WICK_MAX_WORKERS)
        return fail(error, WICK_LIMIT, "%u workers are more than the limit of %u", options.workers,
                    WICK_MAX_WORKERS);
    if (options.minecraft_data_version &&
        !feature_named(WICK_MINECRAFT_API, strlen(WICK_MINECRAFT_API)))
        return fail(
            error, WICK_UNSUPPORTED,
            "minecraft_data_version is set, but this module was built without " WICK_MINECRAFT_API);
    callback_tracker tracker;
    TRY(callback_tracker_init(&tracker, error));
    services.tracker = &tracker;
    wick_engine *engine = mem_alloc_zeroed(&services, sizeof *engine);
    if (!engine) {
        callback_tracker_free(&tracker);
        return fail_memory(error);
    }
    engine->tracker.key = tracker.key;
    engine->services = (host_services){services.host, &engine->tracker, NULL};
    engine->minecraft_data_version = options.minecraft_data_version;
    engine->cpu = cpu_detect();
    engine->kernels = kernels_by_cpu[engine->cpu];
    engine->cache_budget = options.kept_bytes == WICK_NO_CACHE ? 0
                           : options.kept_bytes                ? options.kept_bytes
                                                               : 256 << 20;
    arena_pool_init(&engine->arenas, &engine->services);
    tasks_init(&engine->tasks, &engine->services, worker_count(options.workers));
    handles_init(&engine->handles, &engine->services);
    wick_status status = create_features(engine, options.registry, error);
    if (status == WICK_OK)
        *out = engine;
    else
        engine_destroy(engine, NULL);
    return status;
}
