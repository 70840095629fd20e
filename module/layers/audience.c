// Creating and destroying audiences and their layers.

#include "layers/audience.h"

#include "layers/entities.h"
#include "layers/outbox.h"
#include "layers/tick.h"
#include "layers/viewers.h"

enum { DEFAULT_TICK_BYTES = 64 << 20 };

static bool add_to_engine(audience *a) {
    audiences *known = a->engine->state[FEATURE_LAYERS];
    mutex_lock(&known->lock);
    if (!known->shapes && (known->shapes = mem_alloc(audience_services(a), sizeof *known->shapes)))
        view_shapes_init(known->shapes);
    a->shapes = known->shapes;
    if (a->shapes)
        list_append(&known->all, &a->link);
    mutex_unlock(&known->lock);
    return a->shapes != NULL;
}

static void remove_from_engine(audience *a) {
    audiences *known = a->engine->state[FEATURE_LAYERS];
    mutex_lock(&known->lock);
    list_remove(&a->link);
    if (list_empty(&known->all)) {
        mem_free(audience_services(a), known->shapes, sizeof *known->shapes);
        known->shapes = NULL;
    }
    mutex_unlock(&known->lock);
}

wick_status audience_create(wick_engine *engine, uint32_t tick_bytes, audience **out,
                            wick_error *error) {
    if (tick_bytes > WICK_MAX_TICK_BYTES)
        return fail(error, WICK_LIMIT, "tick_bytes is %u, above the limit of %u", tick_bytes,
                    WICK_MAX_TICK_BYTES);
    audience *a = mem_alloc_zeroed(&engine->services, sizeof *a);
    if (!a)
        return fail_memory(error);
    a->engine = engine;
    a->tick_bytes = tick_bytes ? tick_bytes : DEFAULT_TICK_BYTES;
    a->outbox = (outbox){.bytes.services = &engine->services, .generation = 1};
    list_init(&a->layers[0]);
    list_init(&a->layers[1]);
    list_init(&a->movers);
    a->scratch.services = &engine->services;
    if (!add_to_engine(a)) {
        mem_free(&engine->services, a, sizeof *a);
        return fail_memory(error);
    }
    *out = a;
    return WICK_OK;
}

void audience_destroy(audience *a) {
    remove_from_engine(a);
    handle_drop(&a->engine->handles, a->handle);
    tick_free(a);
    outbox_free(&a->outbox);
    viewers_free(a);
    entities_free(a);
    for (layer *at = layer_after(a, NULL), *next; at; at = next) {
        next = layer_after(a, at);
        layer_free(at);
    }
    mem_free(audience_services(a), a, sizeof *a);
}

void audience_sweep(audience *a) {
    if (a->lost_viewers)
        viewers_compact(a);
    if (a->lost_layers) {
        viewers_drop_lost_layers(a);
        entities_drop_lost_layers(a);
    }
    a->lost_layers = false;
}

wick_status layer_create(audience *a, uint32_t kind, layer **out, wick_error *error) {
    if (kind != WICK_LAYER_CHUNKS && kind != WICK_LAYER_ENTITIES)
        return fail(error, WICK_UNSUPPORTED, "%u is not a kind of layer", kind);
    if (a->layer_count == WICK_MAX_LAYERS)
        return fail(error, WICK_LIMIT, "the audience has %u layers already", WICK_MAX_LAYERS);
    layer *made = mem_alloc(audience_services(a), sizeof *made);
    if (!made)
        return fail_memory(error);
    const bool of_entities = kind == WICK_LAYER_ENTITIES;
    *made =
        (layer){.owner = a, .kind = kind, .order = (uint64_t)of_entities << 63 | a->layers_made++};
    list_append(&a->layers[of_entities], &made->link);
    a->layer_count++;
    *out = made;
    return WICK_OK;
}

layer *layer_after(const audience *a, const layer *at) {
    list *next = at ? at->link.next : a->layers[0].next;
    if (next == &a->layers[0])
        next = a->layers[1].next;
    return next == &a->layers[1] ? NULL : CONTAINER_OF(next, layer, link);
}

void layer_free(layer *gone) {
    audience *a = gone->owner;
    if (!gone->destroyed)
        handle_drop(&a->engine->handles, gone->handle);
    list_remove(&gone->link);
    a->layer_count--;
    map_free(&gone->by_chunk, audience_services(a));
    mem_free(audience_services(a), gone, sizeof *gone);
}

wick_status layer_find(audience *a, wick_handle handle, uint32_t kind, layer **out,
                       wick_error *error) {
    *out = handle_peek(&a->engine->handles, handle, HANDLE_LAYER);
    if (!*out || (*out)->owner != a)
        return fail_stale_handle(handle, "layer of this audience", error);
    if (kind && (*out)->kind != kind)
        return fail(error, WICK_INVALID, "0x%llx is not %s layer", (unsigned long long)handle,
                    kind == WICK_LAYER_CHUNKS ? "a chunk" : "an entity");
    return WICK_OK;
}
