// Lighting a store without a world.

#include "store/calls.h"
#include "store/changes.h"
#include "store/supplier.h"

// This may list a chunk twice; the light engine ignores duplicates.
static bool add_unlit(const store *s, const wick_stored_chunk *centre, chunk_list *unlit) {
    const int reach = centre->flags & WICK_STORED_CONTENT ? 1 : 0;
    for (int32_t z = centre->z - reach; z <= centre->z + reach; z++) {
        for (int32_t x = centre->x - reach; x <= centre->x + reach; x++) {
            const bool own_turn =
                (x != centre->x || z != centre->z) && pages_flags(&s->pages, x, z);
            if (!own_turn && store_holds(s, x, z) && !pages_trusts(&s->pages, x, z) &&
                !store_chunk_loaded(s, x, z) &&
                !chunk_list_add(unlit, &s->group->engine->services, (wick_stored_chunk){x, z, 0}))
                return false;
        }
    }
    return true;
}

static bool list_unlit(const store *s, chunk_list *unlit) {
    const host_services *services = &s->group->engine->services;
    chunk_list written = {0};
    bool listed = pages_list(&s->pages, services, &written);
    for (size_t i = 0; listed && i < written.count; i++)
        listed = add_unlit(s, &written.items[i], unlit);
    chunk_list_free(&written, services);
    return listed;
}

static wick_status write_light(store *s, const wick_chunk_light *light, wick_error *error) {
    for (uint32_t kind = 0; kind < (s->group->extent.sky ? 2U : 1U); kind++)
        for (uint32_t i = 0; i < light->section_count; i++)
            TRY(change_light(
                s, (section_ref){light->x, light->z, (int)(kind * light->section_count + i)},
                light->arrays[kind][i], light->levels[kind][i], &(interned_section *){NULL},
                error));
    return pages_set_trust(s->group, &s->pages, light->x, light->z, true) ? WICK_OK
                                                                          : fail_memory(error);
}

static wick_status keep_light(void *context, const wick_chunk_light *light, wick_error *error) {
    store *s = context;
    group_lock(s->group);
    return group_unlock(s->group, write_light(s, light, error));
}

wick_status store_relight(wick_engine *engine, wick_handle handle, wick_error *error) {
    store *s;
    TRY(store_enter(engine, handle, &s, error));
    chunk_list unlit = {0};
    wick_status status = list_unlit(s, &unlit) ? WICK_OK : fail_memory(error);
    // The store stays entered, and its clones go on meanwhile.
    group_unlock(s->group, WICK_OK);
    const store_light_job job = {
        .blocks = s, .engine = engine, .deliver = keep_light, .context = s};
    if (status == WICK_OK)
        status = store_light(&job, &unlit, error);
    chunk_list_free(&unlit, &engine->services);
    group_lock(s->group);
    return store_leave(s, status);
}
