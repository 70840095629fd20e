#include "commands/generate/pipeline.h"

#include <stdlib.h>

#include <xxhash.h>

#include "cli/progress.h"

enum { EVENTS_AT_ONCE = 128, TICK_NANOSECONDS = 50000000, UNITS_BEFORE_SWAP = 16 };
enum { FIRST_SECTION = GENERATOR_MIN_Y / 16, END_SECTION = FIRST_SECTION + GENERATOR_HEIGHT / 16 };

static bool create_world(pipeline_job *work, mc_error *why) {
    const wick_store_options extent = {.size = sizeof extent,
                                       .flags = WICK_WORLD_BOUNDED,
                                       .min_y = GENERATOR_MIN_Y,
                                       .height = GENERATOR_HEIGHT,
                                       .min_chunk_x = -work->radius,
                                       .min_chunk_z = -work->radius,
                                       .max_chunk_x = work->radius,
                                       .max_chunk_z = work->radius,
                                       .air = work->generator.blocks.air};
    session *wick = &work->wick;
    if (!session_bind(wick, WICK_WORLD_API, &work->worlds, sizeof work->worlds, why) ||
        !session_bind(wick, WICK_GEN_API, &work->gen, sizeof work->gen, why) ||
        !PIPELINE_CALL(work, why, wick.stores.create_store, &extent, &work->store))
        return false;
    const wick_world_options live = {.size = sizeof live, .store = work->store};
    return PIPELINE_CALL(work, why, worlds.create_world, &live, &work->world) &&
           PIPELINE_CALL(work, why, gen.create_pipeline, work->world, &work->pipeline_options,
                         &work->pipeline);
}

static void shuffle(wick_cube_request *cubes, uint64_t count, uint64_t seed) {
    for (uint64_t i = 1; i < count; i++) {
        const uint64_t other = XXH3_64bits_withSeed(&i, sizeof i, seed) % (i + 1);
        const wick_cube_request moved = cubes[i];
        cubes[i] = cubes[other];
        cubes[other] = moved;
    }
}

static bool request_cubes(pipeline_job *work, mc_error *why) {
    enum { CHUNKS = GENERATOR_SIDE / 16, HIGH = GENERATOR_HEIGHT / GENERATOR_SIDE };
    const int32_t first = -((work->radius + CHUNKS - 1) / CHUNKS);
    const int32_t across = work->radius / CHUNKS - first + 1, count = across * across * HIGH;
    wick_cube_request *cubes = calloc((size_t)count, sizeof *cubes);
    if (!cubes)
        return mc_fail(why, "no memory for %d requests", count);
    for (int32_t i = 0; i < count; i++)
        cubes[work->order == ORDER_REVERSE ? count - 1 - i : i] = (wick_cube_request){
            first + i / HIGH % across, GENERATOR_MIN_Y / GENERATOR_SIDE + i % HIGH,
            first + i / HIGH / across, .stage = WICK_LAST_STAGE};
    work->cubes = (uint64_t)count;
    if (work->order == ORDER_SHUFFLED)
        shuffle(cubes, work->cubes, work->generator.seed);
    const bool taken = PIPELINE_CALL(work, why, gen.request, work->pipeline, cubes, (uint32_t)count,
                                     sizeof *cubes);
    free(cubes);
    return taken;
}

static bool take_event(pipeline_job *work, const wick_event *event, progress *meter,
                       mc_error *why) {
    if (event->kind == WICK_EVENT_CUBE_FAILED)
        return mc_fail(why, "%s", (const char *)event->data);
    if (event->kind == WICK_EVENT_CUBE_WANTS_CHUNK)
        return PIPELINE_CALL(work, why, worlds.load_chunk, work->world, event->x, event->z, 0, 0);
    if (event->kind == WICK_EVENT_CUBE_READY) {
        work->cubes_done++;
        progress_advance(meter, 1);
    }
    return true;
}

// Polling also writes the light to the store.
static bool poll(pipeline_job *work, progress *meter, mc_error *why) {
    wick_event events[EVENTS_AT_ONCE];
    for (uint32_t count = 1; count > 0;) {
        if (!PIPELINE_CALL(work, why, worlds.poll_events, work->world, events, EVENTS_AT_ONCE,
                           sizeof *events, &count))
            return false;
        for (uint32_t i = 0; i < count; i++)
            if (!take_event(work, &events[i], meter, why))
                return false;
    }
    return true;
}

static bool tick_until_settled(pipeline_job *work, progress *meter, mc_error *why) {
    bool swap_due = work->swap;
    wick_tick_report report = {.size = sizeof report};
    while (report.pending > 0 || work->cubes_done < work->cubes) {
        // Short ticks, so that the swap finds work in progress however small the world is.
        const wick_tick tick = {.size = sizeof tick,
                                .flags = WICK_TICK_WAIT,
                                .nanoseconds = TICK_NANOSECONDS,
                                .units = swap_due ? UNITS_BEFORE_SWAP : 0};
        if (!PIPELINE_CALL(work, why, worlds.tick, work->world, &tick, &report) ||
            !poll(work, meter, why))
            return false;
        if (swap_due && 2 * work->cubes_done >= work->cubes) {
            swap_due = false;
            if (wick_swap(&work->wick.loader, work->wick.module_path, &work->wick.error) != WICK_OK)
                return mc_fail(why, "cannot swap: %s", work->wick.error.message);
        }
    }
    return true;
}

bool pipeline_generate(pipeline_job *work, mc_error *why) {
    if (!create_world(work, why) || !request_cubes(work, why))
        return false;
    progress meter = progress_start("Generating", "cubes", work->cubes);
    const bool settled = tick_until_settled(work, &meter, why);
    progress_erase();
    return settled;
}

static bool hash_chunk(pipeline_job *work, int32_t x, int32_t z, uint64_t *hash, mc_error *why) {
    for (int32_t y = FIRST_SECTION; y < END_SECTION; y++) {
        uint32_t states[WICK_SECTION_CELLS];
        if (!PIPELINE_CALL(work, why, wick.stores.get_section, work->store, x, y, z, states))
            return false;
        *hash = XXH3_64bits_withSeed(states, sizeof states, *hash);
    }
    for (int32_t y = FIRST_SECTION - 1; y <= END_SECTION; y++)
        for (uint32_t kind = WICK_BLOCK_LIGHT; kind <= WICK_SKY_LIGHT; kind++) {
            uint8_t array[WICK_LIGHT_BYTES];
            uint32_t level;
            if (!PIPELINE_CALL(work, why, wick.stores.get_light, work->store, kind, x, y, z, array,
                               &level))
                return false;
            *hash = XXH3_64bits_withSeed(&level, sizeof level, *hash);
            if (level == WICK_LEVEL_MIXED)
                *hash = XXH3_64bits_withSeed(array, sizeof array, *hash);
        }
    return true;
}

bool pipeline_hash(pipeline_job *work, uint64_t *hash, mc_error *why) {
    *hash = 0;
    for (int32_t z = -work->radius; z <= work->radius; z++)
        for (int32_t x = -work->radius; x <= work->radius; x++)
            if (!hash_chunk(work, x, z, hash, why))
                return false;
    return true;
}
