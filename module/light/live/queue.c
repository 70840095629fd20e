// The work queue, by priority and by age. A parked chunk is linked only `by_priority`, in its job's
// list.

#include "light/live/queue.h"

enum {
    // One pick in this many goes to the oldest chunk, whatever its priority, so that none starves.
    OLDEST_EVERY = 4,
    // A chunk may have to wait for each of its eight neighbours. More means that they keep
    // changing.
    MAX_DELAYS = 8,
};

static void append(live_world *world_light, live_chunk *live, uint32_t priority) {
    list_append(&world_light->by_age, &live->by_age);
    list_append(&world_light->by_priority[priority], &live->by_priority);
}

void work_add(world *w, chunk *at, unsigned work, uint64_t since) {
    live_chunk *live = live_of(at);
    const unsigned group = work & WORK_CHANGES ? WORK_CHANGES : ~(unsigned)WORK_CHANGES;
    uint64_t *oldest = work & WORK_CHANGES ? &live->changed_since : &live->work_since;
    if (!(live->work & group) || since < *oldest)
        *oldest = since;
    if (!live->work) {
        append(live_world_of(w), live, at->priority);
        live_world_of(w)->queued++;
    }
    live->work |= (uint8_t)work;
    live->sky_only &= !(work & WORK_RELIGHT);
}

void work_remove(world *w, chunk *at, unsigned work) {
    live_chunk *live = live_of(at);
    if (!(live->work & work))
        return;
    if (live->work & work & WORK_BLOCKS)
        live->changed = (change){0};
    live->work &= (uint8_t)~work;
    if (work & WORK_CHECKS && !(live->work & WORK_CHECKS))
        live->unchecked = (section_set){0};
    if (live->work)
        return;
    live_world_of(w)->queued--;
    live_world_of(w)->parked -= !list_linked(&live->by_age);
    list_remove(&live->by_age);
    list_remove(&live->by_priority);
    queue_served(w, at);
}

void work_check_borders(world *w, chunk *at, uint64_t since) {
    live_of(at)->unchecked = section_set_below(live_world_of(w)->section_count);
    work_add(w, at, WORK_BORDERS, since);
}

void work_relight_around(world *w, chunk *at, uint64_t since) {
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        if (has_light(at->neighbours[i]))
            work_add(w, at->neighbours[i], WORK_RELIGHT, since);
}

void work_relight_sky_around(world *w, chunk *at, uint64_t since) {
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        if (has_light(at->neighbours[i])) {
            work_add(w, at->neighbours[i], WORK_RELIGHT, since);
            live_of(at->neighbours[i])->sky_only = true;
        }
    }
}

// What is wrong at a border with a chunk that was missing cannot be in a complete neighbour.
void work_relight_in_place_of_checks(world *w, chunk *at) {
    const live_chunk *live = live_of(at);
    for (int i = 0; i < NEIGHBOURHOOD && has_light(at); i++) {
        chunk *next = at->neighbours[i];
        if (has_light(next) &&
            (next == at || live->work & WORK_REPAIR || live_of(next)->state != STATE_COMPLETE))
            work_add(w, next, WORK_RELIGHT, live->work_since);
    }
    work_remove(w, at, WORK_CHECKS);
}

void queue_send_to_back(world *w, chunk *at, uint32_t priority) {
    live_chunk *live = live_of(at);
    if (!list_linked(&live->by_age))
        return;
    list_remove(&live->by_age);
    list_remove(&live->by_priority);
    append(live_world_of(w), live, priority);
}

void queue_priority_changed(world *w, chunk *at) {
    live_chunk *live = live_of(at);
    if (list_linked(&live->by_age)) {
        list_remove(&live->by_priority);
        list_append(&live_world_of(w)->by_priority[at->priority], &live->by_priority);
    }
}

chunk *queue_pick(world *w) {
    live_world *world_light = live_world_of(w);
    if (world_light->starved && list_linked(&live_of(world_light->starved)->by_age))
        return world_light->starved;
    if (++world_light->picks % OLDEST_EVERY != 0)
        for (int priority = WICK_MAX_PRIORITY; priority >= 0; priority--)
            if (!list_empty(&world_light->by_priority[priority]))
                return chunk_of(
                    CONTAINER_OF(world_light->by_priority[priority].next, live_chunk, by_priority));
    return chunk_of(CONTAINER_OF(world_light->by_age.next, live_chunk, by_age));
}

void queue_delay(world *w, chunk *at) {
    if (live_of(at)->delays < MAX_DELAYS)
        live_of(at)->delays++;
    else if (!live_world_of(w)->starved)
        live_world_of(w)->starved = at;
}

void queue_served(world *w, chunk *at) {
    live_of(at)->delays = 0;
    if (live_world_of(w)->starved == at)
        live_world_of(w)->starved = NULL;
}

void queue_park(world *w, chunk *at, list *parked) {
    live_chunk *live = live_of(at);
    list_remove(&live->by_age);
    list_remove(&live->by_priority);
    list_append(parked->next, &live->by_priority);
    live_world_of(w)->parked++;
}

// Appending before a list's first member prepends. Parking has done so too, so the order is kept.
void queue_unpark(world *w, list *parked) {
    live_world *world_light = live_world_of(w);
    for (list *link; (link = list_pop(parked));) {
        live_chunk *live = CONTAINER_OF(link, live_chunk, by_priority);
        list_append(world_light->by_age.next, &live->by_age);
        list_append(world_light->by_priority[chunk_of(live)->priority].next, &live->by_priority);
        world_light->parked--;
    }
}
