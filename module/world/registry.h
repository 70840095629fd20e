// The cache of what the host has said about its states. Any thread may read it; only a state's
// first use takes a lock.

#ifndef WICK_WORLD_REGISTRY_H
#define WICK_WORLD_REGISTRY_H

#include <stdatomic.h>

#include "base/engine.h"
#include "world/shapes.h"

// A state's description in one word: opacity, emission, shape id, WICK_BLOCK_* flags, and a top
// bit that keeps it from being 0.
typedef uint32_t traits;

// clang-format off
static inline uint32_t traits_opacity(traits t) { return t & 15; }
static inline uint32_t traits_emission(traits t) { return t >> 4 & 15; }
static inline uint32_t traits_shape(traits t) { return t >> 8 & WICK_MAX_SHAPES; }
static inline uint32_t traits_flags(traits t) { return t >> 22 & 0x1FF; }
// Only the part that matters to light.
static inline traits traits_for_light(traits t) { return t & 0x3FFFFF; }
// clang-format on

enum { DIRECT_STATES = 1 << 16 };

// What a game's own facts say of a state, before the host has its say.
typedef struct game_facts {
    wick_block_info info;
    bool is_known;
    char name[128]; // for the log; empty if the host has none
} game_facts;

// How a feature that knows the host's game helps the registry. They are called without its lock.
typedef struct game_hooks {
    wick_status (*describe)(void *game, uint32_t state, game_facts *facts, wick_error *error);
    // As registry_id_of.
    wick_status (*id_of)(void *game, uint32_t kind, const char *name, uint32_t length, uint32_t *id,
                         wick_error *error);
    // Drops the answers of the host that it remembers. No other thread is using the registry.
    void (*forget)(void *game);
} game_hooks;

typedef struct registry {
    _Atomic traits direct[DIRECT_STATES];
    struct sparse_states *_Atomic sparse; // the states above those
    shape_table shapes;
    wick_registry host;
    const game_hooks *hooks; // or NULL
    void *game;
    const host_services *services;
    mutex lock; // held around every call to the host
} registry;

wick_status registry_create(const host_services *services, const wick_registry *host,
                            bool must_describe, registry **out, wick_error *error);
void registry_destroy(registry *states);

// Forgets every description. No other thread may be using the registry.
void registry_forget(registry *states);

static inline wick_status registry_check(const wick_engine *engine, wick_error *error) {
    TRY(engine_check(engine, error));
    if (!engine->registry)
        return fail(error, WICK_INVALID, "the engine was made without a block registry");
    return WICK_OK;
}

// The traits of a small state, or 0 if the host has not been asked for them.
static inline traits registry_peek(registry *states, uint32_t state) {
    return state < DIRECT_STATES
               ? atomic_load_explicit(&states->direct[state], memory_order_acquire)
               : 0;
}

wick_status registry_find(registry *states, uint32_t state, traits *out, wick_error *error);

static inline wick_status registry_traits(registry *states, uint32_t state, traits *out,
                                          wick_error *error) {
    *out = registry_peek(states, state);
    if (__builtin_expect(*out != 0, 1))
        return WICK_OK;
    traits found = 0; // so that the caller's can stay in a register
    const wick_status status = registry_find(states, state, &found, error);
    *out = found;
    return status;
}

// What a change from one state to another alters of all that light can see.
typedef enum change_effect { EFFECT_NONE, EFFECT_EMISSION, EFFECT_ANY } change_effect;

static inline wick_status registry_effect(registry *states, uint32_t before, uint32_t after,
                                          change_effect *out, wick_error *error) {
    traits old, new;
    TRY(registry_traits(states, before, &old, error));
    TRY(registry_traits(states, after, &new, error));
    *out = traits_opacity(old ^ new) || traits_shape(old ^ new) ? EFFECT_ANY
           : traits_emission(old ^ new)                         ? EFFECT_EMISSION
                                                                : EFFECT_NONE;
    return WICK_OK;
}

// The host's callbacks of the same names, one at a time. WICK_ABSENT leaves `error` alone.
wick_status registry_name_of(registry *states, uint32_t kind, uint32_t id, char *name,
                             uint32_t capacity, uint32_t *length, wick_error *error);
wick_status registry_exact_id_of(registry *states, uint32_t kind, const char *name, uint32_t length,
                                 uint32_t *id, wick_error *error);

// The id for a name in saved data, which another version of the host's game may have spelt.
static inline wick_status registry_id_of(registry *states, uint32_t kind, const char *name,
                                         uint32_t length, uint32_t *id, wick_error *error) {
    return states->hooks ? states->hooks->id_of(states->game, kind, name, length, id, error)
                         : registry_exact_id_of(states, kind, name, length, id, error);
}

#endif
