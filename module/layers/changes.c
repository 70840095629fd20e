// A viewer's events: the difference between what it saw and what it sees. Losses and gains are
// found by the same code, as what is seen in one epoch and not in the other.

#include "layers/shard.h"
#include "layers/viewers.h"

static epoch other(epoch when) {
    return when == PREV ? NOW : PREV;
}

static void add_event(shard *into, uint32_t kind, placement at, uint64_t id) {
    const wick_event event = {
        .kind = kind, .x = at.pos.x, .z = at.pos.z, .subject = at.layer->handle, .value = id};
    write_bytes(&into->events, &event, sizeof event);
}

// The chunks of a layer that are in view only at this epoch. They last until the next call.
static const chunk_xz *chunks_only_at(shard *scratch, const viewer *who, epoch when,
                                      const layer *of, size_t *count) {
    const viewer_sight *then = &who->sights[other(when)];
    scratch->chunks.length = 0;
    view_subtract(&who->sights[when].view, sight_has_layer(then, of) ? &then->view : NULL,
                  &scratch->chunks);
    *count = scratch->chunks.length / sizeof(chunk_xz);
    return (const chunk_xz *)scratch->chunks.bytes;
}

static void add_chunk_events(shard *into, const viewer *who, epoch when) {
    layer *chunks = sight_chunk_layer(&who->sights[when]);
    if (!chunks)
        return;
    size_t count;
    const chunk_xz *positions = chunks_only_at(into, who, when, chunks, &count);
    const chunk_xz centre = who->sights[when].view.centre;
    for (size_t i = 0; i < count; i++) {
        const int32_t dx = positions[i].x - centre.x, dz = positions[i].z - centre.z;
        add_keyed(&into->sorting, (keyed){.key = when == NOW ? dx * dx + dz * dz : 0, .index = i});
    }
    const keyed *sorted = take_sorted(&into->sorting, &count);
    for (size_t i = 0; i < count; i++)
        add_event(into, when == NOW ? WICK_EVENT_CHUNK_ENTERED : WICK_EVENT_CHUNK_LEFT,
                  (placement){chunks, positions[sorted[i].index]}, 0);
}

static bool sees(const viewer *who, const entity *what, epoch when) {
    return what->id != who->sights[when].own_entity &&
           sight_holds(&who->sights[when], what->at[when]);
}

// Collects the entity if it is seen only in this epoch. Duplicates are removed after sorting.
static void consider(shard *into, const viewer *who, const entity *what, epoch when) {
    if ((what->replaced || !sees(who, what, other(when))) && sees(who, what, when))
        add_keyed(&into->sorting, (keyed){.key = what->id, .object = what});
}

static void consider_movers(const shard_task *work, const viewer *who, epoch when,
                            const layer *of) {
    const spatial_grid *index = &work->a->mover_grid;
    grid_run runs[GRID_MAX_RUNS];
    const grid_found found =
        index->search(index, layer_bucket(of, when), &who->sights[when].view, runs);
    for (const grid_run *run = runs; run < runs + found.count; run++)
        for (uint32_t i = 0; i < run->length; i++)
            consider(work->shard, who, work->movers[run->first + i], when);
}

static void consider_stationary(shard *into, const viewer *who, epoch when, const layer *of) {
    size_t count;
    const chunk_xz *positions = chunks_only_at(into, who, when, of, &count);
    for (size_t i = 0; i < count; i++) {
        list *by_chunk = map_get(&of->by_chunk, map_key(positions[i].x, positions[i].z));
        if (!by_chunk)
            continue;
        LIST_EACH (link, by_chunk)
            consider(into, who, CONTAINER_OF(link, entity, chunk_link), when);
    }
}

static void add_entity_events(const shard_task *work, const viewer *who, epoch when) {
    const viewer_sight *seen = &who->sights[when];
    for (size_t i = 0; i < seen->layer_count; i++) {
        if (seen->layers[i]->has_movers)
            consider_movers(work, who, when, seen->layers[i]);
        if (who->changed && seen->layers[i]->by_chunk.count > 0)
            consider_stationary(work->shard, who, when, seen->layers[i]);
    }
    const uint64_t own_then = who->sights[other(when)].own_entity;
    const entity *own = own_then != seen->own_entity ? map_get(&work->a->entities, own_then) : NULL;
    if (own)
        consider(work->shard, who, own, when);

    size_t count;
    const keyed *found = take_sorted(&work->shard->sorting, &count);
    for (size_t i = 0; i < count; i++) {
        const entity *what = found[i].object;
        if (i > 0 && what == found[i - 1].object)
            continue;
        add_event(work->shard, when == NOW ? WICK_EVENT_SPAWN : WICK_EVENT_DESPAWN, what->at[when],
                  what->id);
        if (when == NOW)
            add_holes_of_entity(work, what);
    }
}

void serve_changes(const shard_task *work, const viewer *who) {
    add_entity_events(work, who, PREV);
    if (who->changed) {
        add_chunk_events(work->shard, who, PREV);
        add_chunk_events(work->shard, who, NOW);
    }
    add_entity_events(work, who, NOW);
}
