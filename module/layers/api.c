// The table wick.layers/1.

#include "base/sized.h"
#include "layers/entities.h"
#include "layers/outbox.h"
#include "layers/tick.h"
#include "layers/viewers.h"

typedef enum lock_mode { EXCLUSIVE, SHARED } lock_mode;

static wick_status enter(wick_engine *engine, wick_handle handle, lock_mode wanted, audience **out,
                         wick_error *error) {
    TRY(engine_check(engine, error));
    *out = handle_peek(&engine->handles, handle, HANDLE_AUDIENCE);
    if (!*out)
        return fail_stale_handle(handle, "audience", error);
    int callers = 0;
    while (!atomic_compare_exchange_strong(&(*out)->callers, &callers,
                                           wanted == EXCLUSIVE ? -1 : callers + 1))
        if (wanted == EXCLUSIVE || callers < 0)
            return fail(error, WICK_BUSY, "another call on this audience is running");
    return WICK_OK;
}

static wick_status leave(audience *a, lock_mode held, wick_status status) {
    atomic_fetch_add(&a->callers, held == EXCLUSIVE ? 1 : -1);
    return status;
}

static wick_status create_audience(wick_engine *engine, const wick_audience_options *theirs,
                                   wick_handle *handle, wick_error *error) {
    TRY(engine_check(engine, error));
    TRY(check_out(handle, "the audience", error));
    wick_audience_options options = {0};
    if (theirs)
        TRY(sized_read(&options, sizeof options, theirs, "wick_audience_options", error));
    audience *a;
    TRY(audience_create(engine, options.tick_bytes, &a, error));
    const wick_status status = handle_make(&engine->handles, HANDLE_AUDIENCE, a, &a->handle, error);
    if (status == WICK_OK)
        *handle = a->handle;
    else
        audience_destroy(a);
    return status;
}

static wick_status destroy_audience(wick_engine *engine, wick_handle handle, wick_error *error) {
    audience *a;
    TRY(enter(engine, handle, EXCLUSIVE, &a, error));
    audience_destroy(a);
    return WICK_OK;
}

static wick_status add_layer(audience *a, uint32_t kind, wick_handle *out, wick_error *error) {
    TRY(check_out(out, "the layer", error));
    layer *made;
    TRY(layer_create(a, kind, &made, error));
    const wick_status status =
        handle_make(&a->engine->handles, HANDLE_LAYER, made, &made->handle, error);
    if (status == WICK_OK)
        *out = made->handle;
    else
        layer_free(made);
    return status;
}

static wick_status create_layer(wick_engine *engine, wick_handle handle, uint32_t kind,
                                wick_handle *out, wick_error *error) {
    audience *a;
    TRY(enter(engine, handle, EXCLUSIVE, &a, error));
    return leave(a, EXCLUSIVE, add_layer(a, kind, out, error));
}

static wick_status destroy_layer(wick_engine *engine, wick_handle handle, wick_handle which,
                                 wick_error *error) {
    audience *a;
    layer *lost;
    TRY(enter(engine, handle, EXCLUSIVE, &a, error));
    const wick_status status = layer_find(a, which, 0, &lost, error);
    if (status == WICK_OK) {
        handle_drop(&engine->handles, which);
        lost->destroyed = a->lost_layers = true;
    }
    return leave(a, EXCLUSIVE, status);
}

static wick_status add_viewer(audience *a, const wick_sight *seen, uint64_t tag, wick_handle *out,
                              wick_error *error) {
    TRY(check_out(out, "the viewer", error));
    viewer *made;
    TRY(viewer_create(a, tag, &made, error));
    wick_status status = viewer_set_sight(made, seen, error);
    if (status == WICK_OK)
        status = handle_make(&a->engine->handles, HANDLE_VIEWER, made, &made->handle, error);
    if (status == WICK_OK)
        *out = made->handle;
    else
        viewer_destroy(made);
    return status;
}

static wick_status create_viewer(wick_engine *engine, wick_handle handle, const wick_sight *seen,
                                 uint64_t tag, wick_handle *out, wick_error *error) {
    audience *a;
    TRY(enter(engine, handle, EXCLUSIVE, &a, error));
    return leave(a, EXCLUSIVE, add_viewer(a, seen, tag, out, error));
}

static wick_status destroy_viewer(wick_engine *engine, wick_handle handle, wick_handle which,
                                  wick_error *error) {
    audience *a;
    viewer *who;
    TRY(enter(engine, handle, EXCLUSIVE, &a, error));
    const wick_status status = viewer_find(a, which, &who, error);
    if (status == WICK_OK)
        viewer_destroy(who);
    return leave(a, EXCLUSIVE, status);
}

static wick_status set_sight(wick_engine *engine, wick_handle handle, wick_handle which,
                             const wick_sight *seen, wick_error *error) {
    audience *a;
    viewer *who;
    TRY(enter(engine, handle, EXCLUSIVE, &a, error));
    const wick_status status = viewer_find(a, which, &who, error);
    return leave(a, EXCLUSIVE, status == WICK_OK ? viewer_set_sight(who, seen, error) : status);
}

static wick_status move_viewers(wick_engine *engine, wick_handle handle,
                                const wick_viewer_move *moves, uint32_t count, uint32_t stride,
                                wick_error *error) {
    audience *a;
    TRY(enter(engine, handle, EXCLUSIVE, &a, error));
    return leave(a, EXCLUSIVE, viewers_move(a, moves, count, stride, error));
}

static wick_status place_entities(wick_engine *engine, wick_handle handle,
                                  const wick_entity *entities, uint32_t count, uint32_t stride,
                                  wick_error *error) {
    audience *a;
    TRY(enter(engine, handle, EXCLUSIVE, &a, error));
    return leave(a, EXCLUSIVE, entities_place(a, entities, count, stride, error));
}

static wick_status send_messages(wick_engine *engine, wick_handle handle,
                                 const wick_message *messages, uint32_t count, uint32_t stride,
                                 wick_error *error) {
    audience *a;
    TRY(enter(engine, handle, EXCLUSIVE, &a, error));
    return leave(a, EXCLUSIVE, outbox_send(a, messages, count, stride, error));
}

static wick_status tick(wick_engine *engine, wick_handle handle, wick_deliveries *deliveries,
                        wick_error *error) {
    audience *a;
    TRY(enter(engine, handle, EXCLUSIVE, &a, error));
    return leave(a, EXCLUSIVE, tick_run(a, deliveries, error));
}

static wick_status copy(wick_engine *engine, wick_handle handle, uint32_t first,
                        const wick_destination *buffers, uint32_t count, uint32_t stride,
                        wick_error *error) {
    audience *a;
    TRY(enter(engine, handle, SHARED, &a, error));
    return leave(a, SHARED, deliveries_copy(a, first, buffers, count, stride, error));
}

static wick_status list_viewers(audience *a, wick_handle which, chunk_xz pos, wick_handle *viewers,
                                uint32_t capacity, uint32_t *count, wick_error *error) {
    placement at = {.pos = pos};
    TRY(check_out(count, "the count", error));
    if (capacity > 0)
        TRY(check_out(viewers, "the viewers", error));
    TRY(chunk_xz_check(pos, error));
    TRY(layer_find(a, which, 0, &at.layer, error));
    *count = 0;
    for (size_t i = 0; i < a->viewer_count; i++)
        if (a->viewers[i] && sight_holds(&a->viewers[i]->sights[NOW], at) && (*count)++ < capacity)
            viewers[*count - 1] = a->viewers[i]->handle;
    return WICK_OK;
}

static wick_status chunk_viewers(wick_engine *engine, wick_handle handle, wick_handle which,
                                 int32_t x, int32_t z, wick_handle *viewers, uint32_t capacity,
                                 uint32_t *count, wick_error *error) {
    audience *a;
    TRY(enter(engine, handle, SHARED, &a, error));
    return leave(a, SHARED,
                 list_viewers(a, which, (chunk_xz){x, z}, viewers, capacity, count, error));
}

static wick_status create_feature(wick_engine *engine, wick_error *error) {
    audiences *known = engine->state[FEATURE_LAYERS] =
        mem_alloc_zeroed(&engine->services, sizeof *known);
    if (!known)
        return fail_memory(error);
    mutex_init(&known->lock);
    list_init(&known->all);
    return WICK_OK;
}

static void destroy_feature(wick_engine *engine) {
    audiences *known = engine->state[FEATURE_LAYERS];
    if (!known)
        return;
    while (!list_empty(&known->all))
        audience_destroy(CONTAINER_OF(known->all.next, audience, link));
    mutex_destroy(&known->lock);
    mem_free(&engine->services, known, sizeof *known);
}

static const wick_layers_api table = {
    .size = sizeof table,
    .create_audience = create_audience,
    .destroy_audience = destroy_audience,
    .create_layer = create_layer,
    .destroy_layer = destroy_layer,
    .create_viewer = create_viewer,
    .destroy_viewer = destroy_viewer,
    .set_sight = set_sight,
    .move_viewers = move_viewers,
    .place_entities = place_entities,
    .send = send_messages,
    .tick = tick,
    .copy = copy,
    .chunk_viewers = chunk_viewers,
};

const feature layers_feature = {
    .id = FEATURE_LAYERS,
    .name = WICK_LAYERS_API,
    .table = &table,
    .create = create_feature,
    .destroy = destroy_feature,
    .state_version = 1,
    .save = audiences_save,
    .restore = audiences_restore,
};
