#include "scenario/scenario.h"

#include "scenario/named_edits.h"

// The block table numbers its states from 0, which leaves the highest bits free.
#define EMISSION_SHIFT 28

uint32_t scenario_emissive_state(uint32_t state, uint32_t level) {
    const uint32_t emission = state >> EMISSION_SHIFT;
    return level > emission ? state + ((level - emission) << EMISSION_SHIFT) : state;
}

// The context of the table's registry is the table.
static wick_status describe(void *blocks, uint32_t state, wick_block_info *info) {
    const wick_registry *plain = mc_blocks_registry(blocks);
    const uint32_t emission = state >> EMISSION_SHIFT;
    const wick_status status =
        plain->describe(plain->context, state - (emission << EMISSION_SHIFT), info);
    if (emission > info->emission)
        info->emission = emission;
    return status;
}

bool scenario_start_engine(scenario *s, mc_error *why) {
    wick_registry registry = *mc_blocks_registry(s->blocks);
    registry.describe = describe;
    s->lights.size = 0;
    s->mark = (statistics){0};
    s->world.heightmaps = WICK_BLOCK_HEIGHTMAP(WICK_HEIGHTMAP_WORLD_SURFACE);
    // A module that does not know the game still plays all but the lines that need it.
    common_options with_game = s->common;
    with_game.minecraft_data_version = WICK_NEWEST_DATA_VERSION;
    const bool opened = live_open(&s->live, &with_game, &registry, &s->options, &s->world, why) ||
                        live_open(&s->live, &s->common, &registry, &s->options, &s->world, why);
    s->live.listen = edits_listen;
    s->live.listener = s;
    memcpy(s->module_path, s->live.wick.module_path, sizeof s->module_path);
    s->common.module = s->module_path;
    return opened;
}

void scenario_free(scenario *s) {
    live_close(&s->live);
    host_world_free(&s->world);
    mc_buffer_free(&s->lights);
    edits_free(s);
}
