// Creating, moving and sorting viewers, and setting their sights.

#include "layers/viewers.h"

#include "base/sized.h"
#include "layers/sort.h"

wick_status viewer_create(audience *a, uint64_t tag, viewer **out, wick_error *error) {
    const host_services *services = audience_services(a);
    if (a->lost_viewers > a->viewer_count / 2)
        viewers_compact(a);
    if (!mem_reserve(services, &a->viewers, &a->viewer_capacity, a->viewer_count + 1,
                     sizeof *a->viewers))
        return fail_memory(error);
    viewer *made = mem_alloc(services, sizeof *made);
    if (!made)
        return fail_memory(error);
    *made = (viewer){.number = a->viewer_count, .owner = a, .tag = tag, .changed = true};
    for (viewer_sight *seen = made->sights; seen <= &made->sights[NOW]; seen++)
        *seen = (viewer_sight){.layer_capacity = INLINE_LAYERS,
                               .layers = seen->inline_layers,
                               .view = view_around(a->shapes, (chunk_xz){0}, WICK_SIGHT_DISC, 0)};
    a->viewers_changed = true;
    *out = a->viewers[a->viewer_count++] = made;
    return WICK_OK;
}

static void free_layers(const audience *a, viewer_sight *seen) {
    if (seen->layers != seen->inline_layers)
        mem_free(audience_services(a), seen->layers, seen->layer_capacity * sizeof(layer *));
}

void viewer_destroy(viewer *gone) {
    audience *a = gone->owner;
    a->order_length = 0;
    a->viewers[gone->number] = NULL;
    a->lost_viewers++;
    handle_drop(&a->engine->handles, gone->handle);
    for (epoch when = PREV; when <= NOW; when++)
        free_layers(a, &gone->sights[when]);
    mem_free(audience_services(a), gone, sizeof *gone);
}

void viewers_compact(audience *a) {
    size_t kept = 0;
    for (size_t i = 0; i < a->viewer_count; i++) {
        viewer *next = a->viewers[i];
        if (next)
            a->viewers[next->number = kept++] = next;
    }
    a->viewer_count = kept;
    a->lost_viewers = 0;
    a->order_length = 0;
    mem_shrink(audience_services(a), &a->viewers, &a->viewer_capacity, kept, sizeof *a->viewers);
    mem_shrink(audience_services(a), &a->order, &a->order_capacity, kept, sizeof *a->order);
}

void viewers_free(audience *a) {
    for (size_t i = 0; i < a->viewer_count; i++)
        if (a->viewers[i])
            viewer_destroy(a->viewers[i]);
    mem_free(audience_services(a), a->viewers, a->viewer_capacity * sizeof *a->viewers);
    mem_free(audience_services(a), a->order, a->order_capacity * sizeof *a->order);
}

bool viewer_reserve(viewer *who, size_t count) {
    for (viewer_sight *seen = who->sights; seen <= &who->sights[NOW]; seen++) {
        if (count <= seen->layer_capacity)
            continue;
        layer **more = mem_alloc(audience_services(who->owner), count * sizeof(layer *));
        if (!more)
            return false;
        memcpy(more, seen->layers, seen->layer_count * sizeof(layer *));
        free_layers(who->owner, seen);
        seen->layers = more;
        seen->layer_capacity = (uint32_t)count;
    }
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
    viewer_sight *seen = &who->sights[NOW];
    seen->layer_count = 0;
    for (size_t i = 0; i < count; i++)
        if (i == 0 || found[i].key != found[i - 1].key)
            seen->layers[seen->layer_count++] = (layer *)found[i].object;
    return WICK_OK;
}

static void set_position(viewer *who, double x, double y, double z, chunk_xz pos) {
    who->changed |= !chunk_xz_equal(who->sights[NOW].view.centre, pos);
    who->owner->viewers_changed |= who->changed;
    who->sights[NOW].view.centre = pos;
    who->x = x;
    who->y = y;
    who->z = z;
}

wick_status viewer_set_sight(viewer *who, const wick_sight *theirs, wick_error *error) {
    wick_sight wanted;
    chunk_xz pos;
    TRY(sized_read(&wanted, sizeof wanted, theirs, "wick_sight", error));
    TRY(check_sight(&wanted, error));
    TRY(chunk_of_position(wanted.x, wanted.y, wanted.z, &pos, error));
    const size_t bytes = 2 * ((size_t)wanted.entity_layer_count + 1) * sizeof(keyed);
    keyed *found = mem_alloc(audience_services(who->owner), bytes);
    const wick_status status = found ? set_layers(who, &wanted, found, error) : fail_memory(error);
    mem_free(audience_services(who->owner), found, bytes);
    TRY(status);
    viewer_sight *seen = &who->sights[NOW];
    seen->view = view_around(who->owner->shapes, pos, wanted.shape, wanted.distance);
    seen->shape = wanted.shape;
    seen->own_entity = wanted.own_entity;
    who->changed = true;
    set_position(who, wanted.x, wanted.y, wanted.z, pos);
    return WICK_OK;
}

static wick_status move_one(audience *a, const wick_viewer_move *move, bool only_check,
                            wick_error *error) {
    viewer *who;
    chunk_xz pos;
    TRY(viewer_find(a, move->viewer, &who, error));
    TRY(chunk_of_position(move->x, move->y, move->z, &pos, error));
    if (!only_check)
        set_position(who, move->x, move->y, move->z, pos);
    return WICK_OK;
}

wick_status viewers_move(audience *a, const wick_viewer_move *moves, uint32_t count,
                         uint32_t stride, wick_error *error) {
    TRY(STRIDED_CHECK_INPUT(moves, count, stride, z, "moves", error));
    // The first round only checks, so that a refusal changes nothing.
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < count; i++) {
            wick_viewer_move move;
            strided_read(&move, sizeof move, moves, i, stride);
            TRY_PREFIXED(move_one(a, &move, round == 0, error), error, "move %u", i);
        }
    }
    return WICK_OK;
}

void viewers_drop_lost_layers(audience *a) {
    for (size_t i = 0; i < a->viewer_count; i++) {
        viewer_sight *seen = &a->viewers[i]->sights[NOW];
        size_t kept = 0;
        for (size_t next = 0; next < seen->layer_count; next++)
            if (!seen->layers[next]->destroyed)
                seen->layers[kept++] = seen->layers[next];
        a->viewers[i]->changed |= kept != seen->layer_count;
        seen->layer_count = kept;
    }
    a->viewers_changed = true;
}

// Only the low bits: they keep neighbours together, and need few radix passes.
static uint32_t spatial_key(chunk_xz at) {
    enum { SIDE = 1024 };
    return (uint32_t)at.z % SIDE * SIDE + (uint32_t)at.x % SIDE;
}

bool viewers_sort(audience *a) {
    const size_t count = a->viewer_count;
    if (a->order_length == count && a->changes_since_sort <= count / 16)
        return true;
    keyed *keys = arena_alloc(&a->scratch, 2 * count * sizeof *keys);
    if (!keys ||
        !mem_reserve(audience_services(a), &a->order, &a->order_capacity, count, sizeof *a->order))
        return false;
    for (size_t i = 0; i < count; i++)
        keys[i] = (keyed){.key = spatial_key(a->viewers[i]->sights[NOW].view.centre), .index = i};
    keys = sort_keyed(keys, keys + count, count);
    for (size_t i = 0; i < count; i++)
        a->order[i] = (viewer_ref){a->viewers[keys[i].index], keys[i].index};
    a->order_length = count;
    a->changes_since_sort = 0;
    return true;
}

static void commit(viewer *who) {
    viewer_sight *was = &who->sights[PREV];
    const viewer_sight *now = &who->sights[NOW];
    for (size_t i = 0; i < now->layer_count; i++)
        was->layers[i] = now->layers[i];
    was->layer_count = now->layer_count;
    was->view = now->view;
    was->shape = now->shape;
    was->own_entity = now->own_entity;
    who->changed = false;
}

void viewers_commit(audience *a) {
    for (size_t i = 0; i < a->viewer_count && a->viewers_changed; i++) {
        if (a->viewers[i]->changed) {
            commit(a->viewers[i]);
            a->changes_since_sort++;
        }
    }
    a->viewers_changed = false;
}

bool sight_has_layer(const viewer_sight *seen, const layer *wanted) {
    for (size_t low = 0, high = seen->layer_count; low < high;) {
        const size_t centre = (low + high) / 2;
        if (seen->layers[centre] == wanted)
            return true;
        if (seen->layers[centre]->order < wanted->order)
            low = centre + 1;
        else
            high = centre;
    }
    return false;
}
