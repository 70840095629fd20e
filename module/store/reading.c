// The calls that read a store. They take the group's lock, but need not enter the store.

#include "base/sized.h"
#include "store/calls.h"
#include "store/supplier.h"
#include "world/heightmap.h"

static wick_status find_chunk(wick_engine *engine, wick_handle handle, int32_t x, int32_t z,
                              bool can_answer, store **out, wick_error *error) {
    TRY(store_find(engine, handle, out, error));
    if (!can_answer)
        return fail(error, WICK_INVALID, "the call needs somewhere to put its answer");
    return store_check_chunk(*out, x, z, error);
}

// After WICK_OK the caller has the lock.
static wick_status open_part(store *s, int32_t x, int32_t z, part_kind which,
                             const chunk_part **out, wick_error *error) {
    group_lock(s->group);
    const wick_status status = store_read(s, x, z, which, out, error);
    return status == WICK_OK ? WICK_OK : group_unlock(s->group, status);
}

typedef struct open_section {
    store *s;
    const stored_section *found;
} open_section;

// After WICK_OK the caller has the lock.
static wick_status open_at(wick_engine *engine, wick_handle handle, int32_t x, int32_t section_y,
                           int32_t z, bool can_answer, open_section *out, wick_error *error) {
    TRY(find_chunk(engine, handle, x, z, can_answer, &out->s, error));
    TRY(store_check_section(out->s, section_y, 0, error));
    const chunk_part *found;
    TRY(open_part(out->s, x, z, CONTENT, &found, error));
    out->found = &found->content->sections[section_index(out->s, section_y)];
    return WICK_OK;
}

wick_status store_get_block(wick_engine *engine, wick_handle handle, int32_t x, int32_t y,
                            int32_t z, uint32_t *state, wick_error *error) {
    open_section at;
    TRY(open_at(engine, handle, x >> 4, y >> 4, z >> 4, state, &at, error));
    *state = field_block(&at.found->blocks, wick_cell_index(x, y, z));
    return group_unlock(at.s->group, WICK_OK);
}

wick_status store_get_section(wick_engine *engine, wick_handle handle, int32_t x, int32_t section_y,
                              int32_t z, uint32_t *states, wick_error *error) {
    open_section at;
    TRY(open_at(engine, handle, x, section_y, z, states, &at, error));
    const wick_view view = field_view(&at.found->blocks);
    return group_unlock(at.s->group, view_states(&view, states, error));
}

wick_status store_view_blocks(wick_engine *engine, wick_handle handle, int32_t x, int32_t section_y,
                              int32_t z, wick_view *theirs, wick_error *error) {
    open_section at;
    TRY(open_at(engine, handle, x, section_y, z, true, &at, error));
    const pin *held = store_pin_at(at.s, x, z);
    const wick_view view = field_view(&at.found->blocks);
    return group_unlock(
        at.s->group,
        held && (held->counts[PIN_BY_HOST] || held->counts[PIN_BY_WORLD])
            ? sized_write(theirs, &view, sizeof view, "wick_view", error)
            : fail(error, WICK_INVALID, "chunk %d, %d is neither pinned nor loaded", x, z));
}

wick_status store_get_biomes(wick_engine *engine, wick_handle handle, int32_t x, int32_t section_y,
                             int32_t z, uint32_t *biomes, wick_error *error) {
    open_section at;
    TRY(open_at(engine, handle, x, section_y, z, biomes, &at, error));
    field_biomes(&at.found->biomes, biomes);
    return group_unlock(at.s->group, WICK_OK);
}

wick_status store_list_payloads(wick_engine *engine, wick_handle handle, int32_t x,
                                int32_t section_y, int32_t z, wick_payload_fn take, void *taker,
                                wick_error *error) {
    open_section at;
    TRY(open_at(engine, handle, x, section_y, z, take, &at, error));
    wick_status status;
    CALL_HOST(engine->services.tracker, CALLBACK_TAKE,
              status = payloads_offer(at.found->payloads, take, taker));
    return group_unlock(at.s->group, status == WICK_OK
                                         ? WICK_OK
                                         : fail(error, WICK_HOST_FAILED,
                                                "taking a payload failed (status %d)", status));
}

static wick_status copy_out(clone_group *group, const payload *found, void *bytes,
                            uint32_t capacity, uint32_t *length) {
    *length = found ? found->length : 0;
    if (found && capacity > 0)
        memcpy(bytes, found->bytes, found->length < capacity ? found->length : capacity);
    return group_unlock(group, WICK_OK);
}

wick_status store_get_payload(wick_engine *engine, wick_handle handle, int32_t x, int32_t y,
                              int32_t z, void *bytes, uint32_t capacity, uint32_t *length,
                              wick_error *error) {
    open_section at;
    TRY(open_at(engine, handle, x >> 4, y >> 4, z >> 4, length && (bytes || !capacity), &at,
                error));
    return copy_out(at.s->group, payload_at(at.found->payloads, wick_cell_index(x, y, z)), bytes,
                    capacity, length);
}

wick_status store_get_chunk_data(wick_engine *engine, wick_handle handle, int32_t x, int32_t z,
                                 void *bytes, uint32_t capacity, uint32_t *length,
                                 wick_error *error) {
    store *s;
    TRY(find_chunk(engine, handle, x, z, length && (bytes || !capacity), &s, error));
    const chunk_part *found;
    TRY(open_part(s, x, z, CONTENT, &found, error));
    return copy_out(s->group, found->content->data, bytes, capacity, length);
}

wick_status store_get_store_data(wick_engine *engine, wick_handle handle, void *bytes,
                                 uint32_t capacity, uint32_t *length, wick_error *error) {
    store *s;
    TRY(store_find(engine, handle, &s, error));
    if (!length || (!bytes && capacity))
        return fail(error, WICK_INVALID, "get_store_data needs somewhere to put the data");
    group_lock(s->group);
    return copy_out(s->group, s->data, bytes, capacity, length);
}

wick_status store_get_light(wick_engine *engine, wick_handle handle, uint32_t kind, int32_t x,
                            int32_t section_y, int32_t z, uint8_t *array, uint32_t *level,
                            wick_error *error) {
    store *s;
    TRY(find_chunk(engine, handle, x, z, array && level, &s, error));
    TRY(light_check_place(s, kind, section_y, error));
    const chunk_part *found;
    TRY(open_part(s, x, z, LIGHT, &found, error));
    const section_field *light = &found->light[light_index(s, kind, section_y)];
    *level = light->value;
    if (light->mixed)
        memcpy(array, light->mixed->bytes, WICK_LIGHT_BYTES);
    return group_unlock(s->group, WICK_OK);
}

static wick_status measure(store *s, uint32_t kind, pin *held, int32_t *heights,
                           wick_error *error) {
    wick_engine *engine = s->group->engine;
    section_scratch *space = section_scratch_borrow(engine);
    if (!space)
        return fail_memory(error);
    const wick_supplier supplier = store_supplier(s);
    int32_t *wanted[WICK_HEIGHTMAP_KINDS] = {0};
    wanted[kind] = heights;
    const wick_status status =
        heightmaps_measure(&(chunk_lease){&supplier, held, .x = held->x, .z = held->z},
                           &s->group->extent, engine->registry, space, wanted, error);
    section_scratch_return(engine, space);
    return status;
}

wick_status store_get_heightmap(wick_engine *engine, wick_handle handle, uint32_t kind, int32_t x,
                                int32_t z, int32_t *heights, wick_error *error) {
    store *s;
    TRY(find_chunk(engine, handle, x, z, heights, &s, error));
    TRY(heightmap_check_kind(kind, error));
    const chunk_part *found;
    TRY(open_part(s, x, z, CONTENT, &found, error));
    const payload *set = found->content->heights[kind];
    if (!set) {
        pin held = {.x = x, .z = z, .parts[CONTENT] = (chunk_part *)found};
        return group_unlock(s->group, measure(s, kind, &held, heights, error));
    }
    const uint16_t *above_lowest = (const void *)set->bytes;
    for (uint32_t column = 0; column < WICK_HEIGHTMAP_COLUMNS; column++)
        heights[column] = s->group->options.min_y + above_lowest[column];
    return group_unlock(s->group, WICK_OK);
}
