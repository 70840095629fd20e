// The store's side of world/stored_chunk.h.

#include "store/changes.h"
#include "store/live.h"

static wick_status form_of(wick_engine *engine, wick_handle handle, int32_t x, int32_t z,
                           store_form *out, wick_error *error) {
    store *s;
    TRY(store_find(engine, handle, &s, error));
    *out = (store_form){s->group->extent, s->group->options.air, s->group->options.biome};
    return store_check_chunk(s, x, z, error);
}

static bool fill_content(part_schema *schema, content *all, whole_section *sections,
                         const void *data, uint32_t length) {
    for (int i = 0; i < schema->section_count; i++) {
        stored_section *to = &all->sections[i];
        packed_section blocks = sections[i].blocks;
        to->payloads = sections[i].payloads;
        sections[i].blocks = (packed_section){0};
        sections[i].payloads = NULL;
        all->payload_bytes += payloads_size(to->payloads);
        if (!field_of_blocks(schema, &blocks, &to->blocks) ||
            !field_of_biomes(schema, sections[i].biomes, &to->biomes))
            return false;
    }
    all->data = payload_make(schema->interned.services, data, length);
    all->payload_bytes += payload_size(all->data);
    return all->data != NULL;
}

static wick_status replace(wick_engine *engine, wick_handle handle, int32_t x, int32_t z,
                           whole_section *sections, const void *data, uint32_t length,
                           wick_error *error) {
    store *s;
    TRY(store_enter_unloaded(engine, handle, x, z, &s, error));
    clone_group *group = s->group;
    chunk_part *fresh = part_copy(group, &group->blank[CONTENT]);
    wick_status status =
        fresh && fill_content(&group->schema, fresh->content, sections, data, length)
            ? WICK_OK
            : fail_memory(error);
    if (status == WICK_OK) {
        part_changed(group, fresh, true);
        status = change_whole(s, x, z, fresh, error);
    }
    if (status != WICK_OK)
        part_release(group, fresh);
    return store_leave(s, status);
}

static wick_status hold(wick_engine *engine, wick_handle handle, int32_t x, int32_t z,
                        wick_status (*read)(void *context, const uint32_t flags[NEIGHBOURHOOD]),
                        void *context, wick_error *error) {
    store *s;
    TRY(store_find(engine, handle, &s, error));
    group_lock(s->group);
    uint32_t flags[NEIGHBOURHOOD];
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        flags[i] = pages_flags(&s->pages, x + i % 3 - 1, z + i / 3 - 1);
    return group_unlock(s->group, read(context, flags));
}

static wick_status stand_in(wick_engine *engine, const char *name, uint32_t length, uint32_t *id,
                            wick_error *error) {
    return stand_in_for(&store_shared_of(engine)->unknown, name, length, id, error);
}

static const payload *name_of_stand_in(wick_engine *engine, uint32_t id) {
    return stood_in_for(&store_shared_of(engine)->unknown, id);
}

const chunk_access store_chunk_access = {.form_of = form_of,
                                         .replace = replace,
                                         .hold = hold,
                                         .stand_in = stand_in,
                                         .stood_in_for = name_of_stand_in};
