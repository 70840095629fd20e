#include "module/viewer.h"

#include <unistd.h>

static uint32_t chunk_count(const viewer *v) {
    return (uint32_t)(v->w->blocks.width * v->w->blocks.depth);
}

static uint32_t section_count(const viewer *v) {
    return (uint32_t)v->w->blocks.height / 16 + 2;
}

static uint8_t *array_of(const viewer *v, wick_chunk_pos at, uint32_t section, uint32_t kind) {
    const size_t chunk = (size_t)model_chunk(&v->w->blocks, at.x, at.z);
    return v->light[(chunk * section_count(v) + section) * 2 + kind];
}

void viewer_init(viewer *v, test_world *w) {
    *v = (viewer){.w = w};
    v->light = must_allocate(2 * (size_t)chunk_count(v) * section_count(v), WICK_LIGHT_BYTES);
    v->changed = must_allocate(chunk_count(v), sizeof *v->changed);
    v->buffer = must_allocate(WICK_PACKET_BYTES((uint32_t)w->blocks.height), 1);
}

void viewer_free(viewer *v) {
    viewer_stop(v);
    free(v->light);
    free(v->changed);
    free(v->buffer);
}

static void send_packet(viewer *v, wick_chunk_pos at, const wick_light_packet *packet) {
    require_in_callback(packet->version > v->cursor);
    for (uint32_t kind = 0; kind < 2; kind++) {
        const uint8_t *next = packet->arrays[kind];
        for (uint32_t i = 0; i < section_count(v); i++) {
            if (packet->masks[kind][i / 64] >> i % 64 & 1) {
                memcpy(array_of(v, at, i, kind), next, WICK_LIGHT_BYTES);
                next += WICK_LIGHT_BYTES;
                v->sections++;
            } else if (packet->empty_masks[kind][i / 64] >> i % 64 & 1) {
                memset(array_of(v, at, i, kind), 0, WICK_LIGHT_BYTES);
                v->sections++;
            }
        }
    }
}

// docs/live-worlds.md shows this function.
static wick_status send_changes(const wick_light_api *light, wick_engine *engine, wick_handle world,
                                viewer *player, uint32_t loaded_chunks, uint32_t height) {
    uint32_t count;
    uint64_t latest;
    wick_status status =
        light->read_changes(engine, world, player->cursor, player->changed, loaded_chunks,
                            sizeof(wick_chunk_pos), &count, &latest, NULL);
    for (uint32_t i = 0; status == WICK_OK && i < count; i++) {
        const wick_chunk_pos at = player->changed[i];
        wick_light_packet packet = {.size = sizeof packet};
        status = light->read_packet(engine, world, at.x, at.z, player->cursor, player->buffer,
                                    WICK_PACKET_BYTES(height), &packet, NULL);
        if (status == WICK_OK)
            send_packet(player, at, &packet);
        else if (status == WICK_NOT_READY) // it has been unloaded since
            status = WICK_OK;
    }
    if (status == WICK_OK)
        player->cursor = latest;
    return status;
}

void viewer_catch_up(viewer *v) {
    const test_host *host = v->w->host;
    require_in_callback(send_changes(&host->light, host->loader.engine, v->w->handle, v,
                                     chunk_count(v), (uint32_t)v->w->blocks.height) == WICK_OK);
}

static void *keep_reading(void *context) {
    viewer *v = context;
    const test_host *host = v->w->host;
    const model *blocks = &v->w->blocks;
    for (prng rng = {v->cursor}; v->reading; usleep(200)) {
        viewer_catch_up(v);
        const wick_chunk_pos at = model_chunk_pos(blocks, rng_below(&rng, (int)chunk_count(v)));
        const int32_t y = blocks->min_y + rng_below(&rng, blocks->height);
        uint32_t level;
        const wick_status status =
            rng_chance(&rng, 50)
                ? host->light.read_level(host->loader.engine, v->w->handle, WICK_SKY_LIGHT,
                                         at.x * 16, y, at.z * 16, &level, NULL)
                : host->light.read_light(host->loader.engine, v->w->handle, WICK_BLOCK_LIGHT, at.x,
                                         y >> 4, at.z, v->buffer, &level, NULL, NULL);
        require_in_callback(status == WICK_OK ? level <= WICK_LEVEL_MIXED
                                              : status == WICK_NOT_READY);
    }
    return NULL;
}

void viewer_start(viewer *v) {
    if (!atomic_exchange(&v->reading, true))
        assert_int_equal(pthread_create(&v->thread, NULL, keep_reading, v), 0);
}

void viewer_stop(viewer *v) {
    if (atomic_exchange(&v->reading, false))
        pthread_join(v->thread, NULL);
}

static void check_chunk(viewer *v, wick_chunk_pos at) {
    for (uint32_t i = 0; i < 2 * section_count(v); i++) {
        const int32_t y = v->w->blocks.min_y / 16 - 1 + (int32_t)i / 2;
        uint8_t queried[WICK_LIGHT_BYTES], read[WICK_LIGHT_BYTES];
        uint32_t level, read_level;
        assert_ok(
            WORLD_CALL(v->w, light.read_light, i % 2, at.x, y, at.z, read, &read_level, NULL));
        assert_ok(WORLD_CALL(v->w, light.get_light, i % 2, at.x, y, at.z, queried, &level));
        assert_int_equal(read_level, level);
        if (level != WICK_LEVEL_MIXED)
            memset(queried, (int)level * 0x11, sizeof queried);
        require(memcmp(array_of(v, at, i / 2, i % 2), queried, sizeof queried) == 0 &&
                    (level != WICK_LEVEL_MIXED || memcmp(read, queried, sizeof read) == 0),
                "section %d, %d, %d differs", at.x, y, at.z);
    }
}

void viewer_check(viewer *v) {
    viewer_stop(v);
    viewer_catch_up(v);
    for (uint32_t i = 0; i < chunk_count(v); i++) {
        const wick_chunk_pos at = model_chunk_pos(&v->w->blocks, (int)i);
        if (world_chunk_flags(v->w, at.x, at.z) & WICK_CHUNK_LIT)
            check_chunk(v, at);
    }
}
