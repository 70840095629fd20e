// Polling a world's events.

#include <wick/light.h>

#include "world/world.h"

// A poll drains notices well ahead of the events that it gives, so that theirs still merge.
enum { NOTICES_PER_EVENT = 16 };

static void emit_stale(world *w, event_batch *batch) {
    while (w->stale.tiles > 0 && !batch_full(batch)) {
        wick_event event = {.kind = WICK_EVENT_LIGHT_STALE};
        chunk_set_pop(&w->stale, &w->engine->services, &event.x, &event.z);
        batch_add(batch, &event);
    }
    if (w->stale.tiles == 0)
        list_remove(&w->stale_events.link);
}

// Only a world that keeps light has markers.
static bool emit(void *context, event_node *marker, event_batch *batch) {
    world *w = context;
    if (marker != &w->stale_events)
        return (w->store ? w->store->emit : w->light->emit)(w, marker, batch);
    emit_stale(w, batch);
    return true;
}

// No event means no notice is left either, so that a host which only polls before it stops has
// heard of every stale chunk. Notices that arrive meanwhile may wait.
static wick_status take_events(world *w, wick_event *events, uint32_t capacity, uint32_t stride,
                               uint32_t *count, wick_error *error) {
    if (w->light)
        w->light->on_poll(w);
    const uint64_t slice = (uint64_t)capacity * NOTICES_PER_EVENT;
    size_t left = w->notices.count;
    do {
        const size_t taken = left < slice ? left : (size_t)slice;
        if (taken > 0)
            TRY(world_drain_some_notices(w, taken, error));
        left -= taken;
        TRY(events_poll(&w->events, emit, w, events, capacity, stride, count, error));
    } while (*count == 0 && left > 0 && capacity > 0);
    return WICK_OK;
}

// The flag is set before the work is counted, and whoever adds work reads it afterwards.
static void leave_as_dormant_if_idle(world *w) {
    if (w->light)
        w->light->on_leave(w);
    run_queue_update(w);
    w->dormant = true;
    const workload left = world_workload(w);
    if (left.pending || left.running || left.waiting)
        w->dormant = false;
    world_leave_unchanged(w);
}

wick_status world_poll(world *w, wick_event *events, uint32_t capacity, uint32_t stride,
                       uint32_t *count, wick_error *error) {
    if (w->dormant) {
        world_leave_unchanged(w);
        return events_check_array(events, capacity, stride, count, error);
    }
    world_prefetch(w);
    world_prefetch_events(w);
    const wick_status status = take_events(w, events, capacity, stride, count, error);
    if (status != WICK_OK || *count > 0 || !events_are_gone(&w->events))
        return world_leave(w, status);
    leave_as_dormant_if_idle(w);
    return WICK_OK;
}
