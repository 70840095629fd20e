// Saves and restores stores for a swap, with their chunk parts cold. A shared page or part is
// written once and then referred to by number. Sections are interned again as they are decoded.

#include "store/live.h"
#include "store/pack/directory.h"
#include "store/supplier.h"

// While saving: numbers by address. While restoring: addresses by number. Both count from 1.
typedef struct ref_table {
    clone_group *group;
    map pages, parts;
} ref_table;

static void ref_table_free(ref_table *refs) {
    map_free(&refs->pages, &refs->group->engine->services);
    map_free(&refs->parts, &refs->group->engine->services);
}

// Writes the object's number, 0 for NULL, and says whether the object must follow.
static bool save_number(map *numbers, const void *object, writer *out) {
    const uintptr_t known = (uintptr_t)map_get(numbers, (uintptr_t)object);
    const bool first = object && !known;
    if (first)
        out->failed |=
            !map_put(numbers, out->services, (uintptr_t)object, (void *)(numbers->count + 1));
    write_u64(out, first ? numbers->count : known);
    return first && !out->failed;
}

static wick_status save_part(ref_table *refs, chunk_part *saved, writer *out, wick_error *error) {
    if (!save_number(&refs->parts, saved && saved->written ? saved : NULL, out) || !saved)
        return WICK_OK;
    TRY(part_ensure_frame(refs->group, saved, error));
    const cold_frame *cold = saved->cold;
    write_u8(out, cold->level);
    write_u8(out, cold->repeats);
    write_u32(out, cold->plain_length);
    write_u32(out, cold->length);
    write_bytes(out, cold->id_counts, sizeof cold->id_counts);
    write_bytes(out, cold->ids, frame_size(cold) - sizeof *cold);
    return WICK_OK;
}

static wick_status restore_part(ref_table *refs, part_kind which, chunk_part **slot, reader *in,
                                wick_error *error) {
    const uint64_t number = read_u64(in);
    chunk_part *known = map_get(&refs->parts, number);
    if (known && read_expect(in, known->which == which)) {
        known->owners++;
        *slot = known;
    }
    if (known || number == 0)
        return WICK_OK;
    cold_frame head = {0};
    head.level = read_u8(in);
    head.repeats = read_u8(in);
    head.plain_length = read_u32(in);
    head.length = read_u32(in);
    read_bytes(in, head.id_counts, sizeof head.id_counts);
    const uint8_t *rest = read_span(in, frame_size(&head) - sizeof head);
    if (!rest)
        return WICK_OK;
    const host_services *services = &refs->group->engine->services;
    cold_frame *cold = frame_make(services, &head);
    if (cold)
        memcpy(cold->ids, rest, frame_size(cold) - sizeof *cold);
    *slot = part_of_frame(refs->group, which, cold);
    return *slot && map_put(&refs->parts, services, number, *slot) ? WICK_OK : fail_memory(error);
}

static wick_status save_page(ref_table *refs, const page *saved, writer *out, wick_error *error) {
    if (!save_number(&refs->pages, saved, out))
        return WICK_OK;
    write_i32(out, saved->x);
    write_i32(out, saved->z);
    write_u64(out, saved->trusted);
    for (uint32_t index = 0; index < PAGE_CHUNKS; index++)
        for (part_kind which = 0; which < PARTS; which++)
            TRY(save_part(refs, saved->parts[index][which], out, error));
    return WICK_OK;
}

static wick_status restore_page(ref_table *refs, store *s, reader *in, wick_error *error) {
    const host_services *services = &refs->group->engine->services;
    const uint64_t number = read_u64(in);
    page *known = map_get(&refs->pages, number);
    const int32_t x = known ? known->x : read_i32(in), z = known ? known->z : read_i32(in);
    const int32_t most = WICK_MAX_CHUNK_COORDINATE / PAGE_SIDE;
    if (!read_expect(in, x >= -most && x <= most && z >= -most && z <= most &&
                             !map_get(&s->pages, map_key(x, z))))
        return WICK_OK;
    if (known) {
        if (!map_put(&s->pages, services, map_key(x, z), known))
            return fail_memory(error);
        known->owners++;
        return WICK_OK;
    }
    page *made = pages_unshare(refs->group, &s->pages, x * PAGE_SIDE, z * PAGE_SIDE);
    if (!made || !map_put(&refs->pages, services, number, made))
        return fail_memory(error);
    made->trusted = read_u64(in);
    for (uint32_t index = 0; index < PAGE_CHUNKS; index++)
        for (part_kind which = 0; which < PARTS; which++)
            TRY(restore_part(refs, which, &made->parts[index][which], in, error));
    return WICK_OK;
}

static wick_status save_store(ref_table *refs, store *s, writer *out, wick_error *error) {
    if (!s->handle)
        return fail(error, WICK_BUSY, "a call is using one of the stores");
    write_u64(out, s->handle);
    write_u64(out, s->live ? s->live->handle : 0);
    data_write(s->data, out);
    write_u32(out, (uint32_t)s->pages.count);
    MAP_EACH_SLOT(slot, &s->pages) {
        TRY(save_page(refs, s->pages.slots[slot].value, out, error));
    }
    write_u32(out, (uint32_t)s->pins.count);
    MAP_EACH_SLOT(slot, &s->pins) {
        const pin *held = s->pins.slots[slot].value;
        write_i32(out, held->x);
        write_i32(out, held->z);
        write_u32(out, held->counts[PIN_BY_HOST]);
    }
    return WICK_OK;
}

static wick_status restore_pins(store *s, reader *in, wick_error *error) {
    for (uint32_t left = read_count(in, 3 * sizeof(uint32_t)); left > 0; left--) {
        const int32_t x = read_i32(in), z = read_i32(in);
        const uint32_t count = read_u32(in);
        pin *held;
        if (count > 0 && read_expect(in, store_holds(s, x, z))) {
            TRY(store_pin(s, x, z, PIN_BY_HOST, &held, error));
            held->counts[PIN_BY_HOST] = count;
        }
    }
    return WICK_OK;
}

static wick_status restore_world(store *s, wick_handle handle, reader *in, wick_error *error) {
    const clone_group *group = s->group;
    world *w = handle_peek(&group->engine->handles, handle, HANDLE_WORLD);
    if (!read_expect(in, w && !w->store && w->extent.min_section == group->extent.min_section &&
                             w->extent.section_count == group->extent.section_count))
        return WICK_OK;
    live_bind(s, w);
    const wick_supplier supplier = store_supplier(s);
    world_set_supplier(w, &supplier);
    LIST_EACH (link, &w->all_chunks) {
        const chunk *at = CONTAINER_OF(link, chunk, link);
        if (chunk_loaded(at))
            TRY(store_pin(s, at->x, at->z, PIN_BY_WORLD, NULL, error));
    }
    return WICK_OK;
}

static wick_status restore_store(ref_table *refs, reader *in, wick_error *error) {
    wick_engine *engine = refs->group->engine;
    store *s = store_join(refs->group);
    if (!s)
        return fail_memory(error);
    const wick_handle handle = read_u64(in), world_handle = read_u64(in);
    if (!read_expect(in, handle_claim(&engine->handles, handle, HANDLE_STORE, s)))
        return WICK_OK;
    s->handle = handle;
    TRY(data_read(&s->data, &engine->services, in, error));
    for (uint32_t left = read_count(in, sizeof(uint64_t)); left > 0; left--)
        TRY(restore_page(refs, s, in, error));
    TRY(restore_pins(s, in, error));
    return world_handle ? restore_world(s, world_handle, in, error) : WICK_OK;
}

static wick_status save_group(clone_group *group, writer *out, wick_error *error) {
    const wick_store_options *options = &group->options;
    extent_write(options, out);
    write_u32(out, options->air);
    write_u32(out, options->biome);
    write_u32(out, options->heightmaps);
    write_u64(out, options->decoded_bytes);
    // The codec is a struct of the ABI, so its layout is as fixed as this format.
    write_u32(out, group->codec.size);
    write_bytes(out, &group->codec, group->codec.size);
    write_u32(out, (uint32_t)group->store_count);
    ref_table refs = {.group = group};
    wick_status status = WICK_OK;
    LIST_EACH (link, &group->stores)
        if (status == WICK_OK)
            status = save_store(&refs, CONTAINER_OF(link, store, link), out, error);
    ref_table_free(&refs);
    write_u64(out, group->encodes);
    write_u64(out, group->decodes);
    return status;
}

static wick_status restore_group(wick_engine *engine, reader *in, wick_error *error) {
    wick_store_options options = extent_read(in);
    options.air = read_u32(in);
    options.biome = read_u32(in);
    options.heightmaps = read_u32(in);
    options.decoded_bytes = read_u64(in);
    const uint32_t codec_bytes = read_count(in, 1);
    wick_codec codec;
    if (codec_bytes > 0) {
        sized_copy(&codec, sizeof codec, read_span(in, codec_bytes), codec_bytes);
        codec.size = sizeof codec;
        options.codec = &codec;
    }
    uint32_t left = read_count(in, 1);
    if (!read_expect(in, left > 0))
        return WICK_OK;
    ref_table refs = {0};
    TRY(group_create(engine, &options, &refs.group, error));
    wick_status status = WICK_OK;
    for (; left > 0 && status == WICK_OK && !in->failed; left--)
        status = restore_store(&refs, in, error);
    ref_table_free(&refs);
    refs.group->encodes = read_u64(in);
    refs.group->decodes += read_u64(in);
    return status;
}

wick_status stores_save(wick_engine *engine, writer *out, wick_error *error) {
    store_shared *all = store_shared_of(engine);
    if (!all || (list_empty(&all->groups) && all->unknown.count == 0))
        return WICK_OK;
    stand_ins_save(&all->unknown, out);
    LIST_EACH (link, &all->groups)
        TRY(save_group(CONTAINER_OF(link, clone_group, link), out, error));
    return WICK_OK;
}

wick_status stores_restore(wick_engine *engine, reader *in, uint32_t version, wick_error *error) {
    (void)version;
    TRY(registry_check(engine, error));
    TRY(stand_ins_restore(&store_shared_of(engine)->unknown, in, error));
    while (in->left > 0 && !in->failed)
        TRY(restore_group(engine, in, error));
    return reader_status(in, "a store", error);
}
