// Adding, moving and removing dynamic lights, and scheduling the light work that follows.

#include "light/live/dynamic_lights.h"

#include <stdlib.h>

#include "light/live/chunk_state.h"
#include "light/live/queue.h"

static bool shines(const dynamic_light *light) {
    return light->level > 0 && world_check_section(light->world, light->at.y >> 4, NULL) == WICK_OK;
}

int dynamic_sources_compare(const void *left, const void *right) {
    const dynamic_source *a = left, *b = right;
    return (a->section - b->section) * (1 << 16) + (a->cell - b->cell) * 16 + (a->level - b->level);
}

bool dynamic_sources_list(const chunk *at, arena *scratch, dynamic_source **out, uint32_t *count) {
    *out = NULL;
    *count = 0;
    for (dynamic_light *light = live_of(at)->dynamic_lights; light; light = light->next) {
        *count += shines(light);
        light->has_shone = true;
    }
    if (*count == 0)
        return true;
    dynamic_source *next = *out = arena_alloc(scratch, *count * sizeof *next);
    if (!next)
        return false;
    for (const dynamic_light *light = live_of(at)->dynamic_lights; light; light = light->next)
        if (shines(light))
            *next++ = (dynamic_source){
                .section = (uint16_t)world_section_index(light->world, light->at.y >> 4),
                .cell = (uint16_t)wick_cell_index(light->at.x, light->at.y, light->at.z),
                .level = (uint16_t)light->level};
    qsort(*out, *count, sizeof *next, dynamic_sources_compare);
    return true;
}

bool dynamic_sources_replace(world *w, chunk *at, const dynamic_source *sources, uint32_t count) {
    live_chunk *live = live_of(at);
    if (count != live->source_count) {
        dynamic_source *room = count ? mem_alloc(&w->engine->services, count * sizeof *room) : NULL;
        if (count && !room)
            return false;
        mem_free(&w->engine->services, live->sources, live->source_count * sizeof *room);
        live->sources = room;
        live->source_count = count;
    }
    if (sources && count)
        memcpy(live->sources, sources, count * sizeof *sources);
    return true;
}

static int32_t steps_to(int32_t from, int32_t chunk_coordinate) {
    const int32_t low = chunk_coordinate * 16, high = low + 15;
    return from < low ? low - from : from > high ? from - high : 0;
}

bool dynamic_lights_reach(const world *w, const chunk *at) {
    for (int i = 0; i < NEIGHBOURHOOD && live_world_of(w)->dynamic_light_count > 0; i++)
        for (const dynamic_light *light =
                 at->neighbours[i] ? live_of(at->neighbours[i])->dynamic_lights : NULL;
             light; light = light->next)
            if (shines(light) &&
                steps_to(light->at.x, at->x) + steps_to(light->at.z, at->z) < (int32_t)light->level)
                return true;
    return false;
}

static void link_to_chunk(dynamic_light *light, chunk *home) {
    light->home = home;
    light->has_shone = false;
    light->link = &live_of(home)->dynamic_lights;
    light->next = *light->link;
    *light->link = light;
    if (light->next)
        light->next->link = &light->next;
}

static void unlink_from_chunk(dynamic_light *light) {
    *light->link = light->next;
    if (light->next)
        light->next->link = light->link;
    world_unpin_chunk(light->world, light->home);
}

// The neighbours of a chunk that has left may still hold the light of its dynamic lights, which
// nothing else would take away before it is back.
static bool has_left_light_behind(const chunk *home) {
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        if (has_light(home->neighbours[i]) &&
            live_of(home->neighbours[i])->departed & bit_seen_from(i))
            return true;
    return false;
}

// Schedules an update where the light now is. Light that the host has stored never includes a
// dynamic light's, so unloaded neighbours do not go stale.
static void schedule_update(dynamic_light *light) {
    world *w = light->world;
    chunk *home = light->home;
    if (!shines(light))
        return;
    w->change_number++;
    if (has_light(home) || live_of(home)->job)
        work_add(w, home, WORK_DYNAMIC, w->change_number);
    if (has_light(home) || home->presence == EXCLUDED)
        return;
    state_missing_chunk_changed(w, home);
    if (light->has_shone && has_left_light_behind(home))
        work_relight_around(w, home, w->change_number);
}

static wick_status check_level(uint32_t level, wick_error *error) {
    return level <= 15 ? WICK_OK : fail(error, WICK_INVALID, "the level is %u, not 0 to 15", level);
}

static wick_status pin_chunk_at(world *w, wick_block_pos at, chunk **home, wick_error *error) {
    TRY(world_check_chunk(w, at.x >> 4, at.z >> 4, error));
    *home = world_pin_chunk(w, at.x >> 4, at.z >> 4);
    return *home ? WICK_OK : fail_memory(error);
}

wick_status dynamic_light_create(world *w, wick_block_pos at, uint32_t level, dynamic_light **out,
                                 wick_error *error) {
    TRY(check_level(level, error));
    chunk *home;
    TRY(pin_chunk_at(w, at, &home, error));
    *out = mem_alloc(&w->engine->services, sizeof **out);
    if (!*out) {
        world_unpin_chunk(w, home);
        return fail_memory(error);
    }
    **out = (dynamic_light){.world = w, .at = at, .level = level};
    link_to_chunk(*out, home);
    live_world_of(w)->dynamic_light_count++;
    return WICK_OK;
}

void dynamic_light_destroy(dynamic_light *light) {
    wick_engine *engine = light->world->engine;
    handle_drop(&engine->handles, light->handle);
    live_world_of(light->world)->dynamic_light_count--;
    unlink_from_chunk(light);
    mem_free(&engine->services, light, sizeof *light);
}

wick_status dynamic_light_add(wick_engine *engine, wick_handle world_handle, int32_t x, int32_t y,
                              int32_t z, uint32_t level, wick_handle *handle, wick_error *error) {
    if (!handle)
        return fail(error, WICK_INVALID, "add_light needs somewhere to put the handle");
    world *w;
    TRY(live_enter(engine, world_handle, &w, error));
    dynamic_light *light;
    wick_status status = dynamic_light_create(w, (wick_block_pos){x, y, z}, level, &light, error);
    if (status != WICK_OK)
        return world_leave(w, status);
    status = handle_make(&engine->handles, HANDLE_LIGHT, light, &light->handle, error);
    if (status == WICK_OK) {
        *handle = light->handle;
        schedule_update(light);
    } else {
        dynamic_light_destroy(light);
    }
    return world_leave(w, status);
}

// Finds a light and enters its world.
static wick_status enter_light_world(wick_engine *engine, wick_handle handle, dynamic_light **out,
                                     wick_error *error) {
    TRY(engine_check(engine, error));
    *out = handle_peek(&engine->handles, handle, HANDLE_LIGHT);
    if (!*out)
        return fail_stale_handle(handle, "light", error);
    world *w;
    return world_enter(engine, (*out)->world->handle, &w, error);
}

wick_status dynamic_light_move(wick_engine *engine, wick_handle handle, int32_t x, int32_t y,
                               int32_t z, wick_error *error) {
    dynamic_light *light;
    TRY(enter_light_world(engine, handle, &light, error));
    if (light->at.x == x && light->at.y == y && light->at.z == z)
        return world_leave(light->world, WICK_OK);
    const wick_block_pos to = {x, y, z};
    chunk *home;
    const wick_status status = pin_chunk_at(light->world, to, &home, error);
    if (status == WICK_OK) {
        schedule_update(light);
        unlink_from_chunk(light);
        light->at = to;
        link_to_chunk(light, home);
        schedule_update(light);
    }
    return world_leave(light->world, status);
}

wick_status dynamic_light_set_level(wick_engine *engine, wick_handle handle, uint32_t level,
                                    wick_error *error) {
    TRY(check_level(level, error));
    dynamic_light *light;
    TRY(enter_light_world(engine, handle, &light, error));
    if (light->level != level) {
        schedule_update(light);
        light->level = level;
        schedule_update(light);
    }
    return world_leave(light->world, WICK_OK);
}

wick_status dynamic_light_remove(wick_engine *engine, wick_handle handle, wick_error *error) {
    dynamic_light *light;
    TRY(enter_light_world(engine, handle, &light, error));
    world *w = light->world;
    schedule_update(light);
    dynamic_light_destroy(light);
    return world_leave(w, WICK_OK);
}
