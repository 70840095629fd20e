// Case `scale`: what a chunk costs in time and memory as the number of loaded chunks grows.
//
// The host here costs nothing a chunk: it lends the terrain's few chunks over and over, and counts
// events without keeping their light.

#include <xxhash.h>

#include "live/fixture.h"
#include "world/supplier.h"

enum { CHANGES = 2000, CHECKED_CHUNKS = 16, EVENTS_AT_ONCE = 128, TICK_NANOSECONDS = 5000000 };
enum { LOAD, MEMORY, OUTSIDE_CACHE, CHANGE, UNLOAD, SWAP, FIGURES };

static const char *const figure_names[FIGURES][2] = {
    {"load", "us/chunk"},    {"memory", "MB"},       {"not-cache", "MB"},
    {"change", "us/change"}, {"unload", "us/chunk"}, {"swap", "us/chunk"}};

typedef struct extent {
    int32_t width, depth;
    int passes; // of which each figure is the least
} extent;

typedef struct tiling {
    bench *run;
    fixture *source;
    wick_supplier tile, repeated;
    extent size;
    live_world live;
    bool has_lamp;
    wick_chunk_pos lamp_chunk;
    uint64_t lit_events, right_hash;
} tiling;

#define CALL(t, why, name, ...)                                                                    \
    LIVE_CALL(&(t)->live, why, (t)->live.api.name, (t)->live.handle, __VA_ARGS__)

static wick_status acquire(void *context, int32_t x, int32_t z, uint32_t access, void **chunk) {
    (void)access;
    const tiling *t = context;
    if (x < 0 || z < 0 || x >= t->size.width || z >= t->size.depth)
        return WICK_ABSENT;
    const bool has_lamp = t->has_lamp && t->lamp_chunk.x == x && t->lamp_chunk.z == z;
    const queue_area *area = &t->source->area;
    *chunk =
        host_world_find(has_lamp ? &t->source->world : &t->source->original,
                        area->x + x % (int32_t)area->width, area->z + z % (int32_t)area->depth);
    return WICK_OK;
}

static wick_status view_blocks(void *context, void *chunk, int32_t section_y, wick_view *view) {
    const tiling *t = context;
    return t->tile.view_blocks(t->tile.context, chunk, section_y, view);
}

static bool open_tiling(tiling *t, int64_t kept_bytes, mc_error *why) {
    const queue_area *area = &t->source->area;
    t->tile = host_world_supplier(&t->source->original);
    t->repeated = (wick_supplier){
        .size = sizeof t->repeated, .context = t, .acquire = acquire, .view_blocks = view_blocks};
    const wick_world_options options = {.size = sizeof options,
                                        .flags = area->flags | WICK_WORLD_BOUNDED,
                                        .min_y = area->min_y,
                                        .height = area->height,
                                        .max_chunk_x = t->size.width - 1,
                                        .max_chunk_z = t->size.depth - 1};
    const common_options common = {.module = t->run->module, .kept_bytes = kept_bytes};
    return live_open(&t->live, &common, mc_blocks_registry(t->source->land->blocks), &options,
                     &t->source->original, why) &&
           CALL(t, why, set_supplier, &t->repeated);
}

// In ticks with a budget, as a server would, so that any cost of a tick counts too.
static bool settle(tiling *t, mc_error *why) {
    const wick_tick limits = {.size = sizeof limits, .nanoseconds = TICK_NANOSECONDS};
    wick_tick_report report = {.size = sizeof report};
    do {
        if (!CALL(t, why, tick, &limits, &report))
            return false;
        wick_event events[EVENTS_AT_ONCE];
        for (uint32_t count = 1; count > 0;) {
            if (!CALL(t, why, poll_events, events, EVENTS_AT_ONCE, sizeof *events, &count))
                return false;
            for (uint32_t i = 0; i < count; i++)
                t->lit_events += events[i].kind == WICK_EVENT_CHUNK_LIT;
        }
    } while (report.pending > 0);
    return true;
}

static int32_t chunk_count(const tiling *t) {
    return t->size.width * t->size.depth;
}

// Steps through all the chunks, far apart.
static wick_chunk_pos scattered(const tiling *t, int32_t step) {
    const int32_t index = step * 7919 % chunk_count(t);
    return (wick_chunk_pos){index % t->size.width, index / t->size.width};
}

static bool load_all(tiling *t, mc_error *why) {
    t->lit_events = 0;
    for (int32_t i = 0; i < chunk_count(t); i++)
        if (!CALL(t, why, load_chunk, i % t->size.width, i / t->size.width, 0, 0))
            return false;
    return settle(t, why) && (t->lit_events >= (uint64_t)chunk_count(t) ||
                              mc_fail(why, "some chunks were never lit"));
}

static bool unload_all(tiling *t, mc_error *why) {
    for (int32_t i = 0; i < chunk_count(t); i++)
        if (!CALL(t, why, unload_chunk, i % t->size.width, i / t->size.width, NULL))
            return false;
    return settle(t, why);
}

static bool swap(tiling *t, mc_error *why) {
    return live_swap(&t->live, t->live.wick.module_path, why);
}

static wick_block_pos lamp_in(const fixture *source, int32_t x, int32_t z) {
    return (wick_block_pos){16 * x + 8, source->area.min_y + (int32_t)source->area.height / 3,
                            16 * z + 8};
}

// Gives the fixture's own world the terrain with a lamp in each chunk.
static bool place_lamps(fixture *source, mc_error *why) {
    uint32_t lamp, old;
    if (!mc_blocks_parse(source->land->blocks, "glowstone", &lamp, why) ||
        !fixture_load_all(source, why))
        return false;
    size_t cursor = 0;
    for (const host_chunk *chunk; (chunk = chunk_map_next(&source->world.chunks, &cursor));) {
        const wick_block_pos at = lamp_in(source, chunk->x, chunk->z);
        if (!host_world_set(&source->world, at.x, at.y, at.z, lamp, &old, why))
            return false;
    }
    return true;
}

static bool set_lamp(tiling *t, wick_chunk_pos chunk, bool present, mc_error *why) {
    t->lamp_chunk = chunk;
    t->has_lamp = present;
    const wick_block_pos at = lamp_in(t->source, chunk.x, chunk.z);
    return CALL(t, why, block_changed, at.x, at.y, at.z) && settle(t, why);
}

static bool change_many(tiling *t, mc_error *why) {
    for (int32_t i = 0; i < CHANGES / 2; i++)
        if (!set_lamp(t, scattered(t, i), true, why) || !set_lamp(t, scattered(t, i), false, why))
            return false;
    return true;
}

static uint64_t hash_section(uint64_t hash, uint32_t level, const uint8_t *array) {
    return XXH3_64bits_withSeed(array, level == WICK_LEVEL_MIXED ? WICK_LIGHT_BYTES : 0,
                                hash + level);
}

static uint32_t light_kinds(const tiling *t) {
    return t->source->area.flags & WICK_WORLD_NO_SKY ? 1 : 2;
}

static wick_status hash_chunk(void *context, const wick_chunk_light *light) {
    tiling *t = context;
    t->right_hash = 0;
    for (uint32_t kind = 0; kind < light_kinds(t); kind++)
        for (uint32_t i = 0; i < light->section_count; i++)
            t->right_hash =
                hash_section(t->right_hash, light->levels[kind][i], light->arrays[kind][i]);
    return WICK_OK;
}

// Compares a chunk's live light with what its blocks give.
static bool check_chunk(tiling *t, wick_chunk_pos at, mc_error *why) {
    const queue_area *area = &t->source->area;
    const wick_light_api *light = &t->live.wick.light;
    const wick_light_job job = {.size = sizeof job,
                                .flags = area->flags,
                                .min_y = area->min_y,
                                .height = area->height,
                                .supplier = &t->repeated,
                                .context = t,
                                .deliver = hash_chunk};
    if (!LIVE_CALL(&t->live, why, light->light_chunk, &job, at.x, at.z))
        return false;
    uint64_t hash = 0;
    for (uint32_t kind = 0; kind < light_kinds(t); kind++)
        for (int32_t i = -1; i <= (int32_t)area->height / 16; i++) {
            uint8_t array[WICK_LIGHT_BYTES];
            uint32_t level;
            if (!LIVE_CALL(&t->live, why, light->get_light, t->live.handle, kind, at.x,
                           area->min_y / 16 + i, at.z, array, &level))
                return false;
            hash = hash_section(hash, level, array);
        }
    t->run->outputs_differed = hash != t->right_hash;
    return hash == t->right_hash ||
           mc_fail(why, "the live light of chunk %d, %d is not what its blocks give", at.x, at.z);
}

static bool check_some(tiling *t, mc_error *why) {
    for (int32_t i = 0; i < CHECKED_CHUNKS; i++) {
        const wick_chunk_pos at = scattered(t, i);
        if (!check_chunk(t, at, why) || !set_lamp(t, at, true, why) || !check_chunk(t, at, why) ||
            !set_lamp(t, at, false, why))
            return false;
    }
    return true;
}

static bool time_step(tiling *t, bool (*step)(tiling *, mc_error *), int32_t items, double *figure,
                      mc_error *why) {
    const double start = bench_clock(false);
    const bool done = step(t, why);
    *figure = (bench_clock(false) - start) * 1e6 / items;
    return done;
}

// As the host's allocator counts it. The engine's fixed memory is in it too.
static bool measure_memory(tiling *t, double figures[FIGURES], mc_error *why) {
    wick_light_stats stats = {.size = sizeof stats};
    if (!LIVE_CALL(&t->live, why, t->live.wick.light.light_stats, t->live.handle, &stats))
        return false;
    const uint64_t bytes = arena_measure(&t->live.wick.memory).live_bytes;
    figures[MEMORY] = (double)bytes / 1e6;
    figures[OUTSIDE_CACHE] = (double)(bytes - stats.kept_bytes) / 1e6;
    return true;
}

// Unloading and a swap both give back the cache, so each needs it full.
static bool run_pass(tiling *t, int64_t kept_bytes, double figures[FIGURES], mc_error *why) {
    const int32_t chunks = chunk_count(t);
    const bool ran =
        open_tiling(t, kept_bytes, why) && time_step(t, load_all, chunks, &figures[LOAD], why) &&
        measure_memory(t, figures, why) &&
        time_step(t, change_many, CHANGES, &figures[CHANGE], why) && check_some(t, why) &&
        time_step(t, unload_all, chunks, &figures[UNLOAD], why) && load_all(t, why) &&
        time_step(t, swap, chunks, &figures[SWAP], why) && check_some(t, why);
    live_close(&t->live);
    return ran;
}

static bool measure(tiling *t, const char *cache, int64_t kept_bytes, mc_error *why) {
    char labels[FIGURES][48];
    bool wanted = false;
    for (int i = 0; i < FIGURES; i++) {
        snprintf(labels[i], sizeof labels[i], "%s-%d-%s", cache, chunk_count(t),
                 figure_names[i][0]);
        wanted |= row_is_wanted(t->run, labels[i]);
    }
    double least[FIGURES] = {0};
    for (int pass = 0; wanted && pass < t->size.passes; pass++) {
        double figures[FIGURES];
        if (!run_pass(t, kept_bytes, figures, why))
            return false;
        for (int i = 0; i < FIGURES; i++)
            least[i] = pass == 0 || figures[i] < least[i] ? figures[i] : least[i];
    }
    for (int i = 0; i < FIGURES; i++) {
        if (!row_is_wanted(t->run, labels[i]))
            continue;
        if (t->run->check_only)
            bench_note(t->run, labels[i], "same output");
        else
            bench_report(t->run, labels[i], figure_names[i][1], (bench_result){.wick = least[i]});
    }
    return true;
}

static bool measure_sizes(bench *run, const terrain *land, mc_error *why) {
    static const extent timed[] = {{40, 25, 5}, {100, 100, 2}, {400, 250, 2}, {0}};
    static const extent checked[] = {{10, 10, 1}, {0}};
    const extent *sizes = run->check_only ? checked : timed;
    fixture f;
    tiling t = {.run = run, .source = &f};
    bool measured = fixture_open(&f, run, land, FIXTURE_TERRAIN, 0, why) && place_lamps(&f, why);
    for (const extent *size = sizes; measured && size->passes; size++) {
        t.size = *size;
        measured = measure(&t, "all", INT64_MAX, why) && measure(&t, "default", CLI_NOT_GIVEN, why);
    }
    fixture_close(&f);
    return measured;
}

static bool run_scale(bench *run, mc_error *why) {
    return with_terrain(run, measure_sizes, why);
}

const bench_case scale_case = {"scale", "time and memory with 1,000 to 100,000 chunks", run_scale};
