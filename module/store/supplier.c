// The supplier's callbacks, and running the stateless light over a store.

#include "store/supplier.h"

#include "store/changes.h"

// A supplier can only give a status, so the cause goes to the log.
static wick_status leave_logging(store *s, wick_status status, const wick_error *cause) {
    if (status != WICK_OK)
        log_line(&s->group->engine->services, WICK_LOG_ERROR, "a store failed its world: %s",
                 cause->message);
    return group_unlock(s->group, status);
}

static wick_status acquire(void *context, int32_t x, int32_t z, uint32_t access, void **acquired) {
    (void)access;
    store *s = context;
    // The world has pinned a loaded chunk already. So arenas that tick at once do not meet here.
    pin *held = *acquired = store_pin_at(s, x, z);
    if (held && held->counts[PIN_BY_WORLD] > 0)
        return WICK_OK;
    wick_error cause;
    group_lock(s->group);
    return leave_logging(s, store_pin(s, x, z, PIN_BY_LEASE, (pin **)acquired, &cause), &cause);
}

static void release(void *context, void *acquired) {
    store *s = context;
    if (((const pin *)acquired)->counts[PIN_BY_LEASE] == 0)
        return;
    group_lock(s->group);
    store_unpin(s, acquired, PIN_BY_LEASE);
    group_unlock(s->group, WICK_OK);
}

// Reading needs no lock: a pinned part changes only in a call that has entered this store.
static const stored_section *section_of(const store *s, const pin *held, int32_t section_y) {
    const chunk_part *found =
        held->parts[CONTENT] ? held->parts[CONTENT] : &s->group->blank[CONTENT];
    return &found->content->sections[section_index(s, section_y)];
}

static wick_status view_blocks(void *context, void *acquired, int32_t section_y, wick_view *view) {
    uint32_t *buffer = view->buffer;
    *view = field_view(&section_of(context, acquired, section_y)->blocks);
    view->buffer = buffer;
    return WICK_OK;
}

bool store_identify(const chunk_lease *lease, int32_t section_y, uint64_t id[2]) {
    const store *s = lease->supplier->context;
    const interned_section *blocks = section_of(s, lease->chunk, section_y)->blocks.mixed;
    if (!blocks || !blocks->listed)
        return false;
    id[0] = s->group->serial;
    id[1] = blocks->serial;
    return true;
}

static wick_status view_light(void *context, void *acquired, uint32_t kind, int32_t section_y,
                              const uint8_t **array, uint32_t *level) {
    const chunk_part *found = ((const pin *)acquired)->parts[LIGHT];
    const section_field *light =
        found ? &found->light[light_index(context, kind, section_y)] : NULL;
    if (!light || light->value == WICK_LEVEL_ABSENT)
        return WICK_ABSENT;
    *array = light->mixed ? light->mixed->bytes : NULL;
    *level = light->value;
    return WICK_OK;
}

static wick_status read_biomes(void *context, void *acquired, int32_t section_y, uint32_t *biomes) {
    field_biomes(&section_of(context, acquired, section_y)->biomes, biomes);
    return WICK_OK;
}

wick_status payloads_offer(const payload_list *all, wick_payload_fn take, void *taker) {
    for (uint32_t i = 0; i < payload_count(all); i++)
        TRY(take(taker, all->items[i].cell, all->items[i].content->bytes,
                 all->items[i].content->length));
    return WICK_OK;
}

static wick_status list_payloads(void *context, void *acquired, int32_t section_y,
                                 wick_payload_fn take, void *taker) {
    return payloads_offer(section_of(context, acquired, section_y)->payloads, take, taker);
}

static section_ref lock_section(store *s, const pin *held, int32_t section_y) {
    group_lock(s->group);
    return (section_ref){held->x, held->z, section_index(s, section_y)};
}

static wick_status write_section(void *context, void *acquired, int32_t section_y,
                                 const wick_view *blocks) {
    wick_view view = *blocks;
    TRY(view_check(&view, NULL));
    wick_error cause;
    const section_ref at = lock_section(context, acquired, section_y);
    return leave_logging(context, change_blocks(context, at, &view, false, &cause), &cause);
}

static wick_status write_biomes(void *context, void *acquired, int32_t section_y,
                                const uint32_t *biomes) {
    wick_error cause;
    const section_ref at = lock_section(context, acquired, section_y);
    return leave_logging(context, change_biomes(context, at, biomes, &cause), &cause);
}

static wick_status write_payload(void *context, void *acquired, int32_t section_y, uint32_t cell,
                                 const void *bytes, uint32_t length) {
    wick_error cause;
    const section_ref at = lock_section(context, acquired, section_y);
    return leave_logging(context, change_payload(context, at, cell, bytes, length, &cause), &cause);
}

wick_supplier store_supplier(store *s) {
    return (wick_supplier){.size = sizeof(wick_supplier),
                           .flags = WICK_SUPPLIER_LASTING_VIEWS,
                           .context = s,
                           .acquire = acquire,
                           .release = release,
                           .view_blocks = view_blocks,
                           .view_light = view_light,
                           .write_section = write_section,
                           .read_biomes = read_biomes,
                           .write_biomes = write_biomes,
                           .list_payloads = list_payloads,
                           .write_payload = write_payload,
                           .heightmaps = s->group->options.heightmaps};
}

// The light engine reports any failed callback as WICK_HOST_FAILED, so the real cause is kept here.
typedef struct light_run {
    const store_light_job *job;
    wick_status status;
    wick_error cause;
} light_run;

static wick_status acquire_for_light(void *context, int32_t x, int32_t z, uint32_t access,
                                     void **acquired) {
    (void)access;
    light_run *run = context;
    store *s = run->job->blocks;
    group_lock(s->group);
    if (!store_holds(s, x, z) || (run->job->only_written && !pages_flags(&s->pages, x, z)))
        return group_unlock(s->group, WICK_ABSENT);
    run->status = store_pin(s, x, z, PIN_BY_LEASE, (pin **)acquired, &run->cause);
    return group_unlock(s->group, run->status);
}

static void release_for_light(void *context, void *acquired) {
    release(((light_run *)context)->job->blocks, acquired);
}

static wick_status view_for_light(void *context, void *acquired, int32_t section_y,
                                  wick_view *view) {
    return view_blocks(((light_run *)context)->job->blocks, acquired, section_y, view);
}

static wick_status deliver(void *context, const wick_chunk_light *light) {
    light_run *run = context;
    run->status = run->job->deliver(run->job->context, light, &run->cause);
    return run->status;
}

wick_status store_light(const store_light_job *job, const chunk_list *chunks, wick_error *error) {
    const clone_group *group = job->blocks->group;
    const wick_light_api *light = group->engine->features[FEATURE_LIGHT]->table;
    light_run run = {.job = job};
    const wick_supplier supplier = {.size = sizeof supplier,
                                    .flags = WICK_SUPPLIER_LASTING_VIEWS,
                                    .context = &run,
                                    .acquire = acquire_for_light,
                                    .release = release_for_light,
                                    .view_blocks = view_for_light};
    const wick_light_job whole = {.size = sizeof whole,
                                  .flags = group->options.flags & ~WICK_WORLD_BOUNDED,
                                  .min_y = group->options.min_y,
                                  .height = group->options.height,
                                  .supplier = &supplier,
                                  .context = &run,
                                  .deliver = deliver};
    const size_t bytes = chunks->count * sizeof(wick_chunk_pos);
    wick_chunk_pos *positions = mem_alloc(&group->engine->services, bytes);
    if (!positions)
        return fail_memory(error);
    for (size_t i = 0; i < chunks->count; i++)
        positions[i] = (wick_chunk_pos){.x = chunks->items[i].x, .z = chunks->items[i].z};
    const wick_status status = light->light_chunks(
        job->engine, &whole, positions, (uint32_t)chunks->count, sizeof *positions, error);
    mem_free(&group->engine->services, positions, bytes);
    return run.status == WICK_OK ? status : fail(error, run.status, "%s", run.cause.message);
}
