// The table wick.store/1, and the calls on a store as a whole.

#include "store/calls.h"
#include "store/live.h"
#include "store/passing.h"

static wick_status create_store(wick_engine *engine, const wick_store_options *theirs,
                                wick_handle *handle, wick_error *error) {
    TRY(registry_check(engine, error));
    if (!handle)
        return fail(error, WICK_INVALID, "create_store needs somewhere to put the handle");
    wick_store_options options;
    TRY(sized_read(&options, sizeof options, theirs, "wick_store_options", error));
    store *made;
    TRY(store_create(engine, &options, &made, error));
    return store_publish(made, WICK_OK, handle, error);
}

static wick_status destroy_store(wick_engine *engine, wick_handle handle, wick_error *error) {
    store *s;
    TRY(store_enter(engine, handle, &s, error));
    store_leave(s, WICK_OK);
    if (s->live)
        return fail(error, WICK_BUSY, "the store has a world: destroy that first");
    store_destroy(s);
    return WICK_OK;
}

static wick_status clone_store(wick_engine *engine, wick_handle handle, wick_handle *clone,
                               wick_error *error) {
    if (!clone)
        return fail(error, WICK_INVALID, "clone_store needs somewhere to put the handle");
    store *made;
    TRY(store_snapshot(engine, handle, &made, error));
    return store_publish(made, WICK_OK, clone, error);
}

// After WICK_OK the caller has entered the store, and frees the list.
static wick_status enter_listing(wick_engine *engine, wick_handle handle, store **out,
                                 chunk_list *all, wick_error *error) {
    TRY(store_enter(engine, handle, out, error));
    wick_status status = live_review_trust(*out, error);
    if (status == WICK_OK && !pages_list(&(*out)->pages, &engine->services, all))
        status = fail_memory(error);
    if (status == WICK_OK)
        return WICK_OK;
    chunk_list_free(all, &engine->services);
    return store_leave(*out, status);
}

static wick_store_info describe(const store *s, const chunk_list *all) {
    const clone_group *group = s->group;
    const wick_store_options *options = &group->options;
    wick_store_info info = {.flags = options->flags,
                            .min_y = options->min_y,
                            .height = options->height,
                            .min_chunk_x = options->min_chunk_x,
                            .min_chunk_z = options->min_chunk_z,
                            .max_chunk_x = options->max_chunk_x,
                            .max_chunk_z = options->max_chunk_z,
                            .air = options->air,
                            .biome = options->biome,
                            .world = s->live ? s->live->handle : 0,
                            .chunks = all->count,
                            .pinned_chunks = s->pins.count,
                            .stores = group->store_count,
                            .sections = group->schema.interned.count,
                            .decoded_bytes = group->part_bytes + group->schema.interned.bytes,
                            .cold_bytes = group->cold_bytes,
                            .encodes = group->encodes,
                            .decodes = group->decodes};
    for (size_t i = 0; i < all->count; i++) {
        const chunk_part *blocks = pages_part(&s->pages, all->items[i].x, all->items[i].z, CONTENT);
        info.decoded_chunks += blocks && blocks->decoded;
        info.trusted_chunks += (all->items[i].flags & WICK_STORED_TRUSTED) != 0;
    }
    return info;
}

static wick_status store_info(wick_engine *engine, wick_handle handle, wick_store_info *theirs,
                              wick_error *error) {
    store *s;
    chunk_list all = {0};
    TRY(enter_listing(engine, handle, &s, &all, error));
    const wick_store_info info = describe(s, &all);
    chunk_list_free(&all, &engine->services);
    return store_leave(s, sized_write(theirs, &info, sizeof info, "wick_store_info", error));
}

static wick_status list_chunks(wick_engine *engine, wick_handle handle, wick_stored_chunk *chunks,
                               uint32_t capacity, uint32_t stride, uint32_t *count,
                               wick_error *error) {
    TRY(strided_check(chunks, capacity, stride, FIELD_END(wick_stored_chunk, z),
                      "the array of chunks", error));
    if (!count)
        return fail(error, WICK_INVALID, "list_chunks needs somewhere to put the count");
    store *s;
    chunk_list all = {0};
    TRY(enter_listing(engine, handle, &s, &all, error));
    for (size_t i = 0; i < all.count && i < capacity; i++)
        sized_put((char *)chunks + i * stride, stride, &all.items[i], sizeof *all.items);
    *count = (uint32_t)all.count;
    chunk_list_free(&all, &engine->services);
    return store_leave(s, WICK_OK);
}

static wick_status pin_chunk(wick_engine *engine, wick_handle handle, int32_t x, int32_t z,
                             wick_error *error) {
    store *s;
    TRY(store_enter(engine, handle, &s, error));
    const wick_status status = store_check_chunk(s, x, z, error);
    return store_leave(s,
                       status == WICK_OK ? store_pin(s, x, z, PIN_BY_HOST, NULL, error) : status);
}

static wick_status unpin_chunk(wick_engine *engine, wick_handle handle, int32_t x, int32_t z,
                               wick_error *error) {
    store *s;
    TRY(store_enter(engine, handle, &s, error));
    pin *held = store_pin_at(s, x, z);
    if (!held || held->counts[PIN_BY_HOST] == 0)
        return store_leave(s, fail(error, WICK_INVALID, "chunk %d, %d is not pinned", x, z));
    store_unpin(s, held, PIN_BY_HOST);
    return store_leave(s, WICK_OK);
}

static wick_status compact(wick_engine *engine, wick_handle handle, wick_error *error) {
    store *s;
    TRY(store_find(engine, handle, &s, error));
    group_lock(s->group);
    return group_unlock(s->group, group_compact(s->group, error));
}

static const wick_store_api table = {
    .size = sizeof table,
    .create_store = create_store,
    .destroy_store = destroy_store,
    .clone_store = clone_store,
    .reset_store = store_reset_store,
    .store_info = store_info,
    .list_chunks = list_chunks,
    .pin_chunk = pin_chunk,
    .unpin_chunk = unpin_chunk,
    .compact = compact,
    .get_block = store_get_block,
    .get_section = store_get_section,
    .view_blocks = store_view_blocks,
    .get_biomes = store_get_biomes,
    .list_payloads = store_list_payloads,
    .get_payload = store_get_payload,
    .get_chunk_data = store_get_chunk_data,
    .get_store_data = store_get_store_data,
    .get_light = store_get_light,
    .get_heightmap = store_get_heightmap,
    .set_block = store_set_block,
    .set_section = store_set_section,
    .set_biomes = store_set_biomes,
    .set_payload = store_set_payload,
    .set_chunk_data = store_set_chunk_data,
    .set_store_data = store_set_store_data,
    .set_heightmap = store_set_heightmap,
    .set_light = store_set_light,
    .trust_light = store_trust_light,
    .remove_chunk = store_remove_chunk,
    .relight = store_relight,
    .pack = store_pack,
    .unpack = store_unpack,
    .pack_info = store_pack_info,
    .list_members = store_list_members,
    .join_members = store_join_members,
};

static wick_status create_shared(wick_engine *engine, wick_error *error) {
    store_shared *all = mem_alloc(&engine->services, sizeof *all);
    if (!all)
        return fail_memory(error);
    mutex_init(&all->lock);
    list_init(&all->groups);
    coders_init(&all->coders, &engine->services);
    stand_ins_init(&all->unknown, &engine->services);
    engine->state[FEATURE_STORE] = all;
    return WICK_OK;
}

static void destroy_shared(wick_engine *engine) {
    store_shared *all = store_shared_of(engine);
    if (!all)
        return;
    while (!list_empty(&all->groups)) {
        clone_group *group = CONTAINER_OF(all->groups.next, clone_group, link);
        group->options.decoded_bytes = WICK_NO_CACHE - 1; // nothing is worth encoding now
        if (list_empty(&group->stores))
            group_destroy(group);
        else
            store_destroy(CONTAINER_OF(group->stores.next, store, link));
    }
    stand_ins_free(&all->unknown);
    coders_free(&all->coders);
    mutex_destroy(&all->lock);
    mem_free(&engine->services, all, sizeof *all);
}

const feature store_feature = {
    .id = FEATURE_STORE,
    .name = WICK_STORE_API,
    .table = &table,
    .create = create_shared,
    .destroy = destroy_shared,
    .state_version = 2,
    .save = stores_save,
    .restore = stores_restore,
    .layout = stores_layout,
    .hooks = &store_world_hooks,
};
