// The engine's state for FEATURE_MINECRAFT, which it has if the host has said its version. All of
// it follows from the engine's options and the registry, so it takes no part in a swap.
//
// This feature joins the library in minecraft/ to the engine. It reaches the other features as a
// host does, through their tables, and through the hooks of world/ for what those cannot do.

#ifndef WICK_MINECRAFT_GAME_H
#define WICK_MINECRAFT_GAME_H

#include <wick/minecraft.h>

#include "minecraft/base/buffer.h"
#include "minecraft/blocks/catalogue.h"
#include "minecraft/chunk/chunk.h"
#include "minecraft/name_cache.h"
#include "world/dimension.h"
#include "world/registry.h"

typedef struct game {
    wick_engine *engine;
    int32_t data_version;
    mc_allocator allocator; // the host's
    mc_arena arena;
    mc_catalogue catalogue;
    name_cache names;
} game;

// Checks a call that needs the host's version.
static inline wick_status game_find_allowing(wick_engine *engine, callback_kind allowed, game **out,
                                             wick_error *error) {
    TRY(engine_check_allowing(engine, allowed, error));
    *out = engine->state[FEATURE_MINECRAFT];
    return *out ? WICK_OK
                : fail(error, WICK_INVALID, "the engine was made without a minecraft_data_version");
}

static inline wick_status game_find(wick_engine *engine, game **out, wick_error *error) {
    return game_find_allowing(engine, NO_CALLBACK, out, error);
}

// Gives the host what a buffer holds, unless memory for that ran out.
static inline wick_status game_write(const game *self, wick_write_fn write, void *context,
                                     const mc_buffer *bytes, wick_error *error) {
    if (bytes->failed)
        return fail_memory(error);
    wick_status status;
    CALL_HOST(self->engine->services.tracker, CALLBACK_WRITE,
              status = write(context, bytes->bytes, bytes->size));
    return status == WICK_OK
               ? WICK_OK
               : fail(error, WICK_HOST_FAILED, "the write callback failed (status %d)", status);
}

// Passes on a failure of the library, as `status` unless memory ran out.
static inline wick_status game_failure(const mc_error *why, wick_status status, wick_error *error) {
    return why->out_of_memory ? fail_memory(error) : fail(error, status, "%s", why->message);
}

// The other way, for a callback of the library. It keeps `result` in `*status`.
static inline bool game_passes(wick_status *status, wick_status result, const wick_error *error,
                               mc_error *why) {
    *status = result;
    if (result != WICK_OK)
        mc_fail(why, "%s", error->message);
    return result == WICK_OK;
}

static inline mc_height game_height(const dimension *extent) {
    return (mc_height){extent->min_section, (uint32_t)extent->section_count};
}

#endif
