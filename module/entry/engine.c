#include "entry/engine.h"

#include "base/sized.h"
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

wick_status engine_destroy(wick_engine *engine, wick_error *error) {
    if (!engine)
        return WICK_OK;
    TRY(engine_check(engine, error));
    worlds_destroy_all(engine);
    for (int id = FEATURE_COUNT - 1; id >= 0; id--)
        if (engine->features[id] && engine->features[id]->destroy)
            engine->features[id]->destroy(engine);
    tasks_free(&engine->tasks);
    handles_free(&engine->handles);
    registry_destroy(engine->registry);
    arena_pool_free(&engine->arenas);
    // The engine's own marks refuse calls to the last, but go with it.
    callback_begin(&engine->marks, CALLBACK_ALLOCATOR);
    callback_marks marks = {.key = engine->marks.key};
    memory_give(&(services){engine->lent.host, &marks}, engine, sizeof *engine);
    callback_marks_free(&marks);
    return WICK_OK;
}

static uint32_t worker_count(uint32_t asked) {
    if (asked != 0)
        return asked == WICK_NO_WORKERS ? 0 : asked;
    const uint32_t spare = cpu_count() - 1;
    return spare < 1 ? 1 : spare > 8 ? 8 : spare;
}

static wick_status create_features(wick_engine *engine, const wick_registry *lent,
                                   wick_error *error) {
    if (lent)
        TRY(registry_create(&engine->lent, lent, &engine->registry, error));
    for (int id = 0; id < FEATURE_COUNT; id++) {
        for (const feature *const *next = built_features; *next; next++)
            if ((int)(*next)->id == id)
                engine->features[id] = *next;
        if (engine->features[id] && engine->features[id]->create)
            TRY(engine->features[id]->create(engine, error));
    }
    return WICK_OK;
}

wick_status engine_create(const wick_engine_options *theirs, wick_engine **out, wick_error *error) {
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
    callback_marks marks;
    TRY(callback_marks_init(&marks, error));
    lent.marks = &marks;
    wick_engine *engine = memory_take_zeroed(&lent, sizeof *engine);
    if (!engine) {
        callback_marks_free(&marks);
        return fail_memory(error);
    }
    engine->marks.key = marks.key;
    engine->lent = (services){lent.host, &engine->marks};
    engine->cpu = cpu_detect();
    engine->kernels = kernels_by_cpu[engine->cpu];
    engine->kept_budget = options.kept_bytes == WICK_NO_CACHE ? 0
                          : options.kept_bytes                ? options.kept_bytes
                                                              : 256 << 20;
    arena_pool_init(&engine->arenas, &engine->lent);
    tasks_init(&engine->tasks, &engine->lent, worker_count(options.workers));
    handles_init(&engine->handles, &engine->lent);
    wick_status status = create_features(engine, options.registry, error);
    if (status == WICK_OK)
        *out = engine;
    else
        engine_destroy(engine, NULL);
    return status;
}
