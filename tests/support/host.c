#include "support/host.h"

#include "support/allocator.h"

static void count_warning(void *context, uint32_t level, const char *message) {
    (void)message;
    must_fail(AT_LOG);
    ((test_host *)context)->warnings += level <= WICK_LOG_WARNING;
}

#define BIND(name, table)                                                                          \
    assert_ok(wick_bind(&host->loader, name, &host->table, sizeof host->table, &error))

static void bind_tables(test_host *host, host_options options) {
    BIND(WICK_LIGHT_API, light);
    BIND(WICK_WORLD_API, worlds);
    if (options.light_only)
        return;
    BIND(WICK_EDIT_API, edits);
    BIND(WICK_STORE_API, stores);
    BIND(WICK_GEN_API, gen);
    BIND(WICK_LAYERS_API, layers);
    BIND(WICK_PLANE_API, planes);
    if (options.minecraft_data_version)
        BIND(WICK_MINECRAFT_API, minecraft);
}

wick_status host_try_open(test_host *host, host_options options, wick_error *error) {
    for (callback at = 0; at < CALLBACKS; at++)
        faults.calls[at] = 0;
    host->quirks = options.quirks;
    const wick_registry registry = naming_registry(&host->quirks);
    wick_services services = counting_services(&host->live_bytes);
    services.log = count_warning;
    services.now = options.now;
    services.submit = options.submit;
    services.executor = options.executor;
    const wick_engine_options engine = {.size = sizeof engine,
                                        .workers =
                                            options.workers ? options.workers : WICK_NO_WORKERS,
                                        .kept_bytes = options.kept_bytes,
                                        .registry = options.registry ? options.registry : &registry,
                                        .services = &services,
                                        .minecraft_data_version = options.minecraft_data_version};
    setenv("WICK_CPU", options.baseline_cpu ? "baseline" : "", 1);
    const wick_status status =
        wick_open(&host->loader, required_env("WICK_MODULE"), &engine, error);
    if (status == WICK_OK)
        bind_tables(host, options);
    return status;
}

test_host *host_open(host_options options) {
    test_host *host = must_allocate(1, sizeof *host);
    assert_ok(host_try_open(host, options, &error));
    return host;
}

void host_close(test_host *host) {
    assert_int_equal(wick_close(&host->loader), WICK_OK);
    stop_faults();
    require(host->live_bytes == 0, "the module leaks %lld bytes", (long long)host->live_bytes);
    free(host);
}

wick_status host_try_swap_by(test_host *host, swap_way way, wick_error *error) {
    wick_loader *loader = &host->loader;
    const char *path = required_env("WICK_MODULE");
    if (way == SWAP_AT_ONCE)
        return wick_swap(loader, path, error);
    wick_standby standby;
    wick_status status = way == SWAP_IN_STEPS
                             ? wick_swap_prepare(loader, path, &standby, error)
                             : wick_loader_load(loader, wick_loader_file(path), &standby, error);
    if (way == SWAP_BY_EXPORT) {
        standby.core.take_over = NULL;
        standby.prepared_for = loader;
    }
    if (status == WICK_OK)
        status = wick_swap_commit(loader, &standby, error);
    assert_int_equal(wick_swap_retire(&standby), WICK_OK);
    return status;
}

wick_status host_try_swap(test_host *host, wick_error *error) {
    // Retiring waits for the executor, where a test may be holding tasks back.
    const swap_way way =
        wick_loader_has_tasks(host->loader.executor) ? SWAP_AT_ONCE : host->swaps % SWAP_WAYS;
    const wick_status status = host_try_swap_by(host, way, error);
    host->swaps += status == WICK_OK;
    return status;
}

void host_swap(test_host *host) {
    assert_ok(host_try_swap(host, &error));
}

byte_buffer host_export(test_host *host) {
    byte_buffer state = {0};
    assert_ok(CALL(host, loader.core.export_engine, append_bytes, &state));
    require(state.bytes && state.length > sizeof(uint64_t), "nothing was exported");
    return state;
}

wick_status host_import(test_host *host, byte_buffer state, wick_engine **engine,
                        wick_error *error) {
    *engine = NULL;
    return host->loader.core.import_engine(&host->loader.options, state.bytes, state.length, engine,
                                           error);
}

wick_handle store_of(test_host *host, wick_store_options options) {
    options.size = sizeof options;
    wick_handle store;
    assert_ok(CALL(host, stores.create_store, &options, &store));
    return store;
}

wick_store_info store_info_of(test_host *host, wick_handle store) {
    wick_store_info info = {.size = sizeof info};
    assert_ok(CALL(host, stores.store_info, store, &info));
    return info;
}

wick_handle world_of(test_host *host, wick_handle store) {
    wick_handle world;
    assert_ok(CALL(host, worlds.create_world, SIZED(wick_world_options, .store = store), &world));
    return world;
}
