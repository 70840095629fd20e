// The calls that write to a store: they check their arguments, enter, and make a change.

#include "base/sized.h"
#include "store/calls.h"
#include "store/changes.h"

static wick_status enter_chunk(wick_engine *engine, wick_handle handle, int32_t x, int32_t z,
                               store **out, wick_error *error) {
    TRY(store_enter(engine, handle, out, error));
    const wick_status status = store_check_chunk(*out, x, z, error);
    return status == WICK_OK ? WICK_OK : store_leave(*out, status);
}

static wick_status enter_section(wick_engine *engine, wick_handle handle, int32_t x,
                                 int32_t section_y, int32_t z, store **out, section_ref *at,
                                 wick_error *error) {
    TRY(enter_chunk(engine, handle, x, z, out, error));
    const wick_status status = store_check_section(*out, section_y, 0, error);
    if (status != WICK_OK)
        return store_leave(*out, status);
    *at = (section_ref){x, z, section_index(*out, section_y)};
    return WICK_OK;
}

wick_status store_enter_unloaded(wick_engine *engine, wick_handle handle, int32_t x, int32_t z,
                                 store **out, wick_error *error) {
    TRY(enter_chunk(engine, handle, x, z, out, error));
    if (store_chunk_loaded(*out, x, z))
        return store_leave(
            *out, fail(error, WICK_BUSY, "chunk %d, %d is loaded in the store's world", x, z));
    return WICK_OK;
}

static wick_status check_bytes(const void *bytes, uint32_t length, uint32_t most,
                               wick_error *error) {
    if (length > most)
        return fail(error, WICK_LIMIT, "%u bytes are more than the limit of %u", length, most);
    return bytes || !length ? WICK_OK : fail(error, WICK_INVALID, "the bytes are NULL");
}

wick_status store_set_block(wick_engine *engine, wick_handle handle, int32_t x, int32_t y,
                            int32_t z, uint32_t state, wick_error *error) {
    store *s;
    section_ref at = {0};
    TRY(enter_section(engine, handle, x >> 4, y >> 4, z >> 4, &s, &at, error));
    return store_leave(s, change_block(s, at, wick_cell_index(x, y, z), state, error));
}

wick_status store_set_section(wick_engine *engine, wick_handle handle, int32_t x, int32_t section_y,
                              int32_t z, const wick_view *theirs, wick_error *error) {
    wick_view view;
    TRY(sized_read(&view, sizeof view, theirs, "wick_view", error));
    TRY(view_check(&view, error));
    store *s;
    section_ref at = {0};
    TRY(enter_section(engine, handle, x, section_y, z, &s, &at, error));
    return store_leave(s, change_blocks(s, at, &view, true, error));
}

wick_status store_set_biomes(wick_engine *engine, wick_handle handle, int32_t x, int32_t section_y,
                             int32_t z, const uint32_t *biomes, wick_error *error) {
    if (!biomes)
        return fail(error, WICK_INVALID, "the biomes are NULL");
    store *s;
    section_ref at = {0};
    TRY(enter_section(engine, handle, x, section_y, z, &s, &at, error));
    return store_leave(s, change_biomes(s, at, biomes, error));
}

wick_status store_set_payload(wick_engine *engine, wick_handle handle, int32_t x, int32_t y,
                              int32_t z, const void *bytes, uint32_t length, wick_error *error) {
    TRY(check_bytes(bytes, length, WICK_MAX_PAYLOAD_BYTES, error));
    store *s;
    section_ref at = {0};
    TRY(enter_section(engine, handle, x >> 4, y >> 4, z >> 4, &s, &at, error));
    return store_leave(s, change_payload(s, at, wick_cell_index(x, y, z), bytes, length, error));
}

wick_status store_set_chunk_data(wick_engine *engine, wick_handle handle, int32_t x, int32_t z,
                                 const void *bytes, uint32_t length, wick_error *error) {
    TRY(check_bytes(bytes, length, WICK_MAX_DATA_BYTES, error));
    store *s;
    TRY(enter_chunk(engine, handle, x, z, &s, error));
    return store_leave(s, change_chunk_bytes(s, x, z, CHUNK_DATA, bytes, length, error));
}

wick_status store_set_store_data(wick_engine *engine, wick_handle handle, const void *bytes,
                                 uint32_t length, wick_error *error) {
    TRY(check_bytes(bytes, length, WICK_MAX_DATA_BYTES, error));
    store *s;
    TRY(store_enter(engine, handle, &s, error));
    payload *fresh = length ? payload_make(&engine->services, bytes, length) : NULL;
    if (length && !fresh)
        return store_leave(s, fail_memory(error));
    payload_release(&engine->services, s->data);
    s->data = fresh;
    return store_leave(s, WICK_OK);
}

static wick_status set_heights(store *s, uint32_t kind, int32_t x, int32_t z,
                               const int32_t *heights, wick_error *error) {
    uint16_t above_lowest[WICK_HEIGHTMAP_COLUMNS];
    const int32_t lowest = s->group->options.min_y,
                  top = lowest + (int32_t)s->group->options.height;
    for (uint32_t column = 0; heights && column < WICK_HEIGHTMAP_COLUMNS; column++) {
        if (heights[column] < lowest || heights[column] > top)
            return fail(error, WICK_INVALID, "the height of column %u is %d, not %d to %d", column,
                        heights[column], lowest, top);
        above_lowest[column] = (uint16_t)(heights[column] - lowest);
    }
    return change_chunk_bytes(s, x, z, kind, heights ? above_lowest : NULL,
                              heights ? sizeof above_lowest : 0, error);
}

wick_status store_set_heightmap(wick_engine *engine, wick_handle handle, uint32_t kind, int32_t x,
                                int32_t z, const int32_t *heights, wick_error *error) {
    TRY(heightmap_check_kind(kind, error));
    store *s;
    TRY(enter_chunk(engine, handle, x, z, &s, error));
    return store_leave(s, set_heights(s, kind, x, z, heights, error));
}

wick_status store_set_light(wick_engine *engine, wick_handle handle, uint32_t kind, int32_t x,
                            int32_t section_y, int32_t z, const uint8_t *array, uint32_t level,
                            wick_error *error) {
    if (level > WICK_LEVEL_ABSENT)
        return fail(error, WICK_INVALID, "%u is not a level of light", level);
    if (level == WICK_LEVEL_MIXED && !array)
        return fail(error, WICK_INVALID, "mixed light needs an array");
    store *s;
    TRY(store_enter_unloaded(engine, handle, x, z, &s, error));
    wick_status status = light_check_place(s, kind, section_y, error);
    if (status == WICK_OK)
        status = change_light(s, (section_ref){x, z, light_index(s, kind, section_y)}, array, level,
                              &(interned_section *){NULL}, error);
    return store_leave(s, status);
}

static wick_status trust(store *s, int32_t x, int32_t z, wick_error *error) {
    const chunk_part *found;
    TRY(store_read(s, x, z, LIGHT, &found, error));
    const int sections = light_fields(&s->group->schema) / 2;
    for (int i = 0; i < (s->group->extent.sky ? 2 * sections : sections); i++)
        if (found->light[i].value == WICK_LEVEL_ABSENT)
            return fail(error, WICK_INVALID, "chunk %d, %d has no %s light in section %d", x, z,
                        i < sections ? "block" : "sky",
                        s->group->extent.min_section - 1 + i % sections);
    return pages_set_trust(s->group, &s->pages, x, z, true) ? WICK_OK : fail_memory(error);
}

wick_status store_trust_light(wick_engine *engine, wick_handle handle, int32_t x, int32_t z,
                              wick_error *error) {
    store *s;
    TRY(store_enter_unloaded(engine, handle, x, z, &s, error));
    return store_leave(s, trust(s, x, z, error));
}

wick_status store_remove_chunk(wick_engine *engine, wick_handle handle, int32_t x, int32_t z,
                               wick_error *error) {
    store *s;
    TRY(store_enter_unloaded(engine, handle, x, z, &s, error));
    return store_leave(s, change_whole(s, x, z, NULL, error));
}
