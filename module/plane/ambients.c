// Adding and changing ambients, and finding those whose room has changed.

#include "plane/ambients.h"

static wick_status check_options(const tile_plane *p, const wick_ambient_options *options,
                                 wick_error *error) {
    TRY(tile_plane_check_tile(p, options->x, options->y, error));
    return plane_check_colour(options->colour, error);
}

static void apply_options(ambient *a, const wick_ambient_options *options) {
    a->x = options->x;
    a->y = options->y;
    a->colour = options->colour;
    events_mark(&a->base.plane->events, &a->base.pending);
}

wick_status ambient_add(tile_plane *p, const wick_ambient_options *options, wick_handle *handle,
                        wick_error *error) {
    TRY(check_options(p, options, error));
    ambient *a = mem_alloc(&p->engine->services, sizeof *a);
    if (!a)
        return fail_memory(error);
    const wick_status status = plane_assign_handle(p->engine, HANDLE_AMBIENT, a, handle, error);
    if (status != WICK_OK) {
        mem_free(&p->engine->services, a, sizeof *a);
        return status;
    }
    *a = (ambient){.base = {.plane = p, .handle = *handle}};
    list_append(&p->ambients, &a->base.link);
    p->ambient_count++;
    apply_options(a, options);
    return WICK_OK;
}

wick_status ambient_set(ambient *a, const wick_ambient_options *options, wick_error *error) {
    TRY(check_options(a->base.plane, options, error));
    if (options->x != a->x || options->y != a->y || options->colour != a->colour)
        apply_options(a, options);
    return WICK_OK;
}

void ambient_remove(ambient *a) {
    tile_plane *p = a->base.plane;
    handle_drop(&p->engine->handles, a->base.handle);
    list_remove(&a->base.pending.link);
    list_remove(&a->base.link);
    p->ambient_count--;
    mem_free(&p->engine->services, a, sizeof *a);
}

void ambients_room_changed(tile_plane *p, uint32_t tile) {
    p->room_changed_in[p->rooms.label_of[tile]] = p->epoch;
    p->rooms_changed = true;
}

void ambients_queue_events(tile_plane *p) {
    if (!p->rooms_changed)
        return;
    LIST_EACH (at, &p->ambients) {
        ambient *a = CONTAINER_OF(at, ambient, base.link);
        if (ambient_room_changed(a))
            events_mark(&p->events, &a->base.pending);
    }
    p->epoch++;
    p->rooms_changed = false;
}

void ambient_emit(ambient *a, event_batch *batch) {
    batch_add(batch, &(wick_event){.kind = WICK_EVENT_PLANE_AMBIENT,
                                   .x = a->x,
                                   .y = a->y,
                                   .subject = a->base.handle});
    list_remove(&a->base.pending.link);
}
