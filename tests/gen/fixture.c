// Drives a pipeline's world, and records its events.

#include "gen/fixture.h"

static void record_event(test_world *w, const wick_event *event) {
    test_pipeline *p = w->context;
    if (!event->subject || event->subject != p->handle)
        return;
    require(p->event_count < MAX_EVENTS, "too many events");
    cube_event *kept = &p->events[p->event_count++];
    *kept = (cube_event){.event = *event, .hash = XXH3_64bits(event->data, event->data_bytes)};
    if (event->kind == WICK_EVENT_CUBE_FAILED)
        snprintf(kept->message, sizeof kept->message, "%s", (const char *)event->data);
}

test_pipeline *gen_open(host_options options, bool by_section) {
    test_pipeline *p = must_allocate(1, sizeof *p);
    const model extent = {.width = WORLD_CHUNKS, .depth = WORLD_CHUNKS, .height = WORLD_HEIGHT};
    test_world *w = p->world = world_new(extent, false, true);
    if (by_section)
        w->supplier.write_cells = NULL;
    else
        w->supplier.write_section = NULL;
    w->supplier.list_payloads = NULL;
    w->supplier.write_payload = NULL;
    w->supplier.most_bits = WICK_NO_PALETTE;
    w->supplier.direct_bits = 8;
    w->listen = record_event;
    w->context = p;
    p->host = host_open(options);
    world_attach(w, p->host);
    return p;
}

void gen_close(test_pipeline *p) {
    world_close(p->world);
    free(p);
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

void gen_declare(test_pipeline *p, wick_pipeline_options options) {
    assert_ok(WORLD_CALL(p->world, gen.create_pipeline, &options, &p->handle));
}

void gen_request(test_pipeline *p, int32_t x, int32_t y, int32_t z, uint32_t priority) {
    const wick_cube_request one = {x, y, z, WICK_LAST_STAGE, priority, 0};
    assert_ok(PIPELINE_CALL(p, request, &one, 1, sizeof one));
}

wick_status gen_tick(test_pipeline *p, uint64_t units, wick_tick_report *report) {
    const wick_tick tick = {
        .size = sizeof tick, .flags = units ? 0 : WICK_TICK_WAIT, .units = units};
    if (report)
        report->size = sizeof *report;
    const wick_status status =
        p->host->worlds.tick(p->host->loader.engine, p->world->handle, &tick, report, NULL);
    world_try_poll_all(p->world, 1, NULL);
    return status;
}

void gen_settle(test_pipeline *p) {
    wick_tick_report report;
    assert_int_equal(gen_tick(p, 0, &report), WICK_OK);
    assert_int_equal(report.pending, 0);
}

const cube_event *gen_find(const test_pipeline *p, uint32_t kind, int32_t x, int32_t y, int32_t z) {
    for (int i = p->event_count - 1; i >= 0; i--) {
        const wick_event *event = &p->events[i].event;
        if (event->kind == kind && event->x == x && event->y == y && event->z == z)
            return &p->events[i];
    }
    return NULL;
}

wick_pipeline_stats gen_stats(test_pipeline *p) {
    wick_pipeline_stats stats = {.size = sizeof stats};
    assert_ok(PIPELINE_CALL(p, pipeline_stats, &stats));
    return stats;
}

wick_stage_stats gen_stage_stats(test_pipeline *p, uint32_t stage) {
    wick_stage_stats stats = {.size = sizeof stats};
    assert_ok(PIPELINE_CALL(p, stage_stats, stage, &stats));
    return stats;
}

wick_cube_info gen_cube_info(test_pipeline *p, int32_t x, int32_t y, int32_t z) {
    wick_cube_info info = {.size = sizeof info};
    assert_ok(PIPELINE_CALL(p, cube_info, x, y, z, &info));
    return info;
}

void gen_request_shuffled(test_pipeline *p, int width, int height, int depth, prng *rng) {
    int order[MAX_EVENTS] = {0};
    const int count = width * height * depth;
    for (int i = 0; i < count; i++) {
        const int other = rng_below(rng, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    for (int i = 0; i < count; i++)
        gen_request(p, order[i] % width, order[i] / width / depth, order[i] / width % depth, 0);
}

uint64_t gen_hash(const test_pipeline *p) {
    uint64_t sum = 0;
    for (const cube_event *next = p->events; next < p->events + p->event_count; next++)
        sum += XXH3_64bits_withSeed(&next->event.x, sizeof(int32_t[3]), next->hash);
    return sum;
}
