// The engine: what all features share, and a pointer to each one's own state.

#ifndef WICK_BASE_ENGINE_H
#define WICK_BASE_ENGINE_H

#include "base/arena.h"
#include "base/cpu.h"
#include "base/error.h"
#include "base/services.h"
#include "base/tasks.h"

struct wick_engine {
    services lent;
    cpu_level cpu;
    uint64_t kept_budget;
    arena_pool arenas;
    task_pool tasks;

    struct registry *registry; // NULL if the host lends none
};

static inline wick_status engine_check(const wick_engine *engine, wick_error *error) {
    return engine ? WICK_OK : fail(error, WICK_INVALID, "the engine is NULL");
}

#endif
