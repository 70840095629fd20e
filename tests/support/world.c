#include "support/world.h"

#include "support/reference.h"

static int chunk_count(const test_world *w) {
    return w->blocks.width * w->blocks.depth;
}

static int section_count(const test_world *w) {
    return w->blocks.height / 16 + 2;
}

static test_chunk *chunk_at(const test_world *w, int32_t x, int32_t z) {
    const int index = model_chunk(&w->blocks, x, z);
    require(index >= 0, "chunk %d, %d is outside the world", x, z);
    return &w->chunks[index];
}

test_world *world_new(model extent, bool lends_light, bool writable) {
    test_world *w = must_allocate(1, sizeof *w);
    w->blocks = extent;
    model_init(&w->blocks);
    w->supplier = world_supplier(w, lends_light, writable);
    w->chunks = must_allocate((size_t)chunk_count(w), sizeof *w->chunks);
    for (int i = 0; i < chunk_count(w); i++) {
        w->chunks[i].light = must_allocate(2 * (size_t)section_count(w), WICK_LIGHT_BYTES);
        w->blocks.present[i] = false;
    }
    return w;
}

void world_attach(test_world *w, test_host *host) {
    const model *blocks = &w->blocks;
    const wick_world_options options = {.size = sizeof options,
                                        .flags = blocks->flags | w->flags | WICK_WORLD_BOUNDED,
                                        .min_y = blocks->min_y,
                                        .height = (uint32_t)blocks->height,
                                        .supplier = &w->supplier,
                                        .min_chunk_x = blocks->first_x,
                                        .min_chunk_z = blocks->first_z,
                                        .max_chunk_x = blocks->first_x + blocks->width - 1,
                                        .max_chunk_z = blocks->first_z + blocks->depth - 1,
                                        .area_chunks = w->area_chunks};
    w->host = host;
    assert_ok(CALL(host, worlds.create_world, &options, &w->handle));
}

void world_free(test_world *w) {
    for (int i = 0; i < chunk_count(w); i++)
        free(w->chunks[i].light);
    free(w->chunks);
    model_free(&w->blocks);
    free(w);
}

test_world *world_open(int width, int depth, int height, host_options options) {
    test_world *w =
        world_new((model){.width = width, .depth = depth, .height = height}, true, false);
    for (size_t i = model_index(&w->blocks, 0, 0, 0); i < model_index(&w->blocks, 0, 8, 0); i++)
        w->blocks.cells[i] = TOY_STONE;
    world_attach(w, host_open(options));
    return w;
}

void world_close(test_world *w) {
    host_close(w->host);
    world_free(w);
}

void world_update_supplier(test_world *w) {
    assert_ok(WORLD_CALL(w, worlds.set_supplier, &w->supplier));
}

void world_load(test_world *w, int32_t x, int32_t z, uint32_t priority) {
    test_chunk *chunk = chunk_at(w, x, z);
    w->blocks.present[model_chunk(&w->blocks, x, z)] = true;
    chunk->excluded = false;
    assert_ok(
        WORLD_CALL(w, worlds.load_chunk, x, z, chunk->trusted ? WICK_LOAD_TRUSTED : 0, priority));
}

void world_load_all(test_world *w) {
    for (int i = 0; i < chunk_count(w); i++) {
        const wick_chunk_pos at = model_chunk_pos(&w->blocks, i);
        world_load(w, at.x, at.z, 0);
    }
}

void world_unload(test_world *w, int32_t x, int32_t z) {
    bool *loaded = &w->blocks.present[model_chunk(&w->blocks, x, z)];
    if (!*loaded)
        return;
    uint32_t trusted;
    assert_ok(WORLD_CALL(w, worlds.unload_chunk, x, z, &trusted));
    *loaded = false;
    test_chunk *chunk = chunk_at(w, x, z);
    chunk->trusted = trusted;
    // Light that may not be stored is spoiled, so that any use of it shows.
    for (int i = 0; i < section_count(w) && !trusted; i++)
        for (uint32_t kind = 0; kind < (w->blocks.flags & WICK_WORLD_NO_SKY ? 1U : 2U); kind++)
            memset(chunk->light[i * 2 + (int)kind], 0x5A, WICK_LIGHT_BYTES);
}

void world_unload_all(test_world *w) {
    for (int i = 0; i < chunk_count(w); i++) {
        const wick_chunk_pos at = model_chunk_pos(&w->blocks, i);
        world_unload(w, at.x, at.z);
    }
}

void world_set(test_world *w, int32_t x, int32_t y, int32_t z, uint32_t state) {
    model_set(&w->blocks, x, y, z, state);
    assert_ok(WORLD_CALL(w, worlds.block_changed, x, y, z));
}

static void copy_light(test_world *w, const wick_event *event) {
    uint8_t *held = world_light(w, event->detail, event->x, event->y, event->z);
    assert_true(w->blocks.present[model_chunk(&w->blocks, event->x, event->z)]);
    assert_int_equal(event->data != NULL, event->value == WICK_LEVEL_MIXED);
    uint8_t uniform[WICK_LIGHT_BYTES];
    const void *light =
        event->data ? event->data : memset(uniform, (int)event->value * 17, sizeof uniform);
    w->repeats += memcmp(held, light, WICK_LIGHT_BYTES) == 0;
    memcpy(held, light, WICK_LIGHT_BYTES);
}

static wick_status poll_once(test_world *w, uint32_t capacity, uint32_t *count, wick_error *error) {
    wick_event *events = must_allocate(capacity, sizeof *events);
    const wick_status status = w->host->worlds.poll_events(
        w->host->loader.engine, w->handle, events, capacity, sizeof *events, count, error);
    assert_true(status == WICK_OK || *count == 0);
    for (const wick_event *event = events; event < events + *count; event++) {
        TALLY(w, event->kind).count++;
        TALLY(w, event->kind).last = *event;
        if (event->kind == WICK_EVENT_LIGHT)
            copy_light(w, event);
        if (event->kind == WICK_EVENT_LIGHT_STALE)
            chunk_at(w, event->x, event->z)->trusted = false;
        if (w->listen)
            w->listen(w, event);
    }
    free(events);
    return status;
}

uint32_t world_poll(test_world *w, uint32_t capacity) {
    uint32_t count = 0;
    assert_ok(poll_once(w, capacity, &count, &error));
    return count;
}

wick_status world_try_poll_all(test_world *w, uint32_t capacity, wick_error *error) {
    wick_status status = WICK_OK;
    for (uint32_t count = 1; count > 0;)
        status = poll_once(w, capacity, &count, error);
    return status;
}

void world_poll_all(test_world *w) {
    assert_ok(world_try_poll_all(w, 37, &error));
}

wick_tick_report world_tick(test_world *w, uint64_t units) {
    wick_tick_report report = {.size = sizeof report};
    assert_ok(WORLD_CALL(w, worlds.tick, SIZED(wick_tick, .units = units), &report));
    return report;
}

void world_settle(test_world *w) {
    wick_tick_report report = {.size = sizeof report};
    assert_ok(WORLD_CALL(w, worlds.tick, SIZED(wick_tick, .flags = WICK_TICK_WAIT), &report));
    assert_int_equal(report.pending, 0);
    world_poll_all(w);
}

wick_status world_try_settle(test_world *w, wick_error *error) {
    const wick_status status = w->host->worlds.tick(
        w->host->loader.engine, w->handle, SIZED(wick_tick, .flags = WICK_TICK_WAIT), NULL, error);
    return status == WICK_OK ? world_try_poll_all(w, 16, error) : status;
}

uint32_t world_chunk_flags(test_world *w, int32_t x, int32_t z) {
    uint32_t flags = 0;
    assert_ok(WORLD_CALL(w, light.get_chunk_flags, x, z, &flags));
    return flags;
}

wick_light_stats world_light_stats(test_world *w) {
    wick_light_stats stats = {.size = sizeof stats};
    assert_ok(WORLD_CALL(w, light.light_stats, &stats));
    return stats;
}

uint8_t *world_light(const test_world *w, uint32_t kind, int32_t x, int32_t y, int32_t z) {
    return chunk_at(w, x, z)->light[(y - w->blocks.min_y / 16 + 1) * 2 + (int)kind];
}

uint32_t world_level(const test_world *w, uint32_t kind, int32_t x, int32_t y, int32_t z) {
    return wick_nibble(world_light(w, kind, x >> 4, y >> 4, z >> 4), wick_cell_index(x, y, z));
}

static bool surrounded(const test_world *w, wick_chunk_pos at) {
    for (int i = 0; i < 9; i++) {
        const int index = model_chunk(&w->blocks, at.x + i % 3 - 1, at.z + i / 3 - 1);
        if (index >= 0 && !w->blocks.present[index] && !w->chunks[index].excluded)
            return false;
    }
    return true;
}

static void check_chunk(const test_world *w, uint8_t *const expected[2], wick_chunk_pos at) {
    const uint8_t *arrays[WICK_MAX_HEIGHT / 16 + 2];
    const wick_chunk_light light = {.x = at.x,
                                    .z = at.z,
                                    .first_section = w->blocks.min_y / 16 - 1,
                                    .section_count = (uint32_t)section_count(w),
                                    .arrays = {arrays, arrays}};
    for (uint32_t kind = 0; kind < 2; kind++) {
        for (int i = 0; i < section_count(w); i++)
            arrays[i] = world_light(w, kind, at.x, light.first_section + i, at.z);
        char message[200];
        require(reference_matches(&w->blocks, expected[kind], kind, &light, message),
                "seed %llu: %s", (unsigned long long)w->blocks.view_seed, message);
    }
}

void world_check_light(test_world *w) {
    // Complete light is that of the whole world, loaded or not.
    model whole = w->blocks;
    whole.present = must_allocate((size_t)chunk_count(w), sizeof(bool));
    for (int i = 0; i < chunk_count(w); i++)
        whole.present[i] = !w->chunks[i].excluded;
    uint8_t *const expected[2] = {reference_light(&whole, 0), reference_light(&whole, 1)};
    for (int i = 0; i < chunk_count(w); i++) {
        if (!w->blocks.present[i])
            continue;
        const wick_chunk_pos at = model_chunk_pos(&whole, i);
        const uint32_t flags = world_chunk_flags(w, at.x, at.z);
        assert_true(flags & WICK_CHUNK_SETTLED);
        assert_true(flags & WICK_CHUNK_LIT ||
                    (w->flags & WICK_WORLD_COMPLETE_ONLY && !(flags & WICK_CHUNK_COMPLETE)));
        assert_true(flags & WICK_CHUNK_COMPLETE || !surrounded(w, at));
        if (flags & WICK_CHUNK_COMPLETE)
            check_chunk(w, expected, at);
    }
    free(expected[0]);
    free(expected[1]);
    free(whole.present);
}
