#include "store/live.h"

#include "store/changes.h"
#include "store/lending.h"

static store *store_of(const world *w) {
    return w->state[FEATURE_STORE];
}

void live_bind(store *s, world *w) {
    s->live = w;
    w->state[FEATURE_STORE] = s;
    w->store = store_world_hooks.store;
}

static wick_status adopt(world *w, wick_world_options *options, wick_supplier *supplier,
                         wick_error *error) {
    store *s;
    TRY(store_find(w->engine, options->store, &s, error));
    if (s->live)
        return fail(error, WICK_LIMIT, "the store has a world already: give this one a clone");
    const wick_store_options *ours = &s->kin->options;
    *options = (wick_world_options){.flags = ours->flags | (options->flags & WICK_WORLD_UNLIT),
                                    .min_y = ours->min_y,
                                    .height = ours->height,
                                    .min_chunk_x = ours->min_chunk_x,
                                    .min_chunk_z = ours->min_chunk_z,
                                    .max_chunk_x = ours->max_chunk_x,
                                    .max_chunk_z = ours->max_chunk_z,
                                    .area_chunks = options->area_chunks};
    *supplier = lending_supplier(s);
    live_bind(s, w);
    return WICK_OK;
}

static bool trust_if_storable(store *s, const chunk *at) {
    const light_hooks *light = s->live->light;
    return !light || !chunk_loaded(at) || atlas_trusts(&s->pages, at->x, at->z) ||
           !light->storable(s->live, at) || atlas_set_trust(s->kin, &s->pages, at->x, at->z, true);
}

wick_status live_review_trust(store *s, wick_error *error) {
    if (!s->live)
        return WICK_OK;
    TRY(world_drain_notices(s->live, error));
    LIST_EACH (link, &s->live->all_chunks)
        if (!trust_if_storable(s, CONTAINER_OF(link, chunk, link)))
            return fail_memory(error);
    return WICK_OK;
}

// Trust that memory does not allow is only lost, and the light is computed again.
static void detach(world *w) {
    store *s = store_of(w);
    family_lock(s->kin);
    live_review_trust(s, NULL);
    LIST_EACH (link, &w->all_chunks) {
        const chunk *at = CONTAINER_OF(link, chunk, link);
        if (store_chunk_loaded(s, at->x, at->z))
            store_unpin(s, store_pin_at(s, at->x, at->z), PIN_BY_WORLD);
    }
    s->live = NULL;
    family_leave(s->kin, WICK_OK);
}

static wick_status loading(world *w, const chunk *at, uint32_t *flags, wick_error *error) {
    store *s = store_of(w);
    family_lock(s->kin);
    *flags = atlas_trusts(&s->pages, at->x, at->z) ? WICK_LOAD_TRUSTED : 0;
    return family_leave(s->kin, store_pin(s, at->x, at->z, PIN_BY_WORLD, NULL, error));
}

static wick_status unloading(world *w, const chunk *at, bool storable, wick_error *error) {
    store *s = store_of(w);
    family_lock(s->kin);
    if (storable && !atlas_set_trust(s->kin, &s->pages, at->x, at->z, true))
        return family_leave(s->kin, fail_memory(error));
    store_unpin(s, store_pin_at(s, at->x, at->z), PIN_BY_WORLD);
    return family_leave(s->kin, WICK_OK);
}

// An event that has been told cannot be told again, so all that keeping it needs is taken first.
static bool prepare_for_light(store *s, const chunk *at, coder *scratch) {
    for (int i = 0; i < light_fields(&s->kin->form); i++)
        if (!scratch->spares[i] &&
            !(scratch->spares[i] = piece_make(scratch->services, WICK_LIGHT_BYTES)))
            return false;
    leaf *own;
    return store_own(s, at->x, at->z, LIGHT, &own, NULL) == WICK_OK;
}

static void keep_events(store *s, const event_batch *batch, uint32_t first, coder *scratch) {
    for (uint32_t i = first; i < batch->count; i++) {
        wick_event told;
        strided_read(&told, sizeof told, batch->events, i, batch->stride);
        if (told.kind != WICK_EVENT_LIGHT)
            continue;
        const site at = {told.x, told.z, light_index(s, told.detail, told.y)};
        change_light(s, at, told.data, (uint32_t)told.value, &scratch->spares[at.index], NULL);
    }
}

static bool emit(void *context, event_node *marker, event_batch *batch) {
    world *w = context;
    const chunk *at = CONTAINER_OF(marker, chunk, pending_events);
    if (!chunk_loaded(at))
        return w->light->emit(w, marker, batch);
    store *s = store_of(w);
    coder_pool *coders = &depot_of(w->engine)->coders;
    family_lock(s->kin);
    coder *scratch = coder_borrow(coders);
    bool told = scratch && prepare_for_light(s, at, scratch);
    if (told) {
        const uint32_t first = batch->count;
        told = w->light->emit(w, marker, batch);
        keep_events(s, batch, first, scratch);
    }
    coder_return(coders, scratch);
    family_leave(s->kin, WICK_OK);
    return told;
}

static void distrust_all(wick_engine *engine) {
    if (!depot_of(engine))
        return;
    LIST_EACH (family_link, &depot_of(engine)->families) {
        LIST_EACH (link, &CONTAINER_OF(family_link, family, link)->stores) {
            const atlas *pages = &CONTAINER_OF(link, store, link)->pages;
            ATLAS_EACH(slot, pages) {
                ((page *)pages->slots[slot].value)->trusted = 0;
            }
        }
    }
}

static const store_hooks hooks = {
    .adopt = adopt,
    .loading = loading,
    .unloading = unloading,
    .emit = emit,
    .registry_changed = distrust_all,
};

const world_hooks store_world_hooks = {.detach = detach, .store = &hooks};
