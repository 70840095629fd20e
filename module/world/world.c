// The life of a world, and who may use it.

#include "world/world.h"

#include "world/registry.h"

enum {
    LIVE_FLAGS = WICK_WORLD_BOUNDED | WICK_WORLD_UNLIT | WICK_WORLD_OWN_TICK |
                 WICK_WORLD_PUBLISHED | WICK_WORLD_COMPLETE_ONLY | WICK_WORLD_NO_LIGHT_EVENTS,
    DEFAULT_AREA_CHUNKS = 64,
};

wick_status chunk_bounds_check(int32_t min_x, int32_t min_z, int32_t max_x, int32_t max_z,
                               wick_error *error) {
    TRY(chunk_position_check(min_x, min_z, error));
    TRY(chunk_position_check(max_x, max_z, error));
    if (min_x > max_x || min_z > max_z)
        return fail(error, WICK_INVALID, "the bounds %d, %d to %d, %d hold no chunk", min_x, min_z,
                    max_x, max_z);
    return WICK_OK;
}

void world_set_supplier(world *w, const wick_supplier *supplier) {
    const bool writes = supplier->write_section || supplier->write_cells ||
                        supplier->write_biomes || supplier->write_payload;
    if (w->light)
        w->light->finish_reads(w);
    w->supplier = *supplier;
    w->lends_light = supplier->view_light != NULL;
    w->any_thread = w->store || (supplier->flags & WICK_SUPPLIER_CONCURRENT &&
                                 (!writes || supplier->flags & WICK_SUPPLIER_CONCURRENT_WRITES));
}

static wick_status read_options(world *w, const wick_world_options *options, wick_error *error) {
    TRY(dimension_init(&w->extent, options->min_y, options->height, options->flags & ~LIVE_FLAGS,
                       error));
    wick_supplier supplier;
    TRY(supplier_read(&supplier, options->supplier, error));
    world_set_supplier(w, &supplier);
    w->flags = options->flags;
    w->area_chunks = options->area_chunks ? options->area_chunks : DEFAULT_AREA_CHUNKS;
    if (w->area_chunks > WICK_MAX_AREA_CHUNKS)
        return fail(error, WICK_LIMIT, "areas of %u chunks are larger than the limit of %u",
                    w->area_chunks, WICK_MAX_AREA_CHUNKS);
    w->min_x = w->min_z = -WICK_MAX_CHUNK_COORDINATE;
    w->max_x = w->max_z = WICK_MAX_CHUNK_COORDINATE;
    if (!(options->flags & WICK_WORLD_BOUNDED))
        return WICK_OK;
    w->min_x = options->min_chunk_x, w->min_z = options->min_chunk_z;
    w->max_x = options->max_chunk_x, w->max_z = options->max_chunk_z;
    return chunk_bounds_check(w->min_x, w->min_z, w->max_x, w->max_z, error);
}

static const store_hooks *engine_holder(const wick_engine *engine) {
    const feature *stores = engine->features[FEATURE_STORE];
    return stores ? stores->hooks->store : NULL;
}

static wick_status read_store_options(world *w, wick_world_options options, wick_error *error) {
    if (options.supplier)
        return fail(error, WICK_INVALID, "a world takes a supplier or a store, not both");
    if (options.flags & ~(LIVE_FLAGS | WICK_WORLD_NO_SKY | WICK_WORLD_ENTERED_FACE))
        return fail(error, WICK_UNSUPPORTED, "this module does not know the world flags 0x%x",
                    options.flags);
    w->store = engine_holder(w->engine);
    if (!w->store)
        return fail(error, WICK_UNSUPPORTED, "this module has no stores");
    wick_supplier supplier;
    TRY(w->store->adopt(w, &options, &supplier, error));
    options.supplier = &supplier;
    return read_options(w, &options, error);
}

static wick_status attach_parts(world *w, wick_error *error) {
    for (int id = 0; id < FEATURE_COUNT; id++) {
        const feature *next = w->engine->features[id];
        const world_hooks *part = next ? next->hooks : NULL;
        if (part && part->attach)
            TRY(part->attach(w, error));
        if (part && part->light && w->state[id])
            w->light = part->light;
    }
    w->chunk_bytes = sizeof(chunk) + (w->light ? w->light->chunk_state_bytes(&w->extent) : 0);
    return WICK_OK;
}

wick_status world_create(wick_engine *engine, const wick_world_options *options, world **out,
                         wick_error *error) {
    TRY(registry_check(engine, error));
    world *w = mem_alloc_zeroed(&engine->services, sizeof *w);
    if (!w)
        return fail_memory(error);
    w->engine = engine;
    mutex_init(&w->lock);
    list_init(&w->all_chunks);
    inbox_init(&w->notices, &engine->services);
    events_init(&w->events, &engine->services);
    wick_status status =
        options->store ? read_store_options(w, *options, error) : read_options(w, options, error);
    if (status == WICK_OK)
        status = attach_parts(w, error);
    if (status != WICK_OK) {
        world_destroy(w);
        return status;
    }
    world_list *worlds = engine_worlds(engine);
    mutex_lock(&worlds->lock);
    list_append(&worlds->all, &w->link);
    if (++worlds->count > worlds->peak_count)
        worlds->peak_count = worlds->count;
    mutex_unlock(&worlds->lock);
    *out = w;
    return WICK_OK;
}

void world_destroy(world *w) {
    wick_engine *engine = w->engine;
    world_list *worlds = engine_worlds(engine);
    mutex_lock(&worlds->lock);
    worlds->count -= list_linked(&w->link);
    list_remove(&w->link);
    const bool halved = worlds->count <= worlds->peak_count / 2;
    if (halved)
        worlds->peak_count = worlds->count;
    mutex_unlock(&worlds->lock);
    run_queue_remove(w);
    handle_drop(&engine->handles, w->handle);
    for (int id = FEATURE_COUNT - 1; id >= 0; id--) {
        const world_hooks *part = world_hooks_of(w, id);
        if (part && part->detach)
            part->detach(w);
    }
    events_free(&w->events);
    for (list *link; (link = list_pop(&w->all_chunks));)
        mem_free(&engine->services, CONTAINER_OF(link, chunk, link), w->chunk_bytes);
    map_free(&w->chunks, &engine->services);
    chunk_set_free(&w->excluded, &engine->services);
    chunk_set_free(&w->stale, &engine->services);
    inbox_free(&w->notices);
    mutex_destroy(&w->lock);
    mem_free(&engine->services, w, sizeof *w);
    if (halved)
        arena_pool_trim(&engine->arenas);
}

void worlds_destroy_all(wick_engine *engine) {
    world_list *worlds = engine_worlds(engine);
    while (worlds && !list_empty(&worlds->all))
        world_destroy(CONTAINER_OF(worlds->all.next, world, link));
}

void worlds_finish_reads(wick_engine *engine) {
    LIST_EACH (link, &engine_worlds(engine)->all) {
        world *w = CONTAINER_OF(link, world, link);
        if (w->light)
            w->light->finish_reads(w);
    }
}

void worlds_registry_changed(wick_engine *engine) {
    if (engine_holder(engine))
        engine_holder(engine)->registry_changed(engine);
    LIST_EACH (link, &engine_worlds(engine)->all) {
        world *w = CONTAINER_OF(link, world, link);
        w->change_number++;
        for (int id = 0; id < FEATURE_COUNT; id++) {
            const world_hooks *part = world_hooks_of(w, id);
            if (part && part->registry_changed)
                part->registry_changed(w);
        }
        run_queue_update(w);
    }
}

wick_status world_find(wick_engine *engine, wick_handle handle, world **out, wick_error *error) {
    TRY(engine_check(engine, error));
    *out = handle_peek(&engine->handles, handle, HANDLE_WORLD);
    return *out ? WICK_OK : fail_stale_handle(handle, "world", error);
}

wick_status world_enter(wick_engine *engine, wick_handle handle, world **out, wick_error *error) {
    TRY(world_find(engine, handle, out, error));
    return world_enter_found(*out, error);
}

wick_status world_leave(world *w, wick_status status) {
    if (w->light)
        w->light->on_leave(w);
    run_queue_update(w);
    atomic_store_explicit(&w->entered, false, memory_order_release);
    return status;
}

// Each side sets its own flag before it reads the other's, so at least one sees the other.
bool world_try_borrow(world *w) {
    if (!mutex_try_lock(&w->lock))
        return false;
    w->borrowed = true;
    if (!w->entered)
        return true;
    world_give_back(w);
    return false;
}

void world_give_back(world *w) {
    w->borrowed = false;
    mutex_unlock(&w->lock);
}

wick_status world_check_chunk(const world *w, int32_t x, int32_t z, wick_error *error) {
    if (!world_in_bounds(w, x, z))
        return fail(error, WICK_INVALID,
                    "chunk %d, %d lies outside the world, whose chunks are %d, %d to %d, %d", x, z,
                    w->min_x, w->min_z, w->max_x, w->max_z);
    return WICK_OK;
}

wick_status world_check_section(const world *w, int32_t section_y, wick_error *error) {
    const int32_t first = w->extent.min_section, end = first + w->extent.section_count;
    if (section_y < first || section_y >= end)
        return fail(error, WICK_INVALID, "section %d lies outside the world, whose y is %d to %d",
                    section_y, first * 16, end * 16 - 1);
    return WICK_OK;
}
