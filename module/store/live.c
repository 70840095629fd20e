// The hooks through which a world pins its store's chunks and saves their light.

#include "store/live.h"

#include "store/changes.h"
#include "store/prefetch.h"
#include "store/supplier.h"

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
    const wick_store_options *ours = &s->group->options;
    *options = (wick_world_options){
        .flags = ours->flags | (options->flags & ~(WICK_WORLD_BOUNDED | WICK_WORLD_NO_SKY |
                                                   WICK_WORLD_ENTERED_FACE)),
        .min_y = ours->min_y,
        .height = ours->height,
        .min_chunk_x = ours->min_chunk_x,
        .min_chunk_z = ours->min_chunk_z,
        .max_chunk_x = ours->max_chunk_x,
        .max_chunk_z = ours->max_chunk_z,
        .area_chunks = options->area_chunks};
    *supplier = store_supplier(s);
    live_bind(s, w);
    return WICK_OK;
}

static bool trust_if_storable(store *s, const chunk *at) {
    const light_hooks *light = s->live->light;
    return !light || !chunk_loaded(at) || pages_trusts(&s->pages, at->x, at->z) ||
           !light->storable(s->live, at) ||
           pages_set_trust(s->group, &s->pages, at->x, at->z, true);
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

// Without memory some chunks stay untrusted, which only means that their light is computed again.
static void detach(world *w) {
    store *s = store_of(w);
    if (w->engine->closing)
        return;
    group_lock(s->group);
    live_review_trust(s, NULL);
    LIST_EACH (link, &w->all_chunks) {
        const chunk *at = CONTAINER_OF(link, chunk, link);
        if (store_chunk_loaded(s, at->x, at->z))
            store_unpin(s, store_pin_at(s, at->x, at->z), PIN_BY_WORLD);
    }
    s->live = NULL;
    group_unlock(s->group, WICK_OK);
}

static wick_status loading(world *w, const chunk *at, uint32_t *flags, wick_error *error) {
    store *s = store_of(w);
    group_lock(s->group);
    *flags = pages_trusts(&s->pages, at->x, at->z) ? WICK_LOAD_TRUSTED : 0;
    return group_unlock(s->group, store_pin(s, at->x, at->z, PIN_BY_WORLD, NULL, error));
}

static wick_status unloading(world *w, const chunk *at, bool storable, wick_error *error) {
    store *s = store_of(w);
    group_lock(s->group);
    if (storable && !pages_set_trust(s->group, &s->pages, at->x, at->z, true))
        return group_unlock(s->group, fail_memory(error));
    store_unpin(s, store_pin_at(s, at->x, at->z), PIN_BY_WORLD);
    return group_unlock(s->group, WICK_OK);
}

// An event cannot be emitted twice, so all memory for storing its light is allocated first.
static bool prepare_for_light(store *s, const chunk *at, coder *scratch) {
    for (int i = 0; i < light_fields(&s->group->schema); i++)
        if (!scratch->spares[i] &&
            !(scratch->spares[i] = interned_make(scratch->services, WICK_LIGHT_BYTES)))
            return false;
    chunk_part *own;
    return store_unshare(s, at->x, at->z, LIGHT, &own, NULL) == WICK_OK;
}

static void keep_events(store *s, const event_batch *batch, uint32_t first, coder *scratch) {
    for (uint32_t i = first; i < batch->count; i++) {
        wick_event event;
        strided_read(&event, sizeof event, batch->events, i, batch->stride);
        if (event.kind != WICK_EVENT_LIGHT)
            continue;
        const section_ref at = {event.x, event.z, light_index(s, event.detail, event.y)};
        change_light(s, at, event.data, (uint32_t)event.value, &scratch->spares[at.index], NULL);
    }
}

static bool emit(void *context, event_node *marker, event_batch *batch) {
    world *w = context;
    const chunk *at = CONTAINER_OF(marker, chunk, pending_events);
    if (!chunk_loaded(at))
        return w->light->emit(w, marker, batch);
    store *s = store_of(w);
    coder_pool *coders = &store_shared_of(w->engine)->coders;
    group_lock(s->group);
    coder *scratch = coder_borrow(coders);
    bool emitted = scratch && prepare_for_light(s, at, scratch);
    if (emitted) {
        const uint32_t first = batch->count;
        emitted = w->light->emit(w, marker, batch);
        keep_events(s, batch, first, scratch);
    }
    coder_return(coders, scratch);
    group_unlock(s->group, WICK_OK);
    return emitted;
}

static void distrust_all(wick_engine *engine) {
    LIST_EACH (group_link, &store_shared_of(engine)->groups) {
        LIST_EACH (link, &CONTAINER_OF(group_link, clone_group, link)->stores) {
            const page_table *pages = &CONTAINER_OF(link, store, link)->pages;
            MAP_EACH (slot, pages)
                ((page *)slot->value)->trusted = 0;
        }
    }
}

static const store_hooks hooks = {
    .adopt = adopt,
    .loading = loading,
    .unloading = unloading,
    .emit = emit,
    .prefetch_change = store_prefetch_change,
    .prefetch_events = store_prefetch_events,
    .identify = store_identify,
    .registry_changed = distrust_all,
    .chunks = &store_chunk_access,
};

const world_hooks store_world_hooks = {.detach = detach, .store = &hooks};
