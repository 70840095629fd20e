#include "plane/ambients.h"

static wick_status check_options(const tile_plane *p, const wick_ambient_options *options,
                                 wick_error *error) {
    TRY(tile_plane_check_tile(p, options->x, options->y, error));
    return plane_check_colour(options->colour, error);
}

static void place(ambient *a, const wick_ambient_options *options) {
    a->x = options->x;
    a->y = options->y;
    a->colour = options->colour;
    events_mark(&a->base.plane->events, &a->base.news);
}

wick_status ambient_add(tile_plane *p, const wick_ambient_options *options, wick_handle *handle,
                        wick_error *error) {
    TRY(check_options(p, options, error));
    ambient *a = mem_alloc(&p->engine->services, sizeof *a);
    if (!a)
        return fail_memory(error);
    const wick_status status = plane_name(p->engine, HANDLE_AMBIENT, a, handle, error);
    if (status != WICK_OK) {
        mem_free(&p->engine->services, a, sizeof *a);
        return status;
    }
    *a = (ambient){.base = {.plane = p, .handle = *handle}};
    list_append(&p->ambients, &a->base.link);
    p->ambient_count++;
    place(a, options);
    return WICK_OK;
}

wick_status ambient_set(ambient *a, const wick_ambient_options *options, wick_error *error) {
    TRY(check_options(a->base.plane, options, error));
    if (options->x != a->x || options->y != a->y || options->colour != a->colour)
        place(a, options);
    return WICK_OK;
}

void ambient_remove(ambient *a) {
    tile_plane *p = a->base.plane;
    handle_drop(&p->engine->handles, a->base.handle);
    list_remove(&a->base.news.link);
    list_remove(&a->base.link);
    p->ambient_count--;
    mem_free(&p->engine->services, a, sizeof *a);
}

void ambients_room_changed(tile_plane *p, uint32_t tile) {
    p->room_changed_in[p->rooms.part_of[tile]] = p->round;
    p->rooms_changed = true;
}

void ambients_gather_news(tile_plane *p) {
    if (!p->rooms_changed)
        return;
    LIST_EACH (at, &p->ambients) {
        ambient *a = CONTAINER_OF(at, ambient, base.link);
        if (ambient_room_changed(a))
            events_mark(&p->events, &a->base.news);
    }
    p->round++;
    p->rooms_changed = false;
}

void ambient_tell(ambient *a, event_batch *batch) {
    batch_add(batch, &(wick_event){.kind = WICK_EVENT_PLANE_AMBIENT,
                                   .x = a->x,
                                   .y = a->y,
                                   .subject = a->base.handle});
    list_remove(&a->base.news.link);
}
