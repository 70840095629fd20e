#include "world/live.h"

#include "world/supplier.h"

#define EVENTS_AT_ONCE 128U

// A module older than this host leaves the calls that it lacks NULL.
static bool has_live_calls(const live_world *live, mc_error *why) {
    return (live->api.world_stats && live->wick.light.light_stats) ||
           mc_fail(why, "%s: the module cannot light a live world", live->wick.module_path);
}

bool live_open(live_world *live, const common_options *common, const wick_registry *registry,
               const wick_world_options *options, host_world *world, mc_error *why) {
    *live = (live_world){.world = world};
    if (!session_open(&live->wick, common, registry, why))
        return false;
    const wick_supplier supplier = host_world_supplier(world);
    wick_world_options supplied = *options;
    supplied.supplier = &supplier;
    if (session_bind(&live->wick, WICK_WORLD_API, &live->api, sizeof live->api, why) &&
        has_live_calls(live, why) &&
        LIVE_CALL(live, why, live->api.create_world, &supplied, &live->handle))
        return true;
    session_close(&live->wick);
    return false;
}

void live_close(live_world *live) {
    if (live->handle)
        session_close(&live->wick);
    live->handle = 0;
}

bool live_bind_edits(live_world *live, mc_error *why) {
    return live->edits.size ||
           session_bind(&live->wick, WICK_EDIT_API, &live->edits, sizeof live->edits, why);
}

bool live_swap(live_world *live, const char *path, mc_error *why) {
    return wick_swap(&live->wick.loader, path, &live->error) == WICK_OK ||
           mc_fail(why, "cannot swap: %s", live->error.message);
}

bool live_load(live_world *live, int32_t x, int32_t z, mc_error *why) {
    host_chunk *chunk = host_world_ensure(live->world, x, z, why);
    if (!chunk || chunk->loaded)
        return chunk;
    chunk->loaded = true;
    if (!LIVE_CALL(live, why, live->api.load_chunk, live->handle, x, z,
                   chunk->trusted ? WICK_LOAD_TRUSTED : 0, chunk->priority)) {
        chunk->loaded = false;
        return false;
    }
    chunk->ever_loaded = true;
    chunk->trusted = chunk->excluded = false;
    return true;
}

bool live_unload(live_world *live, int32_t x, int32_t z, mc_error *why) {
    host_chunk *chunk = host_world_find(live->world, x, z);
    if (!chunk || !chunk->loaded)
        return true;
    uint32_t trusted;
    if (!LIVE_CALL(live, why, live->api.unload_chunk, live->handle, x, z, &trusted))
        return false;
    host_chunk_unload(chunk, trusted);
    return true;
}

bool live_set(live_world *live, int32_t x, int32_t y, int32_t z, uint32_t state, mc_error *why) {
    wick_block_change change = {x, y, z, WICK_CHANGE_STATES, .new_state = state};
    return host_world_set(live->world, x, y, z, state, &change.old_state, why) &&
           LIVE_CALL(live, why, live->api.blocks_changed, live->handle, &change, 1, sizeof change);
}

bool live_poll(live_world *live, mc_error *why) {
    wick_event events[EVENTS_AT_ONCE];
    for (uint32_t count = 1; count > 0;) {
        if (!LIVE_CALL(live, why, live->api.poll_events, live->handle, events, EVENTS_AT_ONCE,
                       sizeof *events, &count))
            return false;
        for (uint32_t i = 0; i < count; i++)
            if (!host_world_apply(live->world, &events[i], why) ||
                (live->listen && !live->listen(live->listener, &events[i], why)))
                return false;
    }
    return true;
}

bool live_tick(live_world *live, const wick_tick *limits, wick_tick_report *report, mc_error *why) {
    report->size = sizeof *report;
    return LIVE_CALL(live, why, live->api.tick, live->handle, limits, report) &&
           live_poll(live, why);
}
