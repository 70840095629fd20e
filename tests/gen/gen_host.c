#include "gen_host.h"

#include <stdio.h>

#include <xxhash.h>

static wick_status write_cells(void *context, void *chunk, int32_t section_y, const uint16_t *cells,
                               const uint32_t *states, uint32_t count) {
    gen_host *host = context;
    const wick_chunk_pos *at = chunk;
    if (++host->writes == host->failing_write)
        return WICK_SYSTEM;
    for (uint32_t i = 0; i < count; i++) {
        const int cell = cells ? cells[i] : (int)i;
        model_set(&host->blocks, at->x * 16 + cell % 16, section_y * 16 + cell / 256,
                  at->z * 16 + cell / 16 % 16, states[i]);
    }
    return WICK_OK;
}

static wick_status write_section(void *context, void *chunk, int32_t section_y,
                                 const wick_view *view) {
    uint32_t states[WICK_SECTION_CELLS];
    for (uint32_t i = 0; i < WICK_SECTION_CELLS; i++)
        states[i] = view->bits ? ((const uint8_t *)view->data)[i] : view->state;
    return write_cells(context, chunk, section_y, NULL, states, WICK_SECTION_CELLS);
}

static wick_status read_biomes(void *context, void *chunk, int32_t section_y, uint32_t *biomes) {
    const wick_chunk_pos *at = chunk;
    memcpy(biomes, ((gen_host *)context)->biomes[at->x][section_y][at->z], 4 * WICK_SECTION_BIOMES);
    return WICK_OK;
}

static wick_status write_biomes(void *context, void *chunk, int32_t section_y,
                                const uint32_t *biomes) {
    const wick_chunk_pos *at = chunk;
    memcpy(((gen_host *)context)->biomes[at->x][section_y][at->z], biomes, 4 * WICK_SECTION_BIOMES);
    return WICK_OK;
}

gen_host *gen_open(rig_options options, bool by_section) {
    gen_host *host = must_allocate(1, sizeof *host);
    host->blocks.width = host->blocks.depth = HOST_CHUNKS;
    host->blocks.height = HOST_HEIGHT;
    model_init(&host->blocks);
    rig_open(&host->r, options);
    assert_ok(wick_bind(&host->r.wick, WICK_WORLD_API, &host->worlds, sizeof host->worlds, &error));
    assert_ok(wick_bind(&host->r.wick, WICK_GEN_API, &host->gen, sizeof host->gen, &error));
    wick_supplier supplier = model_supplier(&host->blocks);
    supplier.write_section = by_section ? write_section : NULL;
    supplier.write_cells = by_section ? NULL : write_cells;
    supplier.read_biomes = read_biomes;
    supplier.write_biomes = write_biomes;
    supplier.most_bits = WICK_NO_PALETTE;
    supplier.direct_bits = 8;
    const wick_world_options extent = {.size = sizeof extent,
                                       .flags = WICK_WORLD_BOUNDED,
                                       .height = HOST_HEIGHT,
                                       .supplier = &supplier,
                                       .max_chunk_x = HOST_CHUNKS - 1,
                                       .max_chunk_z = HOST_CHUNKS - 1};
    assert_ok(host->worlds.create_world(host->r.wick.engine, &extent, &host->world, &error));
    return host;
}

void gen_close(gen_host *host) {
    rig_close(&host->r);
    model_free(&host->blocks);
    free(host);
}

void gen_load_all(gen_host *host) {
    for (int i = 0; i < HOST_CHUNKS * HOST_CHUNKS; i++)
        assert_ok(host->worlds.load_chunk(IN_WORLD(host), i % HOST_CHUNKS, i / HOST_CHUNKS, 0, 0,
                                          &error));
}

wick_pipeline_options options_of(const wick_stage *stages, uint32_t count, uint32_t side,
                                 uint32_t flags) {
    return (wick_pipeline_options){.size = sizeof(wick_pipeline_options),
                                   .flags = flags,
                                   .side = side,
                                   .stages = stages,
                                   .stage_count = count,
                                   .stage_stride = sizeof *stages};
}

void gen_declare(gen_host *host, wick_pipeline_options options) {
    assert_ok(host->gen.create_pipeline(IN_WORLD(host), &options, &host->pipeline, &error));
}

void gen_request(gen_host *host, int32_t x, int32_t y, int32_t z, uint32_t priority) {
    const wick_cube_request one = {x, y, z, WICK_LAST_STAGE, priority, 0};
    assert_ok(host->gen.request(ON_PIPELINE(host), &one, 1, sizeof one, &error));
}

static void keep_news(gen_host *host, const wick_event *event) {
    require(host->news_count < MOST_NEWS, "too many events");
    gen_news *kept = &host->news[host->news_count++];
    *kept = (gen_news){.event = *event, .hash = XXH3_64bits(event->data, event->data_bytes)};
    if (event->kind == WICK_EVENT_CUBE_FAILED)
        snprintf(kept->message, sizeof kept->message, "%s", (const char *)event->data);
}

wick_status gen_tick(gen_host *host, uint64_t units, wick_tick_report *report) {
    const wick_tick tick = {
        .size = sizeof tick, .flags = units ? 0 : WICK_TICK_WAIT, .units = units};
    if (report)
        report->size = sizeof *report;
    const wick_status status = host->worlds.tick(IN_WORLD(host), &tick, report, NULL);
    for (uint32_t count = 1; count > 0;) {
        wick_event event;
        host->worlds.poll_events(IN_WORLD(host), &event, 1, sizeof event, &count, NULL);
        if (count > 0 && event.subject && event.subject == host->pipeline)
            keep_news(host, &event);
    }
    return status;
}

void gen_settle(gen_host *host) {
    wick_tick_report report;
    assert_int_equal(gen_tick(host, 0, &report), WICK_OK);
    assert_int_equal(report.pending, 0);
}

void gen_swap(gen_host *host) {
    assert_ok(wick_swap(&host->r.wick, rig_path("WICK_MODULE"), &error));
}

const gen_news *gen_find(const gen_host *host, uint32_t kind, int32_t x, int32_t y, int32_t z) {
    for (int i = host->news_count - 1; i >= 0; i--) {
        const wick_event *event = &host->news[i].event;
        if (event->kind == kind && event->x == x && event->y == y && event->z == z)
            return &host->news[i];
    }
    return NULL;
}

wick_pipeline_stats gen_stats(gen_host *host) {
    wick_pipeline_stats stats = {.size = sizeof stats};
    assert_ok(host->gen.pipeline_stats(ON_PIPELINE(host), &stats, &error));
    return stats;
}

wick_stage_stats gen_stage_stats(gen_host *host, uint32_t stage) {
    wick_stage_stats stats = {.size = sizeof stats};
    assert_ok(host->gen.stage_stats(ON_PIPELINE(host), stage, &stats, &error));
    return stats;
}

wick_cube_info gen_cube_info(gen_host *host, int32_t x, int32_t y, int32_t z) {
    wick_cube_info info = {.size = sizeof info};
    assert_ok(host->gen.cube_info(ON_PIPELINE(host), x, y, z, &info, &error));
    return info;
}

void gen_request_shuffled(gen_host *host, int width, int height, int depth, dice *d) {
    int order[MOST_NEWS] = {0};
    const int count = width * height * depth;
    for (int i = 0; i < count; i++) {
        const int other = dice_below(d, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    for (int i = 0; i < count; i++)
        gen_request(host, order[i] % width, order[i] / width / depth, order[i] / width % depth, 0);
}

uint64_t gen_hash(const gen_host *host) {
    uint64_t sum = 0;
    for (const gen_news *next = host->news; next < host->news + host->news_count; next++)
        sum += XXH3_64bits_withSeed(&next->event.x, sizeof(int32_t[3]), next->hash);
    return sum;
}
