// The light feature: its table of calls, wick.light/1, and its state in the engine.

#include "light/batch.h"
#include "light/live/dynamic_lights.h"
#include "light/live/packet.h"
#include "light/live/queries.h"
#include "light/live/readers.h"
#include "light/live/scheduler.h"
#include "light/live/state.h"

static const wick_light_api table = {
    .size = sizeof table,
    .light_section = batch_light_section,
    .light_chunk = batch_light_chunk,
    .light_chunks = batch_light_chunks,
    .get_level = query_level,
    .get_levels = query_levels,
    .get_light = query_section,
    .get_sky_height = query_sky_height,
    .get_packet = query_packet,
    .get_chunk_flags = query_flags,
    .wait_for_chunk = query_wait,
    .add_light = dynamic_light_add,
    .move_light = dynamic_light_move,
    .set_light_level = dynamic_light_set_level,
    .remove_light = dynamic_light_remove,
    .light_stats = query_stats,
    .read_level = read_level,
    .read_light = read_light,
    .read_packet = read_packet,
    .read_changes = read_changes,
};

static wick_status create(wick_engine *engine, wick_error *error) {
    if (!engine->registry)
        return WICK_OK;
    live_engine *engine_light = mem_alloc_zeroed(&engine->services, sizeof *engine_light);
    if (!engine_light)
        return fail_memory(error);
    engine_light->planes = engine->kernels.light->planes;
    engine_light->uniform[0] = &all_dark;
    engine_light->uniform[15] = &all_bright;
    for (uint32_t level = 1; level < 15; level++) {
        engine_light->planes->fill(&engine_light->other_levels[level - 1], level);
        engine_light->uniform[level] = &engine_light->other_levels[level - 1];
    }
    mutex_init(&engine_light->lock);
    list_init(&engine_light->worlds);
    engine_light->memory.services = &engine->services;
    shared_masks_init(&engine_light->masks, &engine_light->memory, &engine_light->cache_bytes);
    engine->state[FEATURE_LIGHT] = engine_light;
    return WICK_OK;
}

static void destroy(wick_engine *engine) {
    live_engine *engine_light = live_engine_of(engine);
    if (!engine_light)
        return;
    shared_masks_destroy(&engine_light->masks);
    free_lists_trim(&engine_light->memory);
    mutex_destroy(&engine_light->lock);
    mem_free(&engine->services, engine_light, sizeof *engine_light);
}

const feature light_feature = {
    .id = FEATURE_LIGHT,
    .name = WICK_LIGHT_API,
    .table = &table,
    .create = create,
    .destroy = destroy,
    .state_version = LIVE_STATE_VERSION,
    .save = live_save,
    .restore = live_restore,
    .layout = section_light_layout,
    .hooks = &light_world_hooks,
};
