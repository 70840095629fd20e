// The built module, opened as any host would, with a ledger for its allocator.

#ifndef TESTS_SUPPORT_RIG_H
#define TESTS_SUPPORT_RIG_H

#include <wick/light.h>
#include <wick/loader.h>

#include "support/ledger.h"

typedef struct rig_options {
    bool baseline_cpu;
    uint32_t workers;              // 0 is none
    uint64_t kept_bytes;           // as in wick_engine_options
    const wick_registry *registry; // default: the toy blocks
    wick_status (*submit)(void *executor, void (*run)(void *task), void *task);
    void *executor;
    uint64_t (*now)(void *context);
} rig_options;

typedef struct rig {
    wick_loader wick;
    wick_light_api light;
    ledger book;
} rig;

// The value of an environment variable that the build sets, such as WICK_MODULE.
const char *rig_path(const char *variable);

void rig_open(rig *r, rig_options options);
// Fails the test if any memory is left.
void rig_close(rig *r);

#endif
