// The work queue, by priority and by age, and the marks that put a chunk in it.

#include "light/live/queue.h"

// One pick in this many goes to the oldest chunk, whatever its priority, so that none starves.
enum { OLDEST_EVERY = 4 };

static void unqueue(live_world *live, chunk_light *state) {
    live->queued -= list_linked(&state->by_age);
    list_remove(&state->by_age);
    list_remove(&state->by_priority);
}

void queue_update(world *w, chunk *at) {
    live_world *live = live_of(w);
    chunk_light *state = light_of(at);
    if (!state->has_change && !(state->dirty && !state->job)) {
        unqueue(live, state);
    } else if (!list_linked(&state->by_age)) {
        list_append(&live->by_age, &state->by_age);
        list_append(&live->by_priority[at->priority], &state->by_priority);
        live->queued++;
    }
}

void queue_send_to_back(world *w, chunk *at) {
    live_world *live = live_of(w);
    chunk_light *state = light_of(at);
    if (!list_linked(&state->by_age))
        return;
    list_remove(&state->by_age);
    list_remove(&state->by_priority);
    list_append(&live->by_age, &state->by_age);
    list_append(&live->by_priority[0], &state->by_priority);
}

void queue_priority_changed(world *w, chunk *at) {
    list *link = &light_of(at)->by_priority;
    if (list_linked(link)) {
        list_remove(link);
        list_append(&live_of(w)->by_priority[at->priority], link);
    }
}

chunk *queue_pick(world *w) {
    live_world *live = live_of(w);
    if (++live->picks % OLDEST_EVERY != 0)
        for (int priority = WICK_MAX_PRIORITY; priority >= 0; priority--)
            if (!list_empty(&live->by_priority[priority]))
                return chunk_of(
                    CONTAINER_OF(live->by_priority[priority].next, chunk_light, by_priority));
    return chunk_of(CONTAINER_OF(live->by_age.next, chunk_light, by_age));
}

void mark_sky_dirty(world *w, chunk *at, uint64_t since) {
    if (!chunk_loaded(at))
        return;
    chunk_light *state = light_of(at);
    if (!state->dirty || since < state->dirty_since)
        state->dirty_since = since;
    state->dirty = true;
    queue_update(w, at);
}

void mark_dirty(world *w, chunk *at, uint64_t since) {
    mark_sky_dirty(w, at, since);
    if (chunk_loaded(at))
        light_of(at)->block_dirty = true;
}

void mark_dirty_around(world *w, chunk *at, uint64_t since) {
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        mark_dirty(w, at->neighbours[i], since);
}

void mark_changed(world *w, chunk *at) {
    chunk_light *state = light_of(at);
    if (!state->has_change)
        state->changed_since = w->change_number;
    state->has_change = true;
    queue_update(w, at);
}

void clear_changed(world *w, chunk *at, bool relight) {
    chunk_light *state = light_of(at);
    if (relight)
        mark_dirty_around(w, at, state->changed_since);
    state->changed = (change){0};
    state->has_change = state->dynamic_changed = false;
    queue_update(w, at);
}
