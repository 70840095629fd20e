#include "light/live/queue.h"

// One pick in this many goes to the oldest chunk, whatever its priority.
enum { OLDEST_EVERY = 4 };

static void unqueue(live_world *live, record *r) {
    live->queued -= list_linked(&r->by_age);
    list_remove(&r->by_age);
    list_remove(&r->by_priority);
}

void queue_review(world *w, chunk *at) {
    live_world *live = live_of(w);
    record *r = record_of(at);
    if (!r->has_change && !(r->dirty && !r->job)) {
        unqueue(live, r);
    } else if (!list_linked(&r->by_age)) {
        list_append(&live->by_age, &r->by_age);
        list_append(&live->by_priority[at->priority], &r->by_priority);
        live->queued++;
    }
}

void queue_send_to_back(world *w, chunk *at) {
    live_world *live = live_of(w);
    record *r = record_of(at);
    if (!list_linked(&r->by_age))
        return;
    list_remove(&r->by_age);
    list_remove(&r->by_priority);
    list_append(&live->by_age, &r->by_age);
    list_append(&live->by_priority[0], &r->by_priority);
}

void queue_priority_changed(world *w, chunk *at) {
    list *link = &record_of(at)->by_priority;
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
                    CONTAINER_OF(live->by_priority[priority].next, record, by_priority));
    return chunk_of(CONTAINER_OF(live->by_age.next, record, by_age));
}

void mark_sky_dirty(world *w, chunk *at, uint64_t since) {
    if (!chunk_loaded(at))
        return;
    record *r = record_of(at);
    if (!r->dirty || since < r->dirty_since)
        r->dirty_since = since;
    r->dirty = true;
    queue_review(w, at);
}

void mark_dirty(world *w, chunk *at, uint64_t since) {
    mark_sky_dirty(w, at, since);
    if (chunk_loaded(at))
        record_of(at)->block_dirty = true;
}

void mark_dirty_around(world *w, chunk *at, uint64_t since) {
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        mark_dirty(w, at->neighbours[i], since);
}

void mark_changed(world *w, chunk *at) {
    record *r = record_of(at);
    if (!r->has_change)
        r->changed_since = w->change_number;
    r->has_change = true;
    queue_review(w, at);
}

void clear_changed(world *w, chunk *at, bool relight) {
    record *r = record_of(at);
    if (relight)
        mark_dirty_around(w, at, r->changed_since);
    r->changed = (change){0};
    r->has_change = r->lamps_moved = false;
    queue_review(w, at);
}
