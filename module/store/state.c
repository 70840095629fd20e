// Leaves travel cold. A shared page or leaf is written where it is first met, and is a number after
// that; equal sections find one another again as they are decoded.

#include "store/state.h"

#include "store/lending.h"
#include "store/live.h"
#include "store/pack/directory.h"

// While saving: numbers by address. While restoring: addresses by number. Both count from 1.
typedef struct sharing {
    family *kin;
    map pages, leaves;
} sharing;

static void sharing_free(sharing *met) {
    map_free(&met->pages, &met->kin->engine->services);
    map_free(&met->leaves, &met->kin->engine->services);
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

static wick_status save_leaf(sharing *met, leaf *saved, writer *out, wick_error *error) {
    if (!save_number(&met->leaves, saved && saved->written ? saved : NULL, out) || !saved)
        return WICK_OK;
    TRY(leaf_ensure_frame(met->kin, saved, error));
    const frame *cold = saved->cold;
    write_u8(out, cold->level);
    write_u8(out, cold->repeats);
    write_u32(out, cold->plain_length);
    write_u32(out, cold->length);
    write_bytes(out, cold->id_counts, sizeof cold->id_counts);
    write_bytes(out, cold->ids, frame_size(cold) - sizeof *cold);
    return WICK_OK;
}

static wick_status restore_leaf(sharing *met, part holds, leaf **slot, reader *in,
                                wick_error *error) {
    const uint64_t number = read_u64(in);
    leaf *known = map_get(&met->leaves, number);
    if (known && read_expect(in, known->holds == holds)) {
        known->owners++;
        *slot = known;
    }
    if (known || number == 0)
        return WICK_OK;
    frame head = {0};
    head.level = read_u8(in);
    head.repeats = read_u8(in);
    head.plain_length = read_u32(in);
    head.length = read_u32(in);
    read_bytes(in, head.id_counts, sizeof head.id_counts);
    const uint8_t *rest = read_span(in, frame_size(&head) - sizeof head);
    if (!rest)
        return WICK_OK;
    const host_services *services = &met->kin->engine->services;
    frame *cold = frame_make(services, &head);
    if (cold)
        memcpy(cold->ids, rest, frame_size(cold) - sizeof *cold);
    *slot = leaf_of_frame(met->kin, holds, cold);
    return *slot && map_put(&met->leaves, services, number, *slot) ? WICK_OK : fail_memory(error);
}

static wick_status save_page(sharing *met, const page *saved, writer *out, wick_error *error) {
    if (!save_number(&met->pages, saved, out))
        return WICK_OK;
    write_i32(out, saved->x);
    write_i32(out, saved->z);
    write_u64(out, saved->trusted);
    for (uint32_t place = 0; place < PAGE_CHUNKS; place++)
        for (part holds = 0; holds < PARTS; holds++)
            TRY(save_leaf(met, saved->leaves[place][holds], out, error));
    return WICK_OK;
}

static wick_status restore_page(sharing *met, store *s, reader *in, wick_error *error) {
    const host_services *services = &met->kin->engine->services;
    const uint64_t number = read_u64(in);
    page *known = map_get(&met->pages, number);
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
    page *made = atlas_own_page(met->kin, &s->pages, x * PAGE_SIDE, z * PAGE_SIDE);
    if (!made || !map_put(&met->pages, services, number, made))
        return fail_memory(error);
    made->trusted = read_u64(in);
    for (uint32_t place = 0; place < PAGE_CHUNKS; place++)
        for (part holds = 0; holds < PARTS; holds++)
            TRY(restore_leaf(met, holds, &made->leaves[place][holds], in, error));
    return WICK_OK;
}

static wick_status save_store(sharing *met, store *s, writer *out, wick_error *error) {
    if (!s->handle)
        return fail(error, WICK_BUSY, "a call is using one of the stores");
    write_u64(out, s->handle);
    write_u64(out, s->live ? s->live->handle : 0);
    data_write(s->data, out);
    write_u32(out, (uint32_t)s->pages.count);
    ATLAS_EACH(slot, &s->pages) {
        TRY(save_page(met, s->pages.slots[slot].value, out, error));
    }
    write_u32(out, (uint32_t)s->pins.count);
    ATLAS_EACH(slot, &s->pins) {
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
    const family *kin = s->kin;
    world *w = handle_peek(&kin->engine->handles, handle, HANDLE_WORLD);
    if (!read_expect(in, w && !w->store && w->extent.min_section == kin->extent.min_section &&
                             w->extent.section_count == kin->extent.section_count))
        return WICK_OK;
    live_bind(s, w);
    w->supplier = lending_supplier(s);
    LIST_EACH (link, &w->all_chunks) {
        const chunk *at = CONTAINER_OF(link, chunk, link);
        if (chunk_loaded(at))
            TRY(store_pin(s, at->x, at->z, PIN_BY_WORLD, NULL, error));
    }
    return WICK_OK;
}

static wick_status restore_store(sharing *met, reader *in, wick_error *error) {
    wick_engine *engine = met->kin->engine;
    store *s = store_join(met->kin);
    if (!s)
        return fail_memory(error);
    const wick_handle handle = read_u64(in), world_handle = read_u64(in);
    if (!read_expect(in, handle_claim(&engine->handles, handle, HANDLE_STORE, s)))
        return WICK_OK;
    s->handle = handle;
    TRY(data_read(&s->data, &engine->services, in, error));
    for (uint32_t left = read_count(in, sizeof(uint64_t)); left > 0; left--)
        TRY(restore_page(met, s, in, error));
    TRY(restore_pins(s, in, error));
    return world_handle ? restore_world(s, world_handle, in, error) : WICK_OK;
}

static wick_status save_family(family *kin, writer *out, wick_error *error) {
    const wick_store_options *options = &kin->options;
    extent_write(options, out);
    write_u32(out, options->air);
    write_u32(out, options->biome);
    write_u32(out, options->heightmaps);
    write_u64(out, options->decoded_bytes);
    // The codec is a struct of the ABI, so its layout is as fixed as this format.
    write_u32(out, kin->codec.size);
    write_bytes(out, &kin->codec, kin->codec.size);
    write_u32(out, (uint32_t)kin->store_count);
    sharing met = {.kin = kin};
    wick_status status = WICK_OK;
    LIST_EACH (link, &kin->stores)
        if (status == WICK_OK)
            status = save_store(&met, CONTAINER_OF(link, store, link), out, error);
    sharing_free(&met);
    write_u64(out, kin->encodes);
    write_u64(out, kin->decodes);
    return status;
}

static wick_status restore_family(wick_engine *engine, reader *in, wick_error *error) {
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
    sharing met = {0};
    TRY(family_create(engine, &options, &met.kin, error));
    wick_status status = WICK_OK;
    for (; left > 0 && status == WICK_OK && !in->failed; left--)
        status = restore_store(&met, in, error);
    sharing_free(&met);
    met.kin->encodes = read_u64(in);
    met.kin->decodes += read_u64(in);
    return status;
}

wick_status stores_save(wick_engine *engine, writer *out, wick_error *error) {
    depot *all = depot_of(engine);
    if (!all || (list_empty(&all->families) && all->unknown.count == 0))
        return WICK_OK;
    stand_ins_save(&all->unknown, out);
    LIST_EACH (link, &all->families)
        TRY(save_family(CONTAINER_OF(link, family, link), out, error));
    return WICK_OK;
}

wick_status stores_restore(wick_engine *engine, reader *in, uint32_t version, wick_error *error) {
    (void)version;
    TRY(registry_check(engine, error));
    TRY(stand_ins_restore(&depot_of(engine)->unknown, in, error));
    while (in->left > 0 && !in->failed)
        TRY(restore_family(engine, in, error));
    return reader_status(in, "a store", error);
}
