#include "commands/demo/landscape.h"

#include "generator/generator.h"
#include "support/clock.h"
#include "world/live.h"

enum {
    SIDE = GENERATOR_SIDE,
    CUBES_ACROSS = (LANDSCAPE_SIDE + SIDE - 1) / SIDE,
    CUBES = CUBES_ACROSS * CUBES_ACROSS * (LANDSCAPE_HEIGHT / SIDE),
};

static bool find_states(landscape *world, mc_blocks *blocks, mc_error *why) {
    for (int i = 0; i < MATERIAL_COUNT; i++)
        if (!mc_blocks_parse(blocks, material_looks[i].state, &world->states[i], why))
            return false;
    return true;
}

// Cave air is drawn as air.
static material material_of(const landscape *world, uint32_t state) {
    for (int i = 0; i < MATERIAL_COUNT; i++)
        if (world->states[i] == state)
            return (material)i;
    return AIR;
}

static bool take_cube(void *context, const wick_event *event, mc_error *why) {
    if (event->kind == WICK_EVENT_CUBE_FAILED)
        return mc_fail(why, "%s", (const char *)event->data);
    const uint32_t *states = event->kind == WICK_EVENT_CUBE_READY ? event->data : NULL;
    for (int i = 0; states && i < SIDE * SIDE * SIDE; i++)
        landscape_set(context, event->x * SIDE + i % SIDE, event->y * SIDE + i / (SIDE * SIDE),
                      event->z * SIDE + i / SIDE % SIDE, material_of(context, states[i]));
    return true;
}

static bool run_pipeline(live_world *live, wick_gen_api *gen, const generator *source,
                         mc_error *why) {
    wick_cube_request cubes[CUBES];
    for (int i = 0; i < CUBES; i++)
        cubes[i] = (wick_cube_request){i % CUBES_ACROSS, i / (CUBES_ACROSS * CUBES_ACROSS),
                                       i / CUBES_ACROSS % CUBES_ACROSS, .stage = WICK_LAST_STAGE};
    wick_pipeline_options options = generator_options(source);
    options.flags = WICK_PIPELINE_NO_WRITE;
    const wick_tick until_settled = {.size = sizeof until_settled, .flags = WICK_TICK_WAIT};
    wick_handle pipeline;
    wick_tick_report report;
    return LIVE_CALL(live, why, gen->create_pipeline, live->handle, &options, &pipeline) &&
           LIVE_CALL(live, why, gen->request, pipeline, cubes, CUBES, sizeof *cubes) &&
           live_tick(live, &until_settled, &report, why);
}

bool landscape_generate(landscape *world, uint64_t seed, mc_blocks *blocks,
                        const common_options *common, double *seconds, mc_error *why) {
    const wick_world_options extent = {
        .size = sizeof extent, .flags = WICK_WORLD_UNLIT, .height = LANDSCAPE_HEIGHT};
    host_world no_chunks = host_world_empty(0, LANDSCAPE_HEIGHT);
    generator source;
    live_world live;
    wick_gen_api gen;
    if (!find_states(world, blocks, why) || !generator_init(&source, seed, blocks, why) ||
        !live_open(&live, common, mc_blocks_registry(blocks), &extent, &no_chunks, why))
        return false;
    live.listen = take_cube;
    live.listener = world;
    const double start = clock_seconds();
    const bool made = session_bind(&live.wick, WICK_GEN_API, &gen, sizeof gen, why) &&
                      run_pipeline(&live, &gen, &source, why);
    *seconds = clock_seconds() - start;
    live_close(&live);
    host_world_free(&no_chunks);
    return made;
}
