#include "store/changes.h"

// The part of a change to light that can fail. The world cannot act on the notice before the change
// is made, as it is entered; and if the change then fails, the notice only costs a look.
static wick_status announce(store *s, site at, int sections, uint32_t cells, bool report,
                            wick_error *error) {
    if (!atlas_prepare_distrust(s->kin, &s->pages, at.x, at.z))
        return fail_memory(error);
    if (!report || !s->live)
        return WICK_OK;
    change what = {.cells = cells};
    for (int i = 0; i < sections; i++)
        section_set_add(&what.sections, at.index + i + 1);
    return world_notice(s->live, at.x, at.z, &what, error);
}

// Takes over `fresh`, which may be NULL.
static void replace_carried(const store *s, content *all, payload **slot, payload *fresh) {
    all->carried_bytes += carried_by(fresh) - carried_by(*slot);
    payload_release(&s->kin->engine->services, *slot);
    *slot = fresh;
}

// Says whether there were any.
static bool forget_heightmaps(const store *s, content *all) {
    const size_t before = all->carried_bytes;
    for (uint32_t kind = 0; kind < WICK_HEIGHTMAP_KINDS; kind++)
        if (all->heights[kind])
            replace_carried(s, all, &all->heights[kind], NULL);
    return all->carried_bytes != before;
}

static wick_status light_sees(const store *s, uint32_t before, uint32_t after, bool *sees,
                              wick_error *error) {
    traits old, new;
    TRY(registry_traits(s->kin->engine->registry, before, &old, error));
    TRY(registry_traits(s->kin->engine->registry, after, &new, error));
    *sees = traits_for_light(old) != traits_for_light(new);
    return WICK_OK;
}

wick_status change_block(store *s, site at, uint32_t cell, uint32_t state, wick_error *error) {
    const leaf *now;
    TRY(store_read(s, at.x, at.z, CONTENT, &now, error));
    const uint32_t before = field_block(&now->content->sections[at.index].blocks, cell);
    if (before == state)
        return WICK_OK;
    bool seen;
    TRY(light_sees(s, before, state, &seen, error));
    leaf *own;
    TRY(store_own(s, at.x, at.z, CONTENT, &own, error));
    if (seen)
        TRY(announce(s, at, 1, 1, true, error));
    field *blocks = &own->content->sections[at.index].blocks;
    const size_t bytes = piece_bytes(blocks->mixed);
    if (!piece_set_block(&s->kin->form.pieces, &blocks->mixed, blocks->value, cell, state))
        return fail_memory(error);
    if (seen)
        atlas_distrust(&s->pages, at.x, at.z);
    leaf_changed(s->kin, own,
                 forget_heightmaps(s, own->content) || piece_bytes(blocks->mixed) != bytes);
    return WICK_OK;
}

static bool fields_same(const field *a, const field *b) {
    return a->mixed == b->mixed && (a->mixed || a->value == b->value);
}

// Afterwards `fresh` is what the leaf had, which the caller drops.
static void exchange(field *held, field *fresh) {
    const field old = *held;
    *held = *fresh;
    *fresh = old;
}

static wick_status drop_field(const store *s, field *unused, wick_status status) {
    piece_drop(&s->kin->form.pieces, unused->mixed);
    return status;
}

static wick_status put_blocks(store *s, site at, field *fresh, bool report, wick_error *error) {
    const leaf *now;
    TRY(store_read(s, at.x, at.z, CONTENT, &now, error));
    if (fields_same(&now->content->sections[at.index].blocks, fresh))
        return WICK_OK;
    leaf *own;
    TRY(store_own(s, at.x, at.z, CONTENT, &own, error));
    TRY(announce(s, at, 1, UNKNOWN_CELLS, report, error));
    exchange(&own->content->sections[at.index].blocks, fresh);
    atlas_distrust(&s->pages, at.x, at.z);
    forget_heightmaps(s, own->content);
    leaf_changed(s->kin, own, true);
    return WICK_OK;
}

// Always through an unpacked_section, which packs equal sections alike.
static wick_status pack_blocks(family *kin, const wick_view *blocks, field *out,
                               wick_error *error) {
    workspace *space = workspace_borrow(kin->engine);
    if (!space)
        return fail_memory(error);
    packed_section cells = {0};
    wick_status status = unpacked_load(&space->front, blocks, error);
    if (status == WICK_OK &&
        !(packed_from_unpacked(&cells, &kin->engine->services, &space->front, &space->packed) &&
          field_of_blocks(&kin->form, &cells, out)))
        status = fail_memory(error);
    workspace_return(kin->engine, space);
    return status;
}

wick_status change_blocks(store *s, site at, const wick_view *blocks, bool report,
                          wick_error *error) {
    field fresh = {.value = blocks->state};
    if (blocks->bits > 0)
        TRY(pack_blocks(s->kin, blocks, &fresh, error));
    return drop_field(s, &fresh, put_blocks(s, at, &fresh, report, error));
}

static field *field_at(const leaf *in, int index) {
    return in->holds == LIGHT ? &in->light[index] : &in->content->sections[index].biomes;
}

// For biomes, and for light.
static wick_status put_field(store *s, site at, part holds, field *fresh, wick_error *error) {
    const leaf *now;
    TRY(store_read(s, at.x, at.z, holds, &now, error));
    if (fields_same(field_at(now, at.index), fresh))
        return WICK_OK;
    leaf *own;
    TRY(store_own(s, at.x, at.z, holds, &own, error));
    field *held = field_at(own, at.index);
    exchange(held, fresh);
    if (holds == LIGHT)
        atlas_set_trust(s->kin, &s->pages, at.x, at.z, false);
    leaf_changed(s->kin, own, !held->mixed != !fresh->mixed);
    return WICK_OK;
}

wick_status change_biomes(store *s, site at, const uint32_t *biomes, wick_error *error) {
    field fresh;
    if (!field_of_biomes(&s->kin->form, biomes, &fresh))
        return fail_memory(error);
    return drop_field(s, &fresh, put_field(s, at, CONTENT, &fresh, error));
}

wick_status change_light(store *s, site at, const uint8_t *array, uint32_t level, piece **spare,
                         wick_error *error) {
    field fresh;
    if (!field_of_light(&s->kin->form, array, level, spare, &fresh))
        return fail_memory(error);
    return drop_field(s, &fresh, put_field(s, at, LIGHT, &fresh, error));
}

static wick_status make_payload(const store *s, const void *bytes, uint32_t length, payload **out,
                                wick_error *error) {
    *out = length ? payload_make(&s->kin->engine->services, bytes, length) : NULL;
    return *out || !length ? WICK_OK : fail_memory(error);
}

wick_status change_payload(store *s, site at, uint32_t cell, const void *bytes, uint32_t length,
                           wick_error *error) {
    leaf *own;
    TRY(store_own(s, at.x, at.z, CONTENT, &own, error));
    payload *fresh;
    TRY(make_payload(s, bytes, length, &fresh, error));
    payload_list **all = &own->content->sections[at.index].payloads;
    const size_t before = carried_by(payload_at(*all, cell)), after = carried_by(fresh);
    if (!payload_put(all, &s->kin->engine->services, cell, fresh))
        return fail_memory(error);
    own->content->carried_bytes += after - before;
    if (before || after)
        leaf_changed(s->kin, own, true);
    return WICK_OK;
}

wick_status change_carried(store *s, int32_t x, int32_t z, uint32_t which, const void *bytes,
                           uint32_t length, wick_error *error) {
    leaf *own;
    TRY(store_own(s, x, z, CONTENT, &own, error));
    payload *fresh;
    TRY(make_payload(s, bytes, length, &fresh, error));
    content *all = own->content;
    payload **slot = which == CARRIED_DATA ? &all->data : &all->heights[which];
    const bool same = payloads_equal(*slot, fresh);
    replace_carried(s, all, slot, fresh);
    if (!same)
        leaf_changed(s->kin, own, true);
    return WICK_OK;
}

wick_status change_remove(store *s, int32_t x, int32_t z, wick_error *error) {
    const uint32_t flags = atlas_flags(&s->pages, x, z);
    if (!flags)
        return WICK_OK;
    page *own = atlas_own_page(s->kin, &s->pages, x, z);
    if (!own)
        return fail_memory(error);
    if (flags & WICK_STORED_CONTENT) {
        TRY(announce(s, (site){x, z, 0}, s->kin->form.section_count, UNKNOWN_CELLS, true, error));
        atlas_distrust(&s->pages, x, z);
    }
    atlas_set_trust(s->kin, &s->pages, x, z, false);
    for (part holds = 0; holds < PARTS; holds++)
        store_place(s, own, x, z, holds, NULL);
    return WICK_OK;
}
