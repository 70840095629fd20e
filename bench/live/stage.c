#include "live/stage.h"

#include <stdlib.h>
#include <string.h>

#include "harness/memory.h"
#include "world/supplier.h"

bool with_terrain(bench *run, bool (*play)(bench *run, const terrain *land, problem *why),
                  problem *why) {
    terrain *land = run->world ? terrain_load(run->world, why) : terrain_generate(why);
    const bool played = land && play(run, land, why);
    terrain_destroy(land);
    return played;
}

bool row_is_wanted(const bench *run, const char *label) {
    return !run->row_filter || strstr(label, run->row_filter);
}

static bool pack_section(host_section *section, const terrain *land, int32_t x, int32_t y,
                         int32_t z) {
    const terrain_section *source = terrain_section_at(land, x, y, z);
    if (source->bits == 0) {
        host_section_fill(section, source->palette[0]);
        return true;
    }
    uint32_t states[WICK_SECTION_CELLS];
    for (int32_t cell = 0; cell < (int32_t)WICK_SECTION_CELLS; cell++)
        states[cell] = terrain_state_at(land, x * 16 + cell % 16, y * 16 + cell / 256,
                                        z * 16 + cell / 16 % 16);
    return host_section_pack(section, states);
}

static bool pack_pattern(stage *s, problem *why) {
    const queue_area *area = &s->land->area;
    for (int32_t z = area->z; z < area->z + (int32_t)area->depth; z++)
        for (int32_t x = area->x; x < area->x + (int32_t)area->width; x++) {
            host_chunk *chunk = host_world_hold(&s->pattern, x, z, why);
            if (!chunk)
                return false;
            for (int32_t i = 0; i < (int32_t)chunk->section_count; i++)
                if (!pack_section(&chunk->sections[i], s->land, x, s->pattern.min_section + i, z))
                    return problem_set(why, "no memory for the terrain");
        }
    return true;
}

bool stage_open(stage *s, const bench *run, const terrain *land, uint32_t side, unsigned workers,
                problem *why) {
    const host_world empty = host_world_empty(land->area.min_y, land->area.height);
    *s = (stage){.land = land, .pattern = empty, .area = land->area, .world = empty};
    queue_area *area = &s->area;
    if (side != STAGE_TERRAIN)
        area->width = area->depth = side == STAGE_ENDLESS ? 0 : side;
    const wick_world_options options = {.size = sizeof options,
                                        .flags =
                                            area->flags | (area->width ? WICK_WORLD_BOUNDED : 0),
                                        .min_y = area->min_y,
                                        .height = area->height,
                                        .min_chunk_x = area->x,
                                        .min_chunk_z = area->z,
                                        .max_chunk_x = area->x + (int32_t)area->width - 1,
                                        .max_chunk_z = area->z + (int32_t)area->depth - 1};
    common_options common = cli_defaults();
    common.module = run->module;
    common.threads = workers;
    return pack_pattern(s, why) && live_open(&s->live, &common, block_table_registry(land->blocks),
                                             &options, &s->world, why);
}

void stage_close(stage *s) {
    live_close(&s->live);
    host_world_free(&s->world);
    host_world_free(&s->pattern);
}

static int32_t wrap(int32_t coordinate, int32_t first, uint32_t count) {
    const int32_t offset = (coordinate - first) % (int32_t)count;
    return first + offset + (offset < 0 ? (int32_t)count : 0);
}

static host_chunk *make_chunk(stage *s, int32_t x, int32_t z, problem *why) {
    const queue_area *tile = &s->land->area;
    const host_chunk *source =
        host_world_find(&s->pattern, wrap(x, tile->x, tile->width), wrap(z, tile->z, tile->depth));
    host_chunk *chunk = host_world_hold(&s->world, x, z, why);
    for (uint32_t i = 0; chunk && i < chunk->section_count; i++)
        if (!host_section_copy(&chunk->sections[i], &source->sections[i])) {
            problem_set(why, "no memory for another chunk");
            return NULL;
        }
    return chunk;
}

bool stage_load(stage *s, int32_t x, int32_t z, uint8_t priority, problem *why) {
    host_chunk *chunk = host_world_find(&s->world, x, z);
    if (!chunk)
        chunk = make_chunk(s, x, z, why);
    if (!chunk)
        return false;
    chunk->priority = priority;
    return live_load(&s->live, x, z, why);
}

bool stage_load_all(stage *s, problem *why) {
    for (int32_t z = 0; z < (int32_t)s->area.depth; z++)
        for (int32_t x = 0; x < (int32_t)s->area.width; x++)
            if (!stage_load(s, s->area.x + x, s->area.z + z, 0, why))
                return false;
    return true;
}

bool stage_unload_all(stage *s, problem *why) {
    size_t cursor = 0;
    for (host_chunk *chunk; (chunk = chunk_map_next(&s->world.chunks, &cursor));) {
        if (!live_unload(&s->live, chunk->x, chunk->z, why))
            return false;
        host_chunk_drop_light(chunk);
    }
    return stage_settle(s, why);
}

bool stage_settle(stage *s, problem *why) {
    const wick_tick limits = {.size = sizeof limits, .flags = WICK_TICK_WAIT};
    wick_tick_report report;
    return live_tick(&s->live, &limits, &report, why) &&
           (report.pending == 0 || problem_set(why, "a tick with no budget left work pending"));
}

static bool has_neighbours(const stage *s, const host_chunk *chunk) {
    for (int i = 0; i < 9; i++) {
        const int32_t x = chunk->x + i % 3 - 1, z = chunk->z + i / 3 - 1;
        const host_chunk *other = host_world_find(&s->world, x, z);
        const bool exists = !s->area.width || ((uint32_t)(x - s->area.x) < s->area.width &&
                                               (uint32_t)(z - s->area.z) < s->area.depth);
        if (exists && !(other && other->loaded))
            return false;
    }
    return true;
}

typedef struct verification {
    const host_world *world;
    uint32_t kinds;
    const host_chunk *wrong;
} verification;

static wick_status compare_chunk(void *context, const wick_chunk_light *light) {
    verification *check = context;
    const host_chunk *chunk = host_world_find(check->world, light->x, light->z);
    for (uint32_t kind = 0; kind < check->kinds; kind++)
        for (uint32_t i = 0; i < light->section_count; i++)
            if (!host_chunk_has_light(chunk, kind, i, light->levels[kind][i],
                                      light->arrays[kind][i]))
                check->wrong = chunk;
    return WICK_OK;
}

bool stage_verify(stage *s, problem *why) {
    wick_chunk_pos *chunks = bench_allocate(s->world.chunks.count, sizeof *chunks);
    uint32_t count = 0;
    size_t cursor = 0;
    for (const host_chunk *chunk; (chunk = chunk_map_next(&s->world.chunks, &cursor));)
        if (has_neighbours(s, chunk))
            chunks[count++] = (wick_chunk_pos){chunk->x, chunk->z};
    verification check = {&s->world, s->area.flags & WICK_WORLD_NO_SKY ? 1 : 2, NULL};
    wick_supplier supplier = host_world_supplier(&s->world);
    supplier.flags = 0;
    const wick_light_job job = {.size = sizeof job,
                                .flags = s->area.flags,
                                .min_y = s->area.min_y,
                                .height = s->area.height,
                                .supplier = &supplier,
                                .context = &check,
                                .deliver = compare_chunk};
    const bool lit = LIVE_CALL(&s->live, why, s->live.wick.light.light_chunks, &job, chunks, count,
                               sizeof *chunks);
    free(chunks);
    if (lit && check.wrong)
        return problem_set(why, "the live light of chunk %d, %d is not what its blocks give",
                           check.wrong->x, check.wrong->z);
    return lit && (count > 0 || problem_set(why, "no chunk has all its neighbours"));
}
