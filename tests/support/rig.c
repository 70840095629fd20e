#include "support/rig.h"

#include "support/check.h"
#include "support/toy_blocks.h"

const char *rig_path(const char *variable) {
    const char *path = getenv(variable);
    require(path, "%s is not set: run this through meson test", variable);
    return path;
}

void rig_open(rig *r, rig_options options) {
    memset(r, 0, sizeof *r);
    wick_services services = ledger_services(&r->book);
    services.submit = options.submit;
    services.executor = options.executor;
    services.now = options.now;
    const wick_engine_options engine = {
        .size = sizeof engine,
        .workers = options.workers ? options.workers : WICK_NO_WORKERS,
        .kept_bytes = options.kept_bytes,
        .registry = options.registry ? options.registry : &toy_registry,
        .services = &services};
    setenv("WICK_CPU", options.baseline_cpu ? "baseline" : "", 1);
    assert_ok(wick_open(&r->wick, rig_path("WICK_MODULE"), &engine, &error));
    assert_ok(wick_bind(&r->wick, WICK_LIGHT_API, &r->light, sizeof r->light, &error));
}

void rig_close(rig *r) {
    wick_close(&r->wick);
    assert_int_equal(r->book.bytes, 0);
}
