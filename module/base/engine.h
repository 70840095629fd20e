// The engine: what all features share, and how a feature plugs into it.

#ifndef WICK_BASE_ENGINE_H
#define WICK_BASE_ENGINE_H

#include "base/arena.h"
#include "base/cpu.h"
#include "base/error.h"
#include "base/handles.h"
#include "base/services.h"
#include "base/tasks.h"

// Features are made and restored in this order, and destroyed and ticked in the reverse.
typedef enum feature_id {
    FEATURE_MINECRAFT,
    FEATURE_WORLD,
    FEATURE_LIGHT,
    FEATURE_STORE,
    FEATURE_EDIT,
    FEATURE_GEN,
    FEATURE_LAYERS,
    FEATURE_PLANE,
    FEATURE_COUNT
} feature_id;

// A feature `foo` defines `const feature foo_feature`, and has `module_features += 'foo'` in its
// meson.build. All the functions are optional.
typedef struct feature {
    feature_id id;
    const char *name; // of its table, and of its part of a swap's state
    const void *table;

    // Makes and frees its entry of `engine->state`. `destroy` also follows a failed `create` or
    // `restore`, and runs after every world is gone.
    wick_status (*create)(wick_engine *engine, wick_error *error);
    void (*destroy)(wick_engine *engine);

    // `save` changes nothing that the host can see, and writes nothing if the feature is unused, so
    // that a module without it can take over. `restore` reads any version up to `state_version`;
    // it must refuse impossible values, and leave whatever it has made where it will be destroyed.
    uint32_t state_version;
    wick_status (*save)(wick_engine *engine, writer *out, wick_error *error);
    wick_status (*restore)(wick_engine *engine, reader *in, uint32_t version, wick_error *error);
    // For a feature that can pass memory; see handover.h. `adopt` follows the moves, for objects
    // that point to their engine, and cannot fail.
    uint64_t (*layout)(void);
    void (*adopt)(wick_engine *engine);

    const struct world_hooks *hooks; // what it does in each world, or NULL
} feature;

struct wick_engine {
    callback_tracker tracker;
    host_services services;
    cpu_level cpu;
    kernel_table kernels;
    uint64_t cache_budget;
    arena_pool arenas;
    task_pool tasks;
    handle_table handles;
    struct registry *registry; // NULL if the host lends none
    bool closing;              // it is being destroyed, so nothing need be left in order
    void *state_room;          // in a prepared engine: for the state that it will take over
    size_t state_room_bytes;
    uint32_t minecraft_data_version;

    const feature *features[FEATURE_COUNT]; // NULL for one that this module lacks
    void *state[FEATURE_COUNT];
};

// Lets a call through if it comes from no callback, or from the one that is `allowed`.
static inline wick_status engine_check_allowing(const wick_engine *engine, callback_kind allowed,
                                                wick_error *error) {
    if (!engine)
        return fail(error, WICK_INVALID, "the engine is NULL");
    const callback_kind inside =
        callback_kind_of(callback_current(engine->services.tracker).inside);
    if (inside == NO_CALLBACK || inside == allowed)
        return WICK_OK;
    callback_reentry_error(inside, error);
    return WICK_BUSY;
}

// Every call of a table but a notice passes this before it touches the engine.
static inline wick_status engine_check(const wick_engine *engine, wick_error *error) {
    return engine_check_allowing(engine, NO_CALLBACK, error);
}

// Gives bytes to the host's `write`. `what` names them in the message of a failure.
static inline wick_status write_to_callback(const host_services *services, wick_write_fn write,
                                            void *context, const void *bytes, uint64_t length,
                                            const char *what, wick_error *error) {
    wick_status status;
    CALL_HOST(services->tracker, CALLBACK_WRITE, status = write(context, bytes, length));
    if (status != WICK_OK)
        return fail(error, WICK_HOST_FAILED, "writing %s failed (status %d)", what, status);
    return WICK_OK;
}

#endif
