#include "layers/audience.h"

#include "layers/entities.h"
#include "layers/outbox.h"
#include "layers/tick.h"
#include "layers/viewers.h"

enum { DEFAULT_TICK_BYTES = 64 << 20 };

wick_status audience_create(wick_engine *engine, uint32_t tick_bytes, audience **out,
                            wick_error *error) {
    if (tick_bytes > WICK_MAX_TICK_BYTES)
        return fail(error, WICK_LIMIT, "tick_bytes is %u, above the limit of %u", tick_bytes,
                    WICK_MAX_TICK_BYTES);
    audience *crowd = mem_alloc_zeroed(&engine->services, sizeof *crowd);
    if (!crowd)
        return fail_memory(error);
    crowd->engine = engine;
    crowd->tick_bytes = tick_bytes ? tick_bytes : DEFAULT_TICK_BYTES;
    crowd->outbox = (outbox){.bytes.services = &engine->services, .edition = 1};
    list_init(&crowd->layers[0]);
    list_init(&crowd->layers[1]);
    list_init(&crowd->movers);
    view_shapes_init(&crowd->shapes);
    audiences *known = engine->state[FEATURE_LAYERS];
    mutex_lock(&known->lock);
    list_append(&known->all, &crowd->link);
    mutex_unlock(&known->lock);
    *out = crowd;
    return WICK_OK;
}

void audience_destroy(audience *crowd) {
    audiences *known = crowd->engine->state[FEATURE_LAYERS];
    mutex_lock(&known->lock);
    list_remove(&crowd->link);
    mutex_unlock(&known->lock);
    handle_drop(&crowd->engine->handles, crowd->handle);
    tick_free(crowd);
    outbox_free(&crowd->outbox);
    viewers_free(crowd);
    entities_free(crowd);
    for (layer *at = layer_after(crowd, NULL), *next; at; at = next) {
        next = layer_after(crowd, at);
        layer_free(at);
    }
    mem_free(audience_memory(crowd), crowd, sizeof *crowd);
}

wick_status layer_create(audience *crowd, uint32_t kind, layer **out, wick_error *error) {
    if (kind != WICK_LAYER_CHUNKS && kind != WICK_LAYER_ENTITIES)
        return fail(error, WICK_UNSUPPORTED, "%u is not a kind of layer", kind);
    if (crowd->layer_count == WICK_MAX_LAYERS)
        return fail(error, WICK_LIMIT, "the audience has %u layers already", WICK_MAX_LAYERS);
    layer *made = mem_alloc(audience_memory(crowd), sizeof *made);
    if (!made)
        return fail_memory(error);
    const bool of_entities = kind == WICK_LAYER_ENTITIES;
    *made = (layer){
        .owner = crowd, .kind = kind, .order = (uint64_t)of_entities << 63 | crowd->layers_made++};
    list_append(&crowd->layers[of_entities], &made->link);
    crowd->layer_count++;
    *out = made;
    return WICK_OK;
}

layer *layer_after(const audience *crowd, const layer *at) {
    list *next = at ? at->link.next : crowd->layers[0].next;
    if (next == &crowd->layers[0])
        next = crowd->layers[1].next;
    return next == &crowd->layers[1] ? NULL : CONTAINER_OF(next, layer, link);
}

void layer_free(layer *gone) {
    audience *crowd = gone->owner;
    if (!gone->destroyed)
        handle_drop(&crowd->engine->handles, gone->handle);
    list_remove(&gone->link);
    crowd->layer_count--;
    map_free(&gone->residents, audience_memory(crowd));
    mem_free(audience_memory(crowd), gone, sizeof *gone);
}

wick_status layer_find(audience *crowd, wick_handle handle, uint32_t kind, layer **out,
                       wick_error *error) {
    *out = handle_peek(&crowd->engine->handles, handle, HANDLE_LAYER);
    if (!*out || (*out)->owner != crowd)
        return fail_stale_handle(handle, "layer of this audience", error);
    if (kind && (*out)->kind != kind)
        return fail(error, WICK_INVALID, "0x%llx is not %s layer", (unsigned long long)handle,
                    kind == WICK_LAYER_CHUNKS ? "a chunk" : "an entity");
    return WICK_OK;
}
