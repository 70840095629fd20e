#include "layers/viewers.h"

#include "base/sized.h"
#include "layers/sort.h"

wick_status viewer_create(audience *crowd, uint64_t tag, viewer **out, wick_error *error) {
    const host_services *services = audience_memory(crowd);
    if (!mem_reserve(services, &crowd->viewers, &crowd->viewer_capacity, crowd->viewer_count + 1,
                     sizeof *crowd->viewers))
        return fail_memory(error);
    viewer *made = mem_alloc(services, sizeof *made);
    if (!made)
        return fail_memory(error);
    const sight blind = {.view = view_around(&crowd->shapes, (chunk_spot){0}, WICK_SIGHT_DISC, 0)};
    *made = (viewer){.owner = crowd, .tag = tag, .changed = true, .sights = {blind, blind}};
    *out = crowd->viewers[crowd->viewer_count++] = made;
    return WICK_OK;
}

void viewer_destroy(viewer *gone) {
    audience *crowd = gone->owner;
    crowd->route_length = 0;
    size_t place = --crowd->viewer_count;
    while (crowd->viewers[place] != gone)
        place--;
    memmove(&crowd->viewers[place], &crowd->viewers[place + 1],
            (crowd->viewer_count - place) * sizeof *crowd->viewers);
    handle_drop(&crowd->engine->handles, gone->handle);
    for (moment when = WAS; when <= NOW; when++)
        mem_free(audience_memory(crowd), gone->sights[when].layers,
                 gone->sights[when].layer_capacity * sizeof(layer *));
    mem_free(audience_memory(crowd), gone, sizeof *gone);
}

void viewers_free(audience *crowd) {
    for (size_t left = crowd->viewer_count; left > 0; left--)
        viewer_destroy(crowd->viewers[left - 1]);
    mem_free(audience_memory(crowd), crowd->viewers,
             crowd->viewer_capacity * sizeof *crowd->viewers);
    mem_free(audience_memory(crowd), crowd->route, crowd->route_capacity * sizeof *crowd->route);
}

bool viewer_reserve(viewer *who, size_t count) {
    for (moment when = WAS; when <= NOW; when++)
        if (!mem_reserve(audience_memory(who->owner), &who->sights[when].layers,
                         &who->sights[when].layer_capacity, count, sizeof(layer *)))
            return false;
    return true;
}

static wick_status check_sight(const wick_sight *wanted, wick_error *error) {
    if (wanted->shape > WICK_SIGHT_SQUARE)
        return fail(error, WICK_UNSUPPORTED, "%u is not the shape of a view", wanted->shape);
    if (wanted->distance > WICK_MAX_VIEW_DISTANCE)
        return fail(error, WICK_LIMIT, "the view distance is %u, above the limit of %u",
                    wanted->distance, WICK_MAX_VIEW_DISTANCE);
    if (wanted->entity_layer_count > WICK_MAX_LAYERS)
        return fail(error, WICK_LIMIT, "a sight has %u entity layers, above the limit of %u",
                    wanted->entity_layer_count, WICK_MAX_LAYERS);
    if (wanted->entity_layer_count > 0 && !wanted->entity_layers)
        return fail(error, WICK_INVALID, "entity_layers is NULL");
    return WICK_OK;
}

// `found` has room for twice the layers.
static wick_status set_layers(viewer *who, const wick_sight *wanted, keyed *found,
                              wick_error *error) {
    size_t count = 0;
    layer *next;
    if (wanted->chunk_layer) {
        TRY(layer_find(who->owner, wanted->chunk_layer, WICK_LAYER_CHUNKS, &next, error));
        found[count++] = (keyed){.key = next->order, .object = next};
    }
    for (uint32_t i = 0; i < wanted->entity_layer_count; i++) {
        TRY(layer_find(who->owner, wanted->entity_layers[i], WICK_LAYER_ENTITIES, &next, error));
        found[count++] = (keyed){.key = next->order, .object = next};
    }
    if (!viewer_reserve(who, count))
        return fail_memory(error);
    found = sort_keyed(found, found + count, count);
    sight *seen = &who->sights[NOW];
    seen->layer_count = 0;
    for (size_t i = 0; i < count; i++)
        if (i == 0 || found[i].key != found[i - 1].key)
            seen->layers[seen->layer_count++] = (layer *)found[i].object;
    return WICK_OK;
}

static void stand_at(viewer *who, double x, double y, double z, chunk_spot spot) {
    who->changed |= !spot_equal(who->sights[NOW].view.middle, spot);
    who->sights[NOW].view.middle = spot;
    who->x = x;
    who->y = y;
    who->z = z;
}

wick_status viewer_set_sight(viewer *who, const wick_sight *theirs, wick_error *error) {
    wick_sight wanted;
    chunk_spot spot;
    TRY(sized_read(&wanted, sizeof wanted, theirs, "wick_sight", error));
    TRY(check_sight(&wanted, error));
    TRY(spot_of_position(wanted.x, wanted.y, wanted.z, &spot, error));
    const size_t bytes = 2 * ((size_t)wanted.entity_layer_count + 1) * sizeof(keyed);
    keyed *found = mem_alloc(audience_memory(who->owner), bytes);
    const wick_status status = found ? set_layers(who, &wanted, found, error) : fail_memory(error);
    mem_free(audience_memory(who->owner), found, bytes);
    TRY(status);
    sight *seen = &who->sights[NOW];
    seen->view = view_around(&who->owner->shapes, spot, wanted.shape, wanted.distance);
    seen->shape = wanted.shape;
    seen->own_entity = wanted.own_entity;
    who->changed = true;
    stand_at(who, wanted.x, wanted.y, wanted.z, spot);
    return WICK_OK;
}

static wick_status move_one(audience *crowd, const wick_viewer_move *move, bool only_check,
                            wick_error *error) {
    viewer *who;
    chunk_spot spot;
    TRY(viewer_find(crowd, move->viewer, &who, error));
    TRY(spot_of_position(move->x, move->y, move->z, &spot, error));
    if (!only_check)
        stand_at(who, move->x, move->y, move->z, spot);
    return WICK_OK;
}

wick_status viewers_move(audience *crowd, const wick_viewer_move *moves, uint32_t count,
                         uint32_t stride, wick_error *error) {
    TRY(STRIDED_CHECK_INPUT(moves, count, stride, z, "moves", error));
    // The first round only checks, so that a refusal changes nothing.
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < count; i++) {
            wick_viewer_move move;
            strided_read(&move, sizeof move, moves, i, stride);
            const wick_status status = move_one(crowd, &move, round == 0, error);
            if (status != WICK_OK) {
                error_prefix(error, "move %u", i);
                return status;
            }
        }
    }
    return WICK_OK;
}

void viewers_lose_layer(audience *crowd, const layer *lost) {
    for (size_t i = 0; i < crowd->viewer_count; i++) {
        sight *seen = &crowd->viewers[i]->sights[NOW];
        size_t kept = 0;
        for (size_t next = 0; next < seen->layer_count; next++)
            if (seen->layers[next] != lost)
                seen->layers[kept++] = seen->layers[next];
        crowd->viewers[i]->changed |= kept != seen->layer_count;
        seen->layer_count = kept;
    }
}

// The low bits tell neighbours apart, and are quick to sort.
static uint32_t route_key(chunk_spot at) {
    enum { SIDE = 1024 };
    return (uint32_t)at.z % SIDE * SIDE + (uint32_t)at.x % SIDE;
}

bool viewers_plan_route(audience *crowd) {
    const size_t count = crowd->viewer_count;
    if (crowd->route_length == count && crowd->changes_since_route <= count / 16)
        return true;
    keyed *keys = arena_alloc(crowd->scratch, 2 * count * sizeof *keys);
    if (!keys || !mem_reserve(audience_memory(crowd), &crowd->route, &crowd->route_capacity, count,
                              sizeof *crowd->route))
        return false;
    for (size_t i = 0; i < count; i++)
        keys[i] = (keyed){.key = route_key(crowd->viewers[i]->sights[NOW].view.middle), .index = i};
    keys = sort_keyed(keys, keys + count, count);
    for (size_t i = 0; i < count; i++)
        crowd->route[i] = (route_stop){crowd->viewers[keys[i].index], keys[i].index};
    crowd->route_length = count;
    crowd->changes_since_route = 0;
    return true;
}

static void settle(viewer *who) {
    sight *was = &who->sights[WAS];
    const sight *now = &who->sights[NOW];
    for (size_t i = 0; i < now->layer_count; i++)
        was->layers[i] = now->layers[i];
    was->layer_count = now->layer_count;
    was->view = now->view;
    was->shape = now->shape;
    was->own_entity = now->own_entity;
    who->changed = false;
}

void viewers_settle(audience *crowd) {
    for (size_t i = 0; i < crowd->viewer_count; i++) {
        if (crowd->viewers[i]->changed) {
            settle(crowd->viewers[i]);
            crowd->changes_since_route++;
        }
    }
}

bool sight_has_layer(const sight *seen, const layer *wanted) {
    for (size_t low = 0, high = seen->layer_count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (seen->layers[middle] == wanted)
            return true;
        if (seen->layers[middle]->order < wanted->order)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}
