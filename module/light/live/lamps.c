#include "light/live/lamps.h"

#include "light/live/cache.h"
#include "light/live/queue.h"

static bool shines(const lamp *light) {
    return light->level > 0 && world_check_section(light->world, light->at.y >> 4, NULL) == WICK_OK;
}

bool lamps_to_sparks(world *w, const chunk *at, kept *cache) {
    uint32_t count = 0;
    for (const lamp *light = record_of(at)->lamps; light; light = light->next)
        count += shines(light);
    if (!cache_resize_sparks(w, cache, count))
        return false;
    for (const lamp *light = record_of(at)->lamps; light; light = light->next)
        if (shines(light))
            cache->sparks[--count] =
                (spark){.section = (uint16_t)world_section_index(w, light->at.y >> 4),
                        .cell = (uint16_t)wick_cell_index(light->at.x, light->at.y, light->at.z),
                        .level = (uint16_t)light->level};
    return true;
}

static int32_t steps_to(int32_t from, int32_t chunk_coordinate) {
    const int32_t low = chunk_coordinate * 16, high = low + 15;
    return from < low ? low - from : from > high ? from - high : 0;
}

bool lamps_reach(const world *w, const chunk *at) {
    for (int i = 0; i < NEIGHBOURHOOD && live_of(w)->lamp_count > 0; i++)
        for (const lamp *light = at->neighbours[i] ? record_of(at->neighbours[i])->lamps : NULL;
             light; light = light->next)
            if (shines(light) &&
                steps_to(light->at.x, at->x) + steps_to(light->at.z, at->z) < (int32_t)light->level)
                return true;
    return false;
}

static void move_in(lamp *light, chunk *home) {
    light->home = home;
    light->link = &record_of(home)->lamps;
    light->next = *light->link;
    *light->link = light;
    if (light->next)
        light->next->link = &light->next;
}

static void move_out(lamp *light) {
    *light->link = light->next;
    if (light->next)
        light->next->link = light->link;
    world_unpin_chunk(light->world, light->home);
}

// Trusted light never holds a lamp's, so unloaded neighbours do not go stale.
static void announce(const lamp *light) {
    world *w = light->world;
    if (!shines(light))
        return;
    w->change_number++;
    if (chunk_loaded(light->home)) {
        record_of(light->home)->lamps_moved = true;
        mark_changed(w, light->home);
    } else {
        mark_dirty_around(w, light->home, w->change_number);
    }
}

static wick_status check_level(uint32_t level, wick_error *error) {
    return level <= 15 ? WICK_OK : fail(error, WICK_INVALID, "the level is %u, not 0 to 15", level);
}

static wick_status hold_home(world *w, wick_block_pos at, chunk **home, wick_error *error) {
    TRY(world_check_chunk(w, at.x >> 4, at.z >> 4, error));
    *home = world_pin_chunk(w, at.x >> 4, at.z >> 4);
    return *home ? WICK_OK : fail_memory(error);
}

wick_status lamp_create(world *w, wick_block_pos at, uint32_t level, lamp **out,
                        wick_error *error) {
    TRY(check_level(level, error));
    chunk *home;
    TRY(hold_home(w, at, &home, error));
    *out = mem_alloc(&w->engine->services, sizeof **out);
    if (!*out) {
        world_unpin_chunk(w, home);
        return fail_memory(error);
    }
    **out = (lamp){.world = w, .at = at, .level = level};
    move_in(*out, home);
    live_of(w)->lamp_count++;
    return WICK_OK;
}

void lamp_destroy(lamp *light) {
    wick_engine *engine = light->world->engine;
    handle_drop(&engine->handles, light->handle);
    live_of(light->world)->lamp_count--;
    move_out(light);
    mem_free(&engine->services, light, sizeof *light);
}

wick_status lamps_add(wick_engine *engine, wick_handle world_handle, int32_t x, int32_t y,
                      int32_t z, uint32_t level, wick_handle *handle, wick_error *error) {
    if (!handle)
        return fail(error, WICK_INVALID, "add_light needs somewhere to put the handle");
    world *w;
    TRY(live_enter(engine, world_handle, &w, error));
    lamp *light;
    wick_status status = lamp_create(w, (wick_block_pos){x, y, z}, level, &light, error);
    if (status != WICK_OK)
        return world_leave(w, status);
    status = handle_make(&engine->handles, HANDLE_LIGHT, light, &light->handle, error);
    if (status == WICK_OK) {
        *handle = light->handle;
        announce(light);
    } else {
        lamp_destroy(light);
    }
    return world_leave(w, status);
}

// Finds a lamp and enters its world.
static wick_status enter_lamp(wick_engine *engine, wick_handle handle, lamp **out,
                              wick_error *error) {
    TRY(engine_check(engine, error));
    *out = handle_peek(&engine->handles, handle, HANDLE_LIGHT);
    if (!*out)
        return fail_stale_handle(handle, "light", error);
    world *w;
    return world_enter(engine, (*out)->world->handle, &w, error);
}

wick_status lamps_move(wick_engine *engine, wick_handle handle, int32_t x, int32_t y, int32_t z,
                       wick_error *error) {
    lamp *light;
    TRY(enter_lamp(engine, handle, &light, error));
    if (light->at.x == x && light->at.y == y && light->at.z == z)
        return world_leave(light->world, WICK_OK);
    const wick_block_pos to = {x, y, z};
    chunk *home;
    const wick_status status = hold_home(light->world, to, &home, error);
    if (status == WICK_OK) {
        announce(light);
        move_out(light);
        light->at = to;
        move_in(light, home);
        announce(light);
    }
    return world_leave(light->world, status);
}

wick_status lamps_set_level(wick_engine *engine, wick_handle handle, uint32_t level,
                            wick_error *error) {
    TRY(check_level(level, error));
    lamp *light;
    TRY(enter_lamp(engine, handle, &light, error));
    if (light->level != level) {
        announce(light);
        light->level = level;
        announce(light);
    }
    return world_leave(light->world, WICK_OK);
}

wick_status lamps_remove(wick_engine *engine, wick_handle handle, wick_error *error) {
    lamp *light;
    TRY(enter_lamp(engine, handle, &light, error));
    world *w = light->world;
    announce(light);
    lamp_destroy(light);
    return world_leave(w, WICK_OK);
}
