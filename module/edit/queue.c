#include "edit/queue.h"

// A larger map of lanes is freed when it empties.
enum { MOST_IDLE_LANES = 128 };

bool piece_enqueue(piece *part) {
    world *w = part->owner->w;
    map *lanes = lane_map(world_desk(w), part->x, part->z);
    piece *first = map_get(lanes, map_key(part->x, part->z));
    if (first)
        list_append(&first->lane, &part->lane);
    else if (map_put(lanes, &w->engine->services, map_key(part->x, part->z), part))
        list_init(&part->lane);
    else
        return false;
    part->owner->queued++;
    return true;
}

void piece_dequeue(piece *part) {
    world *w = part->owner->w;
    map *lanes = lane_map(world_desk(w), part->x, part->z);
    piece_take(part);
    piece *next = CONTAINER_OF(part->lane.next, piece, lane);
    if (next == part || map_get(lanes, map_key(part->x, part->z)) == part) {
        // Putting a key back never grows the map.
        map_remove(lanes, map_key(part->x, part->z));
        if (next != part)
            map_put(lanes, &w->engine->services, map_key(part->x, part->z), next);
    }
    list_remove(&part->lane);
    part->owner->queued--;
    if (lanes->count == 0 && lanes->capacity > MOST_IDLE_LANES)
        map_free(lanes, &w->engine->services);
}

void piece_take(piece *part) {
    desk *table = world_desk(part->owner->w);
    table->ready -= list_linked(&part->turn);
    list_remove(&part->turn);
    table->parked -= part->parked;
    part->owner->parked -= part->parked;
    part->parked = false;
}

void piece_make_ready(piece *part, bool first) {
    piece_take(part);
    list *ready = &part->owner->ready;
    list_append(first ? ready->next : ready, &part->turn);
    world_desk(part->owner->w)->ready++;
}

void piece_park(piece *part) {
    piece_take(part);
    part->parked = true;
    part->owner->parked++;
    world_desk(part->owner->w)->parked++;
}

void lane_wake(desk *table, int32_t x, int32_t z) {
    piece *first = lane_first(table, x, z);
    for (piece *part = first; part;) {
        if (part->parked) {
            piece_make_ready(part, false);
            edit_review(part->owner);
            edit_show(part->owner);
        }
        part = CONTAINER_OF(part->lane.next, piece, lane);
        part = part == first ? NULL : part;
    }
}

void edit_review(edit *job) {
    desk *table = world_desk(job->w);
    if (job->stage == WRITING && job->queued == 0) {
        job->outcome = job->outcome == WICK_PHASE_WRITING ? WICK_PHASE_WRITTEN : job->outcome;
        job->stage = ENDING;
        list_remove(&job->turn);
    }
    if (job->stage == AT_REST || (job->stage == WRITING && list_empty(&job->ready)))
        list_remove(&job->turn);
    else if (!list_linked(&job->turn))
        list_append(job->stage == SWEEPING  ? &table->sweeping
                    : job->stage == WRITING ? &table->writing
                                            : &table->ending,
                    &job->turn);
}

void edit_set_stage(edit *job, stage next) {
    list_remove(&job->turn);
    job->stage = next;
    edit_review(job);
}
