#include "live/fixture.h"

#include <stdlib.h>

#include "harness/memory.h"
#include "world/supplier.h"

bool with_terrain(bench *run, bool (*measure)(bench *run, const terrain *land, mc_error *why),
                  mc_error *why) {
    terrain *land = run->world ? terrain_load(run->world, why) : terrain_generate(why);
    const bool measured = land && measure(run, land, why);
    terrain_destroy(land);
    return measured;
}

static bool pack_section(host_section *section, const terrain *land, int32_t x, int32_t y,
                         int32_t z) {
    const terrain_section *source = terrain_section_at(land, x, y, z);
    if (source->bits == 0) {
        host_section_fill(section, source->palette[0]);
        return true;
    }
    uint32_t states[WICK_SECTION_CELLS];
    terrain_unpack(source, states);
    return host_section_pack(section, states);
}

static bool pack_tile(fixture *f, mc_error *why) {
    const queue_area *area = &f->land->area;
    for (int32_t z = area->z; z < area->z + (int32_t)area->depth; z++)
        for (int32_t x = area->x; x < area->x + (int32_t)area->width; x++) {
            host_chunk *chunk = host_world_ensure(&f->original, x, z, why);
            if (!chunk)
                return false;
            for (int32_t i = 0; i < (int32_t)chunk->section_count; i++)
                if (!pack_section(&chunk->sections[i], f->land, x, f->original.min_section + i, z))
                    return mc_fail(why, "no memory for the terrain");
        }
    return true;
}

wick_world_options fixture_world_options(const fixture *f) {
    const queue_area *area = &f->area;
    return (wick_world_options){.size = sizeof(wick_world_options),
                                .flags = area->flags | (area->width ? WICK_WORLD_BOUNDED : 0),
                                .min_y = area->min_y,
                                .height = area->height,
                                .min_chunk_x = area->x,
                                .min_chunk_z = area->z,
                                .max_chunk_x = area->x + (int32_t)area->width - 1,
                                .max_chunk_z = area->z + (int32_t)area->depth - 1};
}

bool fixture_open(fixture *f, const bench *run, const terrain *land, uint32_t side,
                  unsigned workers, mc_error *why) {
    const host_world empty = host_world_empty(land->area.min_y, land->area.height);
    *f = (fixture){.land = land, .original = empty, .area = land->area, .world = empty};
    queue_area *area = &f->area;
    if (side != FIXTURE_TERRAIN)
        area->width = area->depth = side == FIXTURE_ENDLESS ? 0 : side;
    const wick_world_options options = fixture_world_options(f);
    common_options common = cli_defaults();
    common.module = run->module;
    common.threads = workers;
    return pack_tile(f, why) &&
           live_open(&f->live, &common, mc_blocks_registry(land->blocks), &options, &f->world, why);
}

void fixture_close(fixture *f) {
    live_close(&f->live);
    host_world_free(&f->world);
    host_world_free(&f->original);
}

static int32_t wrap(int32_t coordinate, int32_t first, uint32_t count) {
    const int32_t offset = (coordinate - first) % (int32_t)count;
    return first + offset + (offset < 0 ? (int32_t)count : 0);
}

static host_chunk *make_chunk(fixture *f, int32_t x, int32_t z, mc_error *why) {
    const queue_area *tile = &f->land->area;
    const host_chunk *source =
        host_world_find(&f->original, wrap(x, tile->x, tile->width), wrap(z, tile->z, tile->depth));
    host_chunk *chunk = host_world_ensure(&f->world, x, z, why);
    for (uint32_t i = 0; chunk && i < chunk->section_count; i++)
        if (!host_section_copy(&chunk->sections[i], &source->sections[i])) {
            mc_fail(why, "no memory for another chunk");
            return NULL;
        }
    return chunk;
}

host_chunk *fixture_ensure(fixture *f, int32_t x, int32_t z, mc_error *why) {
    host_chunk *chunk = host_world_find(&f->world, x, z);
    return chunk ? chunk : make_chunk(f, x, z, why);
}

bool fixture_load(fixture *f, int32_t x, int32_t z, uint8_t priority, mc_error *why) {
    host_chunk *chunk = fixture_ensure(f, x, z, why);
    if (!chunk)
        return false;
    chunk->priority = priority;
    return live_load(&f->live, x, z, why);
}

bool fixture_load_all(fixture *f, mc_error *why) {
    for (int32_t z = 0; z < (int32_t)f->area.depth; z++)
        for (int32_t x = 0; x < (int32_t)f->area.width; x++)
            if (!fixture_load(f, f->area.x + x, f->area.z + z, 0, why))
                return false;
    return true;
}

bool fixture_unload_all(fixture *f, mc_error *why) {
    size_t cursor = 0;
    for (host_chunk *chunk; (chunk = chunk_map_next(&f->world.chunks, &cursor));) {
        if (!live_unload(&f->live, chunk->x, chunk->z, why))
            return false;
        host_chunk_drop_light(chunk);
    }
    return fixture_settle(f, why);
}

bool fixture_settle(fixture *f, mc_error *why) {
    const wick_tick limits = {.size = sizeof limits, .flags = WICK_TICK_WAIT};
    wick_tick_report report;
    return live_tick(&f->live, &limits, &report, why) &&
           (report.pending == 0 || mc_fail(why, "a tick with no budget left work pending"));
}

bool fixture_light_all(fixture *f, mc_error *why) {
    return fixture_load_all(f, why) && fixture_settle(f, why);
}

bool fixture_has_neighbours(const fixture *f, const host_chunk *chunk) {
    for (int i = 0; i < 9; i++) {
        const int32_t x = chunk->x + i % 3 - 1, z = chunk->z + i / 3 - 1;
        const host_chunk *other = host_world_find(&f->world, x, z);
        const bool exists = !f->area.width || ((uint32_t)(x - f->area.x) < f->area.width &&
                                               (uint32_t)(z - f->area.z) < f->area.depth);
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

bool fixture_verify(fixture *f, mc_error *why) {
    wick_chunk_pos *chunks = bench_allocate(f->world.chunks.count, sizeof *chunks);
    uint32_t count = 0;
    size_t cursor = 0;
    for (const host_chunk *chunk; (chunk = chunk_map_next(&f->world.chunks, &cursor));)
        if (fixture_has_neighbours(f, chunk))
            chunks[count++] = (wick_chunk_pos){chunk->x, chunk->z};
    verification check = {&f->world, f->area.flags & WICK_WORLD_NO_SKY ? 1 : 2, NULL};
    wick_supplier supplier = host_world_supplier(&f->world);
    supplier.flags = 0;
    const wick_light_job job = {.size = sizeof job,
                                .flags = f->area.flags,
                                .min_y = f->area.min_y,
                                .height = f->area.height,
                                .supplier = &supplier,
                                .context = &check,
                                .deliver = compare_chunk};
    const bool lit = LIVE_CALL(&f->live, why, f->live.wick.light.light_chunks, &job, chunks, count,
                               sizeof *chunks);
    free(chunks);
    if (lit && check.wrong)
        return mc_fail(why, "the live light of chunk %d, %d is not what its blocks give",
                       check.wrong->x, check.wrong->z);
    return lit && (count > 0 || mc_fail(why, "no chunk has all its neighbours"));
}
