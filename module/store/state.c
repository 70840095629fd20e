// Saves and restores stores for a swap. A shared page is written once, and then referred to by
// number.

#include "store/live.h"
#include "store/pack/directory.h"
#include "store/part_state.h"
#include "store/passing.h"
#include "store/supplier.h"

static void save_page(ref_table *refs, const page *saved, writer *out) {
    if (!save_number(&refs->pages, saved, out))
        return;
    write_i32(out, saved->x);
    write_i32(out, saved->z);
    write_u64(out, saved->trusted);
    for (uint32_t index = 0; index < PAGE_CHUNKS; index++)
        for (part_kind which = 0; which < PARTS; which++)
            part_save(refs, saved->parts[index][which], out);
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
            TRY(part_restore(refs, which, &made->parts[index][which], in, error));
    return WICK_OK;
}

static void save_contents(ref_table *refs, const store *s, writer *out) {
    data_write(s->data, out);
    write_u32(out, (uint32_t)s->pages.count);
    MAP_EACH (slot, &s->pages)
        save_page(refs, slot->value, out);
    write_u32(out, (uint32_t)s->pins.count);
    MAP_EACH (slot, &s->pins) {
        const pin *held = slot->value;
        write_i32(out, held->x);
        write_i32(out, held->z);
        write_u32(out, held->counts[PIN_BY_HOST]);
    }
}

static wick_status save_store(ref_table *refs, const store *s, writer *out, wick_error *error) {
    if (!s->handle)
        return fail(error, WICK_BUSY, "a call is using one of the stores");
    write_u64(out, s->handle);
    write_u64(out, s->live ? s->live->handle : 0);
    if (out->passes)
        store_pass(s, out);
    else
        save_contents(refs, s, out);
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
    if (in->passes)
        return WICK_OK;
    LIST_EACH (link, &w->all_chunks) {
        const chunk *at = CONTAINER_OF(link, chunk, link);
        if (chunk_loaded(at))
            TRY(store_pin(s, at->x, at->z, PIN_BY_WORLD, NULL, error));
    }
    return WICK_OK;
}

static wick_status restore_contents(ref_table *refs, store *s, reader *in, wick_error *error) {
    TRY(data_read(&s->data, &refs->group->engine->services, in, error));
    for (uint32_t left = read_count(in, sizeof(uint64_t)); left > 0; left--)
        TRY(restore_page(refs, s, in, error));
    return restore_pins(s, in, error);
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
    TRY(in->passes ? store_receive(s, in, error) : restore_contents(refs, s, in, error));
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
    if (out->passes)
        group_pass(group, out);
    return status;
}

static wick_status restore_group(wick_engine *engine, reader *in, uint32_t version,
                                 wick_error *error) {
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
    ref_table refs = {.version = version};
    TRY(group_create(engine, &options, &refs.group, error));
    refs.space = in->passes ? NULL : section_scratch_borrow(engine);
    wick_status status = refs.space || in->passes ? WICK_OK : fail_memory(error);
    for (; left > 0 && status == WICK_OK && !in->failed; left--)
        status = restore_store(&refs, in, error);
    ref_table_free(&refs);
    section_scratch_return(engine, refs.space);
    refs.group->encodes = read_u64(in);
    refs.group->decodes += read_u64(in);
    return status == WICK_OK && in->passes ? group_receive(refs.group, in, error) : status;
}

wick_status stores_save(wick_engine *engine, writer *out, wick_error *error) {
    store_shared *all = store_shared_of(engine);
    if (list_empty(&all->groups) && all->unknown.count == 0)
        return WICK_OK;
    stand_ins_save(&all->unknown, out);
    LIST_EACH (link, &all->groups)
        TRY(save_group(CONTAINER_OF(link, clone_group, link), out, error));
    return WICK_OK;
}

wick_status stores_restore(wick_engine *engine, reader *in, uint32_t version, wick_error *error) {
    TRY(registry_check(engine, error));
    TRY(stand_ins_restore(&store_shared_of(engine)->unknown, in, error));
    while (in->left > 0 && !in->failed)
        TRY(restore_group(engine, in, version, error));
    return reader_status(in, "a store", error);
}
