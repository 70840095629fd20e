// A viewer's events. Losses and gains are the same question asked of the two moments in turn: what
// is seen at this one, and not at the other?

#include "layers/serving.h"
#include "layers/viewers.h"

static moment other(moment when) {
    return when == WAS ? NOW : WAS;
}

static void add_event(lane *into, uint32_t kind, placement at, uint64_t id) {
    const wick_event event = {
        .kind = kind, .x = at.spot.x, .z = at.spot.z, .subject = at.layer->handle, .value = id};
    write_bytes(&into->events, &event, sizeof event);
}

// The chunks of a layer that are in view only at this moment. They last until the next call.
static const chunk_spot *chunks_only_at(lane *scratch, const viewer *who, moment when,
                                        const layer *of, size_t *count) {
    const sight *then = &who->sights[other(when)];
    scratch->spots.length = 0;
    view_subtract(&who->sights[when].view, sight_has_layer(then, of) ? &then->view : NULL,
                  &scratch->spots);
    *count = scratch->spots.length / sizeof(chunk_spot);
    return (const chunk_spot *)scratch->spots.bytes;
}

static void tell_chunks(lane *into, const viewer *who, moment when) {
    layer *chunks = sight_chunk_layer(&who->sights[when]);
    if (!chunks)
        return;
    size_t count;
    const chunk_spot *spots = chunks_only_at(into, who, when, chunks, &count);
    const chunk_spot middle = who->sights[when].view.middle;
    for (size_t i = 0; i < count; i++) {
        const int32_t dx = spots[i].x - middle.x, dz = spots[i].z - middle.z;
        add_keyed(&into->sorting, (keyed){.key = when == NOW ? dx * dx + dz * dz : 0, .index = i});
    }
    const keyed *sorted = take_sorted(&into->sorting, &count);
    for (size_t i = 0; i < count; i++)
        add_event(into, when == NOW ? WICK_EVENT_CHUNK_ENTERED : WICK_EVENT_CHUNK_LEFT,
                  (placement){chunks, spots[sorted[i].index]}, 0);
}

static bool sees(const viewer *who, const entity *what, moment when) {
    return what->id != who->sights[when].own_entity &&
           sight_holds(&who->sights[when], what->at[when]);
}

// Any entity may be offered, and more than once.
static void consider(lane *into, const viewer *who, const entity *what, moment when) {
    if ((what->replaced || !sees(who, what, other(when))) && sees(who, what, when))
        add_keyed(&into->sorting, (keyed){.key = what->id, .object = what});
}

static void consider_movers(const serving *work, const viewer *who, moment when, const layer *of) {
    const grid *index = &work->crowd->mover_grid;
    grid_run runs[GRID_MAX_RUNS];
    const grid_found found =
        index->search(index, layer_sheet(of, when), &who->sights[when].view, runs);
    for (const grid_run *run = runs; run < runs + found.count; run++)
        for (uint32_t i = 0; i < run->length; i++)
            consider(work->lane, who, work->movers[run->first + i], when);
}

static void consider_residents(lane *into, const viewer *who, moment when, const layer *of) {
    size_t count;
    const chunk_spot *spots = chunks_only_at(into, who, when, of, &count);
    for (size_t i = 0; i < count; i++) {
        list *residents = map_get(&of->residents, map_key(spots[i].x, spots[i].z));
        if (!residents)
            continue;
        LIST_EACH (link, residents)
            consider(into, who, CONTAINER_OF(link, entity, resident), when);
    }
}

static void tell_entities(const serving *work, const viewer *who, moment when) {
    const sight *seen = &who->sights[when];
    for (size_t i = 0; i < seen->layer_count; i++) {
        if (seen->layers[i]->has_movers)
            consider_movers(work, who, when, seen->layers[i]);
        if (who->changed && seen->layers[i]->residents.count > 0)
            consider_residents(work->lane, who, when, seen->layers[i]);
    }
    const uint64_t own_then = who->sights[other(when)].own_entity;
    const entity *own =
        own_then != seen->own_entity ? map_get(&work->crowd->entities, own_then) : NULL;
    if (own)
        consider(work->lane, who, own, when);

    size_t count;
    const keyed *found = take_sorted(&work->lane->sorting, &count);
    for (size_t i = 0; i < count; i++) {
        const entity *what = found[i].object;
        if (i > 0 && what == found[i - 1].object)
            continue;
        add_event(work->lane, when == NOW ? WICK_EVENT_SPAWN : WICK_EVENT_DESPAWN, what->at[when],
                  what->id);
        if (when == NOW)
            add_holes_of_entity(work, what);
    }
}

void serve_changes(const serving *work, const viewer *who) {
    tell_entities(work, who, WAS);
    if (who->changed) {
        tell_chunks(work->lane, who, WAS);
        tell_chunks(work->lane, who, NOW);
    }
    tell_entities(work, who, NOW);
}
