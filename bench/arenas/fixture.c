#include "arenas/fixture.h"

#include <stdlib.h>
#include <string.h>

#include "harness/memory.h"
#include "live/places.h"

enum { EVENTS_PER_POLL = 64, WORLDS_AT_ONCE = 64 };

static uint32_t chunk_count(const arena_server *server) {
    return server->area.width * server->area.depth;
}

static bool copy_chunk(arena_server *server, wick_chunk_pos at, mc_error *why) {
    const int32_t first = server->area.min_y / 16;
    for (int32_t y = first; y < first + (int32_t)server->area.height / 16; y++) {
        const wick_view view = terrain_view_at(server->land, at.x, y, at.z);
        if (!SERVER_CALL(server, why, stores.set_section, server->map, at.x, y, at.z, &view))
            return false;
    }
    return true;
}

static bool make_map(arena_server *server, mc_error *why) {
    const wick_store_options options = area_store_options(&server->area);
    bool made = SERVER_CALL(server, why, stores.create_store, &options, &server->map);
    for (uint32_t i = 0; made && i < chunk_count(server); i++)
        made = copy_chunk(server, area_chunk_at(&server->area, i), why);
    return made && SERVER_CALL(server, why, stores.relight, server->map);
}

static bool find_ground(arena_server *server, mc_error *why) {
    const queue_area *area = &server->area;
    const uint32_t columns = 256 * chunk_count(server);
    server->places = bench_allocate(columns, sizeof *server->places);
    for (uint32_t column = 0; column < columns; column++) {
        wick_block_pos *at = &server->places[server->place_count];
        *at = (wick_block_pos){.x = area->x * 16 + (int32_t)(column % (area->width * 16)),
                               .z = area->z * 16 + (int32_t)(column / (area->width * 16))};
        server->place_count += on_the_ground(server->land, at);
    }
    return server->place_count > 0 || mc_fail(why, "the map has no ground for a torch");
}

bool arena_server_open(arena_server *server, const bench *run, const terrain *land, uint32_t side,
                       unsigned workers, mc_error *why) {
    *server = (arena_server){.land = land, .area = land->area};
    server->area.width = side < land->area.width ? side : land->area.width;
    server->area.depth = side < land->area.depth ? side : land->area.depth;
    session *wick = &server->wick;
    return mc_blocks_parse(land->blocks, "torch", &server->torch, why) &&
           bench_open(run, wick, mc_blocks_registry(land->blocks), workers, false, why) &&
           session_bind(wick, WICK_WORLD_API, &server->worlds, sizeof server->worlds, why) &&
           session_bind(wick, WICK_STORE_API, &server->stores, sizeof server->stores, why) &&
           make_map(server, why) && find_ground(server, why);
}

void arena_server_close(arena_server *server) {
    if (server->wick.loader.engine)
        session_close(&server->wick);
    free(server->arenas);
    free(server->places);
    *server = (arena_server){0};
}

static bool open_arena(arena_server *server, game_arena *added, mc_error *why) {
    *added = (game_arena){0};
    if (!SERVER_CALL(server, why, stores.clone_store, server->map, &added->store))
        return false;
    const wick_world_options options = {.size = sizeof options, .store = added->store};
    bool loaded = SERVER_CALL(server, why, worlds.create_world, &options, &added->world);
    for (uint32_t i = 0; loaded && i < chunk_count(server); i++) {
        const wick_chunk_pos at = area_chunk_at(&server->area, i);
        loaded = SERVER_CALL(server, why, worlds.load_chunk, added->world, at.x, at.z, 0, 0);
    }
    return loaded;
}

bool arenas_add(arena_server *server, uint32_t count, mc_error *why) {
    server->arenas = bench_resize(server->arenas, server->count + count, sizeof(game_arena));
    for (uint32_t i = 0; i < count; i++)
        if (!open_arena(server, &server->arenas[server->count++], why))
            return false;
    return true;
}

static bool destroy_arena(arena_server *server, uint32_t index, mc_error *why) {
    return SERVER_CALL(server, why, worlds.destroy_world, server->arenas[index].world) &&
           SERVER_CALL(server, why, stores.destroy_store, server->arenas[index].store);
}

bool arena_replace(arena_server *server, uint32_t index, mc_error *why) {
    return destroy_arena(server, index, why) && open_arena(server, &server->arenas[index], why);
}

bool arenas_destroy_all(arena_server *server, mc_error *why) {
    while (server->count > 0)
        if (!destroy_arena(server, --server->count, why))
            return false;
    return true;
}

bool arena_change(arena_server *server, uint32_t index, mc_error *why) {
    game_arena *chosen = &server->arenas[index];
    // The two factors are primes, so that the places spread over the whole map.
    const wick_block_pos at =
        server->places[(index * 7919 + chosen->changes / 2 * 104729) % server->place_count];
    const uint32_t state = chosen->changes++ % 2 == 0
                               ? server->torch
                               : terrain_state_at(server->land, at.x, at.y, at.z);
    return SERVER_CALL(server, why, stores.set_block, chosen->store, at.x, at.y, at.z, state);
}

bool arena_poll(arena_server *server, wick_handle world, mc_error *why) {
    wick_event events[EVENTS_PER_POLL];
    for (uint32_t count = 1; count > 0;)
        if (!SERVER_CALL(server, why, worlds.poll_events, world, events, EVENTS_PER_POLL,
                         sizeof *events, &count))
            return false;
    return true;
}

bool arenas_poll_named(arena_server *server, mc_error *why) {
    wick_handle named[WORLDS_AT_ONCE];
    for (uint32_t count = 1; count > 0;) {
        if (!SERVER_CALL(server, why, worlds.worlds_with_events, named, WORLDS_AT_ONCE, &count))
            return false;
        for (uint32_t i = 0; i < count; i++)
            if (!arena_poll(server, named[i], why))
                return false;
    }
    return true;
}

bool arenas_settle(arena_server *server, mc_error *why) {
    const wick_tick limits = {.size = sizeof limits, .flags = WICK_TICK_WAIT};
    for (uint32_t i = 0; i < server->count; i++)
        if (!SERVER_CALL(server, why, worlds.tick, server->arenas[i].world, &limits, NULL) ||
            !arena_poll(server, server->arenas[i].world, why))
            return false;
    return true;
}

// An arena's blocks and light, read beforehand as a callback may not call the engine.
typedef struct snapshot {
    const queue_area *area;
    wick_view *views;                   // by chunk and section
    uint8_t (*light)[WICK_LIGHT_BYTES]; // by chunk, kind and section, with the two outer ones
    bool differs;
} snapshot;

static size_t index_of(const queue_area *area, int32_t x, int32_t z) {
    return (size_t)(z - area->z) * area->width + (size_t)(x - area->x);
}

static wick_status acquire(void *context, int32_t x, int32_t z, uint32_t access, void **chunk) {
    (void)access;
    const snapshot *held = context;
    const queue_area *area = held->area;
    if ((uint32_t)(x - area->x) >= area->width || (uint32_t)(z - area->z) >= area->depth)
        return WICK_ABSENT;
    *chunk = &held->views[index_of(area, x, z) * (area->height / 16)];
    return WICK_OK;
}

static wick_status view_blocks(void *context, void *chunk, int32_t section_y, wick_view *view) {
    *view = ((wick_view *)chunk)[section_y - ((snapshot *)context)->area->min_y / 16];
    return WICK_OK;
}

static uint32_t kinds_of(const queue_area *area) {
    return area->flags & WICK_WORLD_NO_SKY ? 1 : 2;
}

static wick_status compare_chunk(void *context, const wick_chunk_light *light) {
    snapshot *held = context;
    const size_t first = index_of(held->area, light->x, light->z) * 2 * light->section_count;
    uint8_t uniform[WICK_LIGHT_BYTES];
    for (uint32_t i = 0; i < kinds_of(held->area) * light->section_count; i++) {
        const uint32_t kind = i / light->section_count, section = i % light->section_count;
        const uint8_t *expected = light->arrays[kind][section];
        if (!expected)
            expected = memset(uniform, light->levels[kind][section] * 17, sizeof uniform);
        held->differs |= memcmp(held->light[first + i], expected, WICK_LIGHT_BYTES) != 0;
    }
    return WICK_OK;
}

static bool read_chunk(arena_server *server, wick_handle store, uint32_t index, snapshot *held,
                       mc_error *why) {
    const wick_chunk_pos at = area_chunk_at(&server->area, index);
    const uint32_t sections = server->area.height / 16;
    const int32_t bottom = server->area.min_y / 16;
    for (uint32_t i = 0; i < sections; i++) {
        wick_view *view = &held->views[index * sections + i];
        view->size = sizeof *view;
        if (!SERVER_CALL(server, why, stores.view_blocks, store, at.x, bottom + (int32_t)i, at.z,
                         view))
            return false;
    }
    for (uint32_t i = 0, level; i < kinds_of(&server->area) * (sections + 2); i++) {
        uint8_t *array = held->light[index * 2 * (sections + 2) + i];
        if (!SERVER_CALL(server, why, stores.get_light, store, i / (sections + 2), at.x,
                         bottom - 1 + (int32_t)(i % (sections + 2)), at.z, array, &level))
            return false;
        held->differs |= level == WICK_LEVEL_ABSENT;
        if (level != WICK_LEVEL_MIXED)
            memset(array, (int)level * 17, WICK_LIGHT_BYTES);
    }
    return true;
}

bool arena_verify(arena_server *server, uint32_t index, mc_error *why) {
    const size_t count = chunk_count(server), sections = server->area.height / 16;
    snapshot held = {.area = &server->area,
                     .views = bench_allocate(count * sections, sizeof(wick_view)),
                     .light = bench_allocate(count * 2 * (sections + 2), WICK_LIGHT_BYTES)};
    wick_chunk_pos *chunks = bench_allocate(count, sizeof *chunks);
    bool read = true;
    for (uint32_t i = 0; read && i < count; i++) {
        chunks[i] = area_chunk_at(&server->area, i);
        read = read_chunk(server, server->arenas[index].store, i, &held, why);
    }
    const wick_supplier supplier = {
        .size = sizeof supplier, .context = &held, .acquire = acquire, .view_blocks = view_blocks};
    const wick_light_job job = {.size = sizeof job,
                                .flags = server->area.flags,
                                .min_y = server->area.min_y,
                                .height = server->area.height,
                                .supplier = &supplier,
                                .context = &held,
                                .deliver = compare_chunk};
    const bool compared = read && SERVER_CALL(server, why, wick.light.light_chunks, &job, chunks,
                                              (uint32_t)count, sizeof *chunks);
    free(chunks);
    free(held.views);
    free(held.light);
    return compared && (!held.differs ||
                        mc_fail(why, "the light of arena %u is not what its blocks give", index));
}
