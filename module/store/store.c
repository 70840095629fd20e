// Creating, entering and cloning stores, and copy-on-write and pinning of their chunks.

#include "store/store.h"

#include "store/live.h"

store *store_join(clone_group *group) {
    store *made = mem_alloc_zeroed(&group->engine->services, sizeof *made);
    if (!made)
        return NULL;
    made->group = group;
    mutex_init(&made->write_lock);
    list_append(&group->stores, &made->link);
    group->store_count++;
    return made;
}

wick_status store_create(wick_engine *engine, const wick_store_options *options, store **out,
                         wick_error *error) {
    clone_group *group;
    TRY(group_create(engine, options, &group, error));
    *out = store_join(group);
    if (*out)
        return WICK_OK;
    group_destroy(group);
    return fail_memory(error);
}

void store_destroy(store *ended) {
    if (!ended)
        return;
    clone_group *group = ended->group;
    const host_services *services = &group->engine->services;
    handle_drop(&group->engine->handles, ended->handle);
    group_lock(group);
    MAP_EACH (slot, &ended->pins) {
        pin_follow(group, slot->value, &(page_table){0});
        mem_free(services, slot->value, sizeof(pin));
    }
    map_free(&ended->pins, services);
    pages_free(group, &ended->pages);
    payload_release(services, ended->data);
    list_remove(&ended->link);
    const bool last = --group->store_count == 0;
    group_unlock(group, WICK_OK);
    mutex_destroy(&ended->write_lock);
    mem_free(services, ended, sizeof *ended);
    if (last)
        group_destroy(group);
}

wick_status store_publish(store *made, wick_status status, wick_handle *handle, wick_error *error) {
    if (status == WICK_OK)
        status =
            handle_make(&made->group->engine->handles, HANDLE_STORE, made, &made->handle, error);
    if (status == WICK_OK)
        *handle = made->handle;
    else
        store_destroy(made);
    return status;
}

wick_status store_find(wick_engine *engine, wick_handle handle, store **out, wick_error *error) {
    TRY(engine_check(engine, error));
    *out = handle_peek(&engine->handles, handle, HANDLE_STORE);
    return *out ? WICK_OK : fail_stale_handle(handle, "store", error);
}

wick_status store_enter(wick_engine *engine, wick_handle handle, store **out, wick_error *error) {
    TRY(store_find(engine, handle, out, error));
    store *s = *out;
    world *w;
    if (s->live)
        TRY(world_enter(engine, s->live->handle, &w, error));
    else
        mutex_lock(&s->write_lock);
    group_lock(s->group);
    return WICK_OK;
}

wick_status store_leave(store *entered, wick_status status) {
    group_unlock(entered->group, status);
    if (entered->live)
        return world_leave(entered->live, status);
    mutex_unlock(&entered->write_lock);
    return status;
}

wick_status store_snapshot(wick_engine *engine, wick_handle handle, store **out,
                           wick_error *error) {
    store *s, *copy = NULL;
    TRY(store_enter(engine, handle, &s, error));
    wick_status status = live_review_trust(s, error);
    if (status == WICK_OK)
        copy = store_join(s->group);
    if (copy && pages_copy(s->group, &copy->pages, &s->pages)) {
        copy->data = ref_retain(s->data);
        *out = copy;
        return store_leave(s, WICK_OK);
    }
    store_destroy(copy);
    return store_leave(s, status == WICK_OK ? fail_memory(error) : status);
}

bool store_holds(const store *s, int32_t x, int32_t z) {
    const wick_store_options *all = &s->group->options;
    return x >= all->min_chunk_x && x <= all->max_chunk_x && z >= all->min_chunk_z &&
           z <= all->max_chunk_z;
}

wick_status store_check_chunk(const store *s, int32_t x, int32_t z, wick_error *error) {
    const wick_store_options *all = &s->group->options;
    if (!store_holds(s, x, z))
        return fail(error, WICK_INVALID,
                    "chunk %d, %d lies outside the store, whose chunks are %d, %d to %d, %d", x, z,
                    all->min_chunk_x, all->min_chunk_z, all->max_chunk_x, all->max_chunk_z);
    return WICK_OK;
}

wick_status store_check_section(const store *s, int32_t section_y, int32_t margin,
                                wick_error *error) {
    const int32_t first = s->group->extent.min_section,
                  end = first + s->group->extent.section_count;
    if (section_y < first - margin || section_y >= end + margin)
        return fail(error, WICK_INVALID, "section %d lies outside the store, whose y is %d to %d",
                    section_y, first * 16, end * 16 - 1);
    return WICK_OK;
}

wick_status light_check_place(const store *s, uint32_t kind, int32_t section_y, wick_error *error) {
    if (kind > WICK_SKY_LIGHT)
        return fail(error, WICK_UNSUPPORTED, "%u is not a kind of light", kind);
    return store_check_section(s, section_y, 1, error);
}

wick_status heightmap_check_kind(uint32_t kind, wick_error *error) {
    if (kind >= WICK_HEIGHTMAP_KINDS)
        return fail(error, WICK_INVALID, "the kind of heightmap is %u, not 0 to %u", kind,
                    WICK_HEIGHTMAP_KINDS - 1);
    return WICK_OK;
}

wick_status blame_chunk(wick_status status, int32_t x, int32_t z, wick_error *error) {
    if (status != WICK_OK)
        error_prefix(error, "chunk %d, %d", x, z);
    return status;
}

wick_status store_read(store *s, int32_t x, int32_t z, part_kind which, const chunk_part **out,
                       wick_error *error) {
    chunk_part *found = pages_part(&s->pages, x, z, which);
    *out = found ? found : &s->group->blank[which];
    return found ? blame_chunk(part_decode(s->group, found, error), x, z, error) : WICK_OK;
}

static bool pin_needs(const pin *held, part_kind which) {
    return held->counts[PIN_BY_HOST] || held->counts[PIN_BY_WORLD] ||
           (which == CONTENT && held->counts[PIN_BY_LEASE]);
}

void pin_follow(clone_group *group, pin *held, const page_table *pages) {
    for (part_kind which = 0; which < PARTS; which++) {
        chunk_part *now =
            pin_needs(held, which) ? pages_part(pages, held->x, held->z, which) : NULL;
        part_pin(group, now);
        part_unpin(group, held->parts[which]);
        held->parts[which] = now;
    }
}

void store_place(store *s, page *own, int32_t x, int32_t z, part_kind which, chunk_part *fresh) {
    chunk_part *old = own->parts[page_index(x, z)][which];
    own->parts[page_index(x, z)][which] = fresh;
    pin *held = store_pin_at(s, x, z);
    if (held)
        pin_follow(s->group, held, &s->pages);
    part_release(s->group, old);
}

wick_status store_unshare(store *s, int32_t x, int32_t z, part_kind which, chunk_part **out,
                          wick_error *error) {
    page *own = pages_unshare(s->group, &s->pages, x, z);
    if (!own)
        return fail_memory(error);
    chunk_part *found = *out = own->parts[page_index(x, z)][which];
    if (found)
        TRY(blame_chunk(part_decode(s->group, found, error), x, z, error));
    if (found && found->owners == 1)
        return WICK_OK;
    *out = part_copy(s->group, found ? found : &s->group->blank[which]);
    if (!*out)
        return fail_memory(error);
    store_place(s, own, x, z, which, *out);
    return WICK_OK;
}

wick_status store_pin(store *s, int32_t x, int32_t z, pin_cause cause, pin **out,
                      wick_error *error) {
    const chunk_part *decoded;
    TRY(store_read(s, x, z, CONTENT, &decoded, error));
    if (cause != PIN_BY_LEASE)
        TRY(store_read(s, x, z, LIGHT, &decoded, error));
    pin *held = store_pin_at(s, x, z);
    if (!held) {
        const host_services *services = &s->group->engine->services;
        held = mem_alloc(services, sizeof *held);
        if (!held || !map_put(&s->pins, services, map_key(x, z), held)) {
            mem_free(services, held, sizeof *held);
            return fail_memory(error);
        }
        *held = (pin){.x = x, .z = z};
    }
    if (held->counts[cause] == UINT32_MAX)
        return fail(error, WICK_LIMIT, "chunk %d, %d is pinned %u times", x, z, UINT32_MAX);
    held->counts[cause]++;
    pin_follow(s->group, held, &s->pages);
    if (out)
        *out = held;
    return WICK_OK;
}

void store_unpin(store *s, pin *held, pin_cause cause) {
    held->counts[cause]--;
    pin_follow(s->group, held, &s->pages);
    if (pin_needs(held, CONTENT))
        return;
    map_remove(&s->pins, map_key(held->x, held->z));
    map_shrink(&s->pins, &s->group->engine->services);
    mem_free(&s->group->engine->services, held, sizeof *held);
}
