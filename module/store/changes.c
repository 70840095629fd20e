// Each change unshares what it touches, and ends the trust in the light that it affects.

#include "store/changes.h"

// Does what can fail about invalidating light, before the blocks change. The world is entered, so
// it cannot act on the notice yet; if the change then fails, it only relights needlessly.
static wick_status prepare_light_change(store *s, section_ref at, const change *what, bool report,
                                        wick_error *error) {
    if (!pages_prepare_distrust(s->group, &s->pages, at.x, at.z))
        return fail_memory(error);
    if (!report || !s->live)
        return WICK_OK;
    return world_notice(s->live, at.x, at.z, what, error);
}

static change whole_sections(int first, int count) {
    change what = {.cells = UNKNOWN_CELLS};
    for (int i = 0; i < count; i++)
        section_set_add(&what.sections, first + i + 1);
    return what;
}

// Takes over `fresh`, which may be NULL.
static void replace_payload(const store *s, content *all, payload **slot, payload *fresh) {
    all->payload_bytes += payload_size(fresh) - payload_size(*slot);
    payload_release(&s->group->engine->services, *slot);
    *slot = fresh;
}

// Says whether there were any.
static bool forget_heightmaps(const store *s, content *all) {
    const size_t before = all->payload_bytes;
    for (uint32_t kind = 0; kind < WICK_HEIGHTMAP_KINDS; kind++)
        if (all->heights[kind])
            replace_payload(s, all, &all->heights[kind], NULL);
    return all->payload_bytes != before;
}

wick_status change_block(store *s, section_ref at, uint32_t cell, uint32_t state,
                         wick_error *error) {
    const chunk_part *now;
    TRY(store_read(s, at.x, at.z, CONTENT, &now, error));
    const uint32_t before = field_block(&now->content->sections[at.index].blocks, cell);
    if (before == state)
        return WICK_OK;
    change_effect effect;
    TRY(registry_effect(s->group->engine->registry, before, state, &effect, error));
    const bool seen = effect != EFFECT_NONE;
    chunk_part *own;
    TRY(store_unshare(s, at.x, at.z, CONTENT, &own, error));
    change what = {0};
    change_add_cell(&what, at.index + 1, cell, effect == EFFECT_EMISSION);
    if (seen)
        TRY(prepare_light_change(s, at, &what, true, error));
    section_field *blocks = &own->content->sections[at.index].blocks;
    const size_t bytes = interned_bytes(blocks->mixed);
    if (!interned_set_block(&s->group->schema.interned, &blocks->mixed, blocks->value, cell, state))
        return fail_memory(error);
    if (seen)
        pages_distrust(&s->pages, at.x, at.z);
    part_changed(s->group, own,
                 forget_heightmaps(s, own->content) || interned_bytes(blocks->mixed) != bytes);
    return WICK_OK;
}

static bool fields_same(const section_field *a, const section_field *b) {
    return a->mixed == b->mixed && (a->mixed || a->value == b->value);
}

// Afterwards `fresh` is what the part had, which the caller drops.
static void exchange(section_field *held, section_field *fresh) {
    const section_field old = *held;
    *held = *fresh;
    *fresh = old;
}

static wick_status drop_field(const store *s, section_field *unused, wick_status status) {
    interned_release(&s->group->schema.interned, unused->mixed);
    return status;
}

static wick_status put_blocks(store *s, section_ref at, section_field *fresh, bool report,
                              wick_error *error) {
    const chunk_part *now;
    TRY(store_read(s, at.x, at.z, CONTENT, &now, error));
    if (fields_same(&now->content->sections[at.index].blocks, fresh))
        return WICK_OK;
    chunk_part *own;
    TRY(store_unshare(s, at.x, at.z, CONTENT, &own, error));
    const change what = whole_sections(at.index, 1);
    TRY(prepare_light_change(s, at, &what, report, error));
    exchange(&own->content->sections[at.index].blocks, fresh);
    pages_distrust(&s->pages, at.x, at.z);
    forget_heightmaps(s, own->content);
    part_changed(s->group, own, true);
    return WICK_OK;
}

// Always through an unpacked_section, which packs equal sections alike.
static wick_status pack_blocks(clone_group *group, const wick_view *blocks, section_field *out,
                               wick_error *error) {
    section_scratch *space = section_scratch_borrow(group->engine);
    if (!space)
        return fail_memory(error);
    packed_section cells = {0};
    wick_status status = unpacked_load(&space->front, blocks, error);
    if (status == WICK_OK &&
        !(packed_from_unpacked(&cells, &group->engine->services, &space->front, &space->packed) &&
          field_of_blocks(&group->schema, &cells, out)))
        status = fail_memory(error);
    section_scratch_return(group->engine, space);
    return status;
}

wick_status change_blocks(store *s, section_ref at, const wick_view *blocks, bool report,
                          wick_error *error) {
    section_field fresh = {.value = blocks->state};
    if (blocks->bits > 0)
        TRY(pack_blocks(s->group, blocks, &fresh, error));
    return drop_field(s, &fresh, put_blocks(s, at, &fresh, report, error));
}

static section_field *field_at(const chunk_part *in, int index) {
    return in->which == LIGHT ? &in->light[index] : &in->content->sections[index].biomes;
}

// For biomes, and for light.
static wick_status put_field(store *s, section_ref at, part_kind which, section_field *fresh,
                             wick_error *error) {
    const chunk_part *now;
    TRY(store_read(s, at.x, at.z, which, &now, error));
    if (fields_same(field_at(now, at.index), fresh))
        return WICK_OK;
    chunk_part *own;
    TRY(store_unshare(s, at.x, at.z, which, &own, error));
    section_field *held = field_at(own, at.index);
    exchange(held, fresh);
    if (which == LIGHT)
        pages_set_trust(s->group, &s->pages, at.x, at.z, false);
    part_exchanged(s->group, own, fresh->mixed, held->mixed);
    return WICK_OK;
}

wick_status change_biomes(store *s, section_ref at, const uint32_t *biomes, wick_error *error) {
    section_field fresh;
    if (!field_of_biomes(&s->group->schema, biomes, &fresh))
        return fail_memory(error);
    return drop_field(s, &fresh, put_field(s, at, CONTENT, &fresh, error));
}

wick_status change_light(store *s, section_ref at, const uint8_t *array, uint32_t level,
                         interned_section **spare, wick_error *error) {
    section_field fresh;
    if (!field_of_light(&s->group->schema, array, level, spare, &fresh))
        return fail_memory(error);
    return drop_field(s, &fresh, put_field(s, at, LIGHT, &fresh, error));
}

static wick_status make_payload(const store *s, const void *bytes, uint32_t length, payload **out,
                                wick_error *error) {
    *out = length ? payload_make(&s->group->engine->services, bytes, length) : NULL;
    return *out || !length ? WICK_OK : fail_memory(error);
}

wick_status change_payload(store *s, section_ref at, uint32_t cell, const void *bytes,
                           uint32_t length, wick_error *error) {
    chunk_part *own;
    TRY(store_unshare(s, at.x, at.z, CONTENT, &own, error));
    payload *fresh;
    TRY(make_payload(s, bytes, length, &fresh, error));
    payload_list **all = &own->content->sections[at.index].payloads;
    const size_t before = payload_size(payload_at(*all, cell)), after = payload_size(fresh);
    if (!payload_put(all, &s->group->engine->services, cell, fresh))
        return fail_memory(error);
    own->content->payload_bytes += after - before;
    if (before || after)
        part_changed(s->group, own, true);
    return WICK_OK;
}

wick_status change_chunk_bytes(store *s, int32_t x, int32_t z, uint32_t which, const void *bytes,
                               uint32_t length, wick_error *error) {
    chunk_part *own;
    TRY(store_unshare(s, x, z, CONTENT, &own, error));
    payload *fresh;
    TRY(make_payload(s, bytes, length, &fresh, error));
    content *all = own->content;
    payload **slot = which == CHUNK_DATA ? &all->data : &all->heights[which];
    const bool same = payloads_equal(*slot, fresh);
    replace_payload(s, all, slot, fresh);
    if (!same)
        part_changed(s->group, own, true);
    return WICK_OK;
}

wick_status change_whole(store *s, int32_t x, int32_t z, chunk_part *fresh, wick_error *error) {
    const uint32_t flags = pages_flags(&s->pages, x, z);
    if (!flags && !fresh)
        return WICK_OK;
    page *own = pages_unshare(s->group, &s->pages, x, z);
    if (!own)
        return fail_memory(error);
    const change what = whole_sections(0, s->group->schema.section_count);
    if (flags & WICK_STORED_CONTENT || fresh) {
        TRY(prepare_light_change(s, (section_ref){x, z, 0}, &what, true, error));
        pages_distrust(&s->pages, x, z);
    }
    pages_set_trust(s->group, &s->pages, x, z, false);
    store_place(s, own, x, z, CONTENT, fresh);
    store_place(s, own, x, z, LIGHT, NULL);
    return WICK_OK;
}
