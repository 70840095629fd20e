// A handover: the new module asks the old one for its state directly, so that it can take memory
// ahead of the pause, and be passed bulk data by address.

#include "base/sized.h"
#include "base/spares.h"
#include "entry/engine.h"
#include "entry/swap.h"
#include "world/rehearsal.h"

// Modules of different versions share this struct and the table, so both grow only at the end.
typedef struct handover_offer {
    uint32_t size;
    uint32_t layout_count;
    const uint64_t *layouts; // that the new module can be passed
    void *room;              // for the state, if it fits
    uint64_t room_bytes;
} handover_offer;

typedef struct handover_api {
    uint32_t size;
    // Writes what worlds_forecast does. It may overlap any call but the engine's destruction.
    wick_status (*forecast)(wick_engine *engine, wick_write_fn write, void *context,
                            wick_error *error);
    // As export_engine, but with no header or checksum, and while the executor holds tasks too.
    // Once `write` has succeeded, the engine can only be destroyed.
    wick_status (*hand_over)(wick_engine *engine, const handover_offer *offer, wick_write_fn write,
                             void *context, wick_error *error);
} handover_api;

// 0 for a feature that passes nothing. Memory can change owners only under one allocator, so that
// counts as part of every layout.
static uint64_t layout_of(int id, const host_services *services) {
    const feature *part = feature_with_id(id);
    if (!part || !part->layout)
        return 0;
    const wick_services *host = &services->host;
    const uint64_t numbers[] = {part->layout(), part->state_version, (uintptr_t)host->allocate,
                                (uintptr_t)host->deallocate, (uintptr_t)host->context};
    return layout_hash(numbers, sizeof numbers);
}

// The old module's side.

static wick_status forecast(wick_engine *engine, wick_write_fn write, void *context,
                            wick_error *error) {
    TRY(engine_check(engine, error));
    writer out = {.services = &engine->services};
    worlds_forecast(engine, &out);
    return state_deliver(&out, WICK_OK, write, context, error);
}

static wick_status hand_over(wick_engine *engine, const handover_offer *offer, wick_write_fn write,
                             void *context, wick_error *error) {
    TRY(engine_check(engine, error));
    unsigned passing = 0;
    for (int id = 0; id < FEATURE_COUNT; id++) {
        const uint64_t ours = layout_of(id, &engine->services);
        for (uint32_t i = 0; ours && i < offer->layout_count; i++)
            passing |= (unsigned)(offer->layouts[i] == ours) << id;
    }
    writer out = {.services = &engine->services,
                  .bytes = offer->room,
                  .capacity = offer->room_bytes,
                  .borrowed = offer->room != NULL};
    return state_deliver(&out, state_save(engine, passing, &out, error), write, context, error);
}

const handover_api handover_table = {sizeof handover_table, forecast, hand_over};

// The new module's side.

typedef struct successor {
    const wick_engine_options *options;
    wick_engine *engine;
    bool exported; // the state comes from export_engine
    wick_error failure;
} successor;

// The old module reports only that its callback failed.
static wick_status outcome(const successor *next, wick_status status, wick_error *error) {
    if (next->failure.status == WICK_OK)
        return status;
    if (error)
        *error = next->failure;
    return next->failure.status;
}

static wick_status check_arguments(const wick_core_api *old_core, const wick_engine *old_engine,
                                   wick_engine *const *engine, wick_error *error) {
    if (!old_core || !old_engine || !engine)
        return fail(error, WICK_INVALID,
                    "a swap needs the old core table, its engine, and somewhere to put the new");
    if (old_core->size < FIELD_END(wick_core_api, export_engine) || !old_core->export_engine)
        return fail(error, WICK_UNSUPPORTED, "the old module cannot carry state");
    return WICK_OK;
}

// Without a forecast, it takes no memory ahead.
static wick_status prepare(void *context, const void *bytes, uint64_t length) {
    successor *next = context;
    wick_error *error = &next->failure;
    TRY(engine_create(next->options, &next->engine, error));
    wick_engine *engine = next->engine;
    if (!spares_begin(&engine->services))
        return fail_memory(error);
    size_t room_bytes;
    TRY(worlds_rehearse(engine, &(reader){.next = bytes, .left = length}, &room_bytes, error));
    engine->state_room = mem_alloc(&engine->services, room_bytes);
    if (!engine->state_room)
        return fail_memory(error);
    engine->state_room_bytes = room_bytes;
    // Not with zeros, which a compiler or an allocator could leave to the system's blank pages.
    memset(engine->state_room, 1, room_bytes);
    return WICK_OK;
}

wick_status engine_prepare(const wick_engine_options *options, const wick_core_api *old_core,
                           wick_engine *old_engine, wick_engine **out, wick_error *error) {
    TRY(check_arguments(old_core, old_engine, out, error));
    const handover_api *old = old_core->find_table(HANDOVER_API);
    successor next = {.options = options};
    const wick_status status = outcome(
        &next, old ? old->forecast(old_engine, prepare, &next, error) : prepare(&next, NULL, 0),
        error);
    if (status == WICK_OK)
        *out = next.engine;
    else
        engine_destroy(next.engine, NULL);
    return status;
}

static void complete(wick_engine *engine, const move_list *moves) {
    moves_perform(moves);
    for (int id = 0; id < FEATURE_COUNT; id++)
        if (engine->features[id] && engine->features[id]->adopt)
            engine->features[id]->adopt(engine);
}

static wick_status restore(successor *next, reader *in, wick_error *error) {
    if (next->exported)
        TRY(state_open(in, error));
    if (!next->engine)
        TRY(engine_create(next->options, &next->engine, error));
    move_list moves = {.services = &next->engine->services};
    const wick_status status =
        state_restore(next->engine, in, next->exported ? NULL : &moves, error);
    if (status == WICK_OK)
        complete(next->engine, &moves);
    moves_free(&moves);
    return status;
}

// The new engine calls the host only within this callback of the old one's, so that the old one
// refuses whatever the host then asks of it. A change to it would be lost.
static wick_status inherit(void *context, const void *bytes, uint64_t length) {
    successor *next = context;
    const wick_status status =
        restore(next, &(reader){.next = bytes, .left = length}, &next->failure);
    if (status == WICK_OK) {
        engine_end_preparation(next->engine);
    } else {
        engine_destroy(next->engine, NULL);
        next->engine = NULL;
    }
    return status;
}

static wick_status ask_for_state(const handover_api *old, wick_engine *old_engine, successor *next,
                                 wick_error *error) {
    const wick_engine *prepared = next->engine;
    wick_engine_options options;
    host_services services;
    TRY(engine_read_options(next->options, &options, &services, error));
    uint64_t layouts[FEATURE_COUNT];
    for (int id = 0; id < FEATURE_COUNT; id++)
        layouts[id] = layout_of(id, prepared ? &prepared->services : &services);
    const handover_offer offer = {sizeof offer, FEATURE_COUNT, layouts,
                                  prepared ? prepared->state_room : NULL,
                                  prepared ? prepared->state_room_bytes : 0};
    return old->hand_over(old_engine, &offer, inherit, next, error);
}

wick_status engine_take_over(const wick_engine_options *options, const wick_core_api *old_core,
                             wick_engine *old_engine, wick_engine **engine, wick_error *error) {
    TRY(check_arguments(old_core, old_engine, engine, error));
    if (*engine)
        TRY(engine_check(*engine, error));
    if (*engine && !(*engine)->services.spares)
        return fail(error, WICK_INVALID, "only an engine from prepare_engine can take over");
    const handover_api *old = old_core->find_table(HANDOVER_API);
    successor next = {.options = options, .engine = *engine, .exported = !old};
    const wick_status status = old ? ask_for_state(old, old_engine, &next, error)
                                   : old_core->export_engine(old_engine, inherit, &next, error);
    *engine = next.engine;
    return outcome(&next, status, error);
}
