// Joins the host's world to an engine: what a server does to keep the two in step.

#ifndef HOST_WORLD_LIVE_H
#define HOST_WORLD_LIVE_H

#include <wick/edit.h>
#include <wick/world.h>

#include "session/session.h"
#include "world/world.h"

// It must not move while it is open.
typedef struct live_world {
    session wick;
    wick_world_api api;
    wick_edit_api edits; // after live_bind_edits
    wick_handle handle;  // 0 unless it is open
    host_world *world;
    wick_error error; // of the last call that failed

    // Optional, and set after opening. Sees each event once the world has applied it.
    bool (*listen)(void *context, const wick_event *event, mc_error *why);
    void *listener;
} live_world;

// Makes a call of the module that takes an engine first and an error last. Gives false and the
// module's message if it fails.
#define LIVE_CALL(live, why, function, ...)                                                        \
    ((function)((live)->wick.loader.engine, __VA_ARGS__, &(live)->error) == WICK_OK ||             \
     mc_fail(why, "%s", (live)->error.message))

// Starts an engine with one world of the given options, whose supplier is `world`. That must have
// the same extent and no chunk loaded. After a failure there is nothing to close.
bool live_open(live_world *live, const common_options *common, const wick_registry *registry,
               const wick_world_options *options, host_world *world, mc_error *why);

// Drops the engine and leaves the host's world as it is. Harmless if it is not open.
void live_close(live_world *live);

// Binds `edits` unless it is bound. A world that is never edited needs no module that can.
bool live_bind_edits(live_world *live, mc_error *why);

// Calls `edits`, as LIVE_CALL does.
#define EDIT_CALL(live, why, name, ...) LIVE_CALL(live, why, (live)->edits.name, __VA_ARGS__)

static inline wick_box box_for_module(const block_box *box) {
    return (wick_box){box->min.x, box->min.y, box->min.z, box->max.x, box->max.y, box->max.z};
}

// Replaces the engine by one of the module at `path`.
bool live_swap(live_world *live, const char *path, mc_error *why);

// Loads a chunk at its priority, as trusted if its light was kept. Poll first, to hear whether that
// light has gone stale. Loading or unloading a chunk twice does nothing.
bool live_load(live_world *live, int32_t x, int32_t z, mc_error *why);
bool live_unload(live_world *live, int32_t x, int32_t z, mc_error *why);

// Changes a block and reports it, with both states.
bool live_set(live_world *live, int32_t x, int32_t y, int32_t z, uint32_t state, mc_error *why);

// Applies every waiting event.
bool live_poll(live_world *live, mc_error *why);

// Ticks and then polls. `limits` may be NULL.
bool live_tick(live_world *live, const wick_tick *limits, wick_tick_report *report, mc_error *why);

#endif
