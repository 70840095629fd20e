#include "support/live_host.h"

#include "support/check.h"
#include "support/reference.h"

static int section_count(const live_host *host) {
    return host->blocks.height / 16 + 2;
}

static host_chunk *chunk_at(const live_host *host, int32_t x, int32_t z) {
    const int index = model_chunk(&host->blocks, x, z);
    require(index >= 0, "chunk %d, %d is outside the world", x, z);
    return &host->chunks[index];
}

static uint8_t *array_at(const live_host *host, uint32_t kind, int32_t x, int32_t y, int32_t z) {
    return chunk_at(host, x, z)->light[(y - host->blocks.min_y / 16 + 1) * 2 + (int)kind];
}

static wick_status view_light(void *context, void *chunk, uint32_t kind, int32_t section_y,
                              const uint8_t **array, uint32_t *level) {
    const wick_chunk_pos *at = chunk;
    const uint8_t *held = array_at(context, kind, at->x, section_y, at->z);
    // Uniform light is lent now as a level and now as an array.
    const bool uniform = held[0] % 17 == 0 && memcmp(held, held + 1, WICK_LIGHT_BYTES - 1) == 0;
    *array = uniform && section_y % 2 ? NULL : held;
    *level = held[0] & 15;
    return WICK_OK;
}

void live_host_attach(live_host *host, rig *r) {
    model *blocks = &host->blocks;
    wick_supplier supplier = model_supplier(blocks);
    supplier.view_light = host->lends_light ? view_light : NULL;
    const wick_world_options options = {.size = sizeof options,
                                        .flags = blocks->flags | WICK_WORLD_BOUNDED,
                                        .min_y = blocks->min_y,
                                        .height = (uint32_t)blocks->height,
                                        .supplier = &supplier,
                                        .min_chunk_x = blocks->first_x,
                                        .min_chunk_z = blocks->first_z,
                                        .max_chunk_x = blocks->first_x + blocks->width - 1,
                                        .max_chunk_z = blocks->first_z + blocks->depth - 1,
                                        .area_chunks = host->area_chunks};
    host->r = r;
    assert_ok(wick_bind(&r->wick, WICK_WORLD_API, &host->api, sizeof host->api, &error));
    assert_ok(host->api.create_world(r->wick.engine, &options, &host->world, &error));
}

void live_host_init(live_host *host, rig *r) {
    const int count = host->blocks.width * host->blocks.depth;
    host->chunks = must_allocate((size_t)count, sizeof *host->chunks);
    for (int i = 0; i < count; i++) {
        host->chunks[i].light = must_allocate(2 * (size_t)section_count(host), WICK_LIGHT_BYTES);
        host->blocks.present[i] = false;
    }
    live_host_attach(host, r);
}

void live_host_free(live_host *host) {
    for (int i = 0; i < host->blocks.width * host->blocks.depth; i++)
        free(host->chunks[i].light);
    free(host->chunks);
    model_free(&host->blocks);
}

live_rig *live_rig_open(int width, int depth, int height, rig_options options) {
    live_rig *both = must_allocate(1, sizeof *both);
    model *blocks = &both->host.blocks;
    *blocks = (model){.width = width, .depth = depth, .height = height};
    model_init(blocks);
    for (size_t i = model_index(blocks, 0, 0, 0); i < model_index(blocks, 0, 8, 0); i++)
        blocks->cells[i] = TOY_STONE;
    both->host.lends_light = true;
    rig_open(&both->r, options);
    live_host_init(&both->host, &both->r);
    return both;
}

void live_rig_close(live_rig *both) {
    rig_close(&both->r);
    live_host_free(&both->host);
    free(both);
}

void live_load(live_host *host, int32_t x, int32_t z, uint32_t priority) {
    host_chunk *chunk = chunk_at(host, x, z);
    const uint32_t flags = chunk->trusted ? WICK_LOAD_TRUSTED : 0;
    host->blocks.present[model_chunk(&host->blocks, x, z)] = true;
    chunk->excluded = false;
    assert_ok(
        host->api.load_chunk(host->r->wick.engine, host->world, x, z, flags, priority, &error));
}

void live_load_all(live_host *host) {
    const model *blocks = &host->blocks;
    for (int i = 0; i < blocks->width * blocks->depth; i++)
        live_load(host, blocks->first_x + i % blocks->width, blocks->first_z + i / blocks->width,
                  0);
}

void live_unload(live_host *host, int32_t x, int32_t z) {
    bool *loaded = &host->blocks.present[model_chunk(&host->blocks, x, z)];
    if (!*loaded)
        return;
    uint32_t trusted;
    assert_ok(host->api.unload_chunk(host->r->wick.engine, host->world, x, z, &trusted, &error));
    *loaded = false;
    host_chunk *chunk = chunk_at(host, x, z);
    chunk->trusted = trusted;
    for (int i = 0; i < section_count(host) && !trusted; i++)
        for (uint32_t kind = 0; kind < (host->blocks.flags & WICK_WORLD_NO_SKY ? 1U : 2U); kind++)
            memset(chunk->light[i * 2 + (int)kind], 0x5A, WICK_LIGHT_BYTES);
}

void live_set(live_host *host, int32_t x, int32_t y, int32_t z, uint32_t state) {
    model_set(&host->blocks, x, y, z, state);
    assert_ok(host->api.block_changed(host->r->wick.engine, host->world, x, y, z, &error));
}

static void apply(live_host *host, const wick_event *event) {
    if (event->kind == WICK_EVENT_LIGHT_STALE) {
        chunk_at(host, event->x, event->z)->trusted = false;
        host->stale_events++;
    }
    if (event->kind != WICK_EVENT_LIGHT)
        return;
    uint8_t *held = array_at(host, event->detail, event->x, event->y, event->z);
    assert_true(host->blocks.present[model_chunk(&host->blocks, event->x, event->z)]);
    assert_int_equal(event->data != NULL, event->value == WICK_LEVEL_MIXED);
    uint8_t uniform[WICK_LIGHT_BYTES];
    const void *light =
        event->data ? event->data : memset(uniform, (int)event->value * 17, sizeof uniform);
    host->light_events++;
    host->repeats += memcmp(held, light, WICK_LIGHT_BYTES) == 0;
    memcpy(held, light, WICK_LIGHT_BYTES);
}

uint32_t live_poll(live_host *host, uint32_t capacity, wick_status *status) {
    wick_event *events = must_allocate(capacity, sizeof *events);
    uint32_t count = 0;
    const wick_status polled = host->api.poll_events(host->r->wick.engine, host->world, events,
                                                     capacity, sizeof *events, &count, NULL);
    if (status)
        *status = polled;
    else
        assert_int_equal(polled, WICK_OK);
    assert_true(polled == WICK_OK || count == 0);
    for (uint32_t i = 0; i < count; i++)
        apply(host, &events[i]);
    free(events);
    return count;
}

void live_poll_all(live_host *host) {
    while (live_poll(host, 37, NULL) > 0)
        continue;
}

wick_tick_report live_tick(live_host *host, uint64_t units) {
    const wick_tick tick = {.size = sizeof tick, .units = units};
    wick_tick_report report = {.size = sizeof report};
    assert_ok(host->api.tick(host->r->wick.engine, host->world, &tick, &report, &error));
    return report;
}

void live_settle(live_host *host) {
    const wick_tick tick = {.size = sizeof tick, .flags = WICK_TICK_WAIT};
    wick_tick_report report = {.size = sizeof report};
    assert_ok(host->api.tick(host->r->wick.engine, host->world, &tick, &report, &error));
    assert_int_equal(report.pending, 0);
    live_poll_all(host);
}

uint32_t live_flags(live_host *host, int32_t x, int32_t z) {
    uint32_t flags = 0;
    assert_ok(
        host->r->light.get_chunk_flags(host->r->wick.engine, host->world, x, z, &flags, &error));
    return flags;
}

wick_light_stats live_stats(live_host *host) {
    wick_light_stats stats = {.size = sizeof stats};
    assert_ok(host->r->light.light_stats(host->r->wick.engine, host->world, &stats, &error));
    return stats;
}

uint32_t live_level(const live_host *host, uint32_t kind, int32_t x, int32_t y, int32_t z) {
    return wick_nibble(array_at(host, kind, x >> 4, y >> 4, z >> 4), wick_cell_index(x, y, z));
}

static bool surrounded(const live_host *host, int32_t x, int32_t z) {
    for (int i = 0; i < 9; i++) {
        const int index = model_chunk(&host->blocks, x + i % 3 - 1, z + i / 3 - 1);
        if (index >= 0 && !host->blocks.present[index] && !host->chunks[index].excluded)
            return false;
    }
    return true;
}

static void check_chunk(const live_host *host, const model *whole, uint8_t *const expected[2],
                        int32_t x, int32_t z) {
    const uint8_t *arrays[WICK_MAX_HEIGHT / 16 + 2];
    const wick_chunk_light light = {.x = x,
                                    .z = z,
                                    .first_section = whole->min_y / 16 - 1,
                                    .section_count = (uint32_t)section_count(host),
                                    .arrays = {arrays, arrays}};
    for (uint32_t kind = 0; kind < 2; kind++) {
        for (int i = 0; i < section_count(host); i++)
            arrays[i] = array_at(host, kind, x, light.first_section + i, z);
        char message[200];
        require(reference_matches(whole, expected[kind], kind, &light, message), "seed %llu: %s",
                (unsigned long long)whole->view_seed, message);
    }
}

void live_check(live_host *host) {
    // Complete light is that of the whole world, loaded or not.
    model whole = host->blocks;
    const int count = whole.width * whole.depth;
    whole.present = must_allocate((size_t)count, sizeof(bool));
    for (int i = 0; i < count; i++)
        whole.present[i] = !host->chunks[i].excluded;
    uint8_t *const expected[2] = {reference_light(&whole, 0), reference_light(&whole, 1)};
    for (int i = 0; i < count; i++) {
        const int32_t x = whole.first_x + i % whole.width, z = whole.first_z + i / whole.width;
        if (!host->blocks.present[i])
            continue;
        const uint32_t flags = live_flags(host, x, z);
        assert_true(flags & WICK_CHUNK_LIT && flags & WICK_CHUNK_SETTLED);
        assert_true(flags & WICK_CHUNK_COMPLETE || !surrounded(host, x, z));
        if (flags & WICK_CHUNK_COMPLETE)
            check_chunk(host, &whole, expected, x, z);
    }
    free(expected[0]);
    free(expected[1]);
    free(whole.present);
}
