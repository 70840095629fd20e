#include "store/leaf.h"

size_t frame_size(const frame *cold) {
    if (!cold)
        return 0;
    const size_t ids = (size_t)cold->id_counts[WICK_NAME_STATE] + cold->id_counts[WICK_NAME_BIOME];
    return sizeof *cold + ids * sizeof *cold->ids + cold->length;
}

frame *frame_make(const host_services *services, const frame *head) {
    frame *made = mem_alloc(services, frame_size(head));
    if (made)
        memcpy(made, head, sizeof *made);
    return made;
}

void frame_drop(const host_services *services, frame *cold) {
    if (ref_release(cold))
        mem_free(services, cold, frame_size(cold));
}

void field_biomes(const field *biomes, uint32_t out[WICK_SECTION_BIOMES]) {
    if (biomes->mixed)
        memcpy(out, biomes->mixed->bytes, biomes->mixed->length);
    else
        for (uint32_t i = 0; i < WICK_SECTION_BIOMES; i++)
            out[i] = biomes->value;
}

bool field_of_blocks(mould *form, packed_section *blocks, field *out) {
    *out = (field){.value = blocks->bits ? 0 : blocks->state};
    if (blocks->bits == 0)
        return true;
    piece *fresh = piece_make(form->pieces.services, 0);
    if (!fresh) {
        packed_fill(blocks, form->pieces.services, 0);
        return false;
    }
    fresh->blocks = *blocks;
    out->mixed = piece_share(&form->pieces, fresh);
    return true;
}

static bool take_bytes(mould *form, const void *bytes, uint16_t length, piece *spare, field *out) {
    piece *fresh = spare ? spare : piece_make(form->pieces.services, length);
    if (!fresh)
        return false;
    memcpy(fresh->bytes, bytes, length);
    out->mixed = piece_share(&form->pieces, fresh);
    return true;
}

bool field_of_biomes(mould *form, const uint32_t biomes[WICK_SECTION_BIOMES], field *out) {
    const uint16_t length = WICK_SECTION_BIOMES * sizeof *biomes;
    const bool uniform = !memcmp(biomes, biomes + 1, length - sizeof *biomes);
    *out = (field){.value = uniform ? biomes[0] : 0};
    return uniform || take_bytes(form, biomes, length, NULL, out);
}

bool field_of_light(mould *form, const uint8_t *array, uint32_t level, piece **spare, field *out) {
    *out = (field){.value = level};
    if (level != WICK_LEVEL_MIXED)
        return true;
    if (array[0] % 17 == 0 && !memcmp(array, array + 1, WICK_LIGHT_BYTES - 1)) {
        out->value = array[0] & 15;
        return true;
    }
    piece *room = *spare;
    *spare = NULL;
    return take_bytes(form, array, WICK_LIGHT_BYTES, room, out);
}

static size_t decoded_size(const mould *form, part holds) {
    return holds == LIGHT ? light_fields(form) * sizeof(field)
                          : sizeof(content) + form->section_count * sizeof(stored_section);
}

static void make_blank(const mould *form, leaf *to) {
    if (to->holds == LIGHT) {
        for (int i = 0; i < light_fields(form); i++)
            to->light[i] = (field){.value = WICK_LEVEL_ABSENT};
        return;
    }
    *to->content = (content){0};
    for (int i = 0; i < form->section_count; i++)
        to->content->sections[i] =
            (stored_section){.blocks.value = form->air, .biomes.value = form->biome};
}

static void hold_all(const mould *form, leaf *copy) {
    if (copy->holds == LIGHT) {
        for (int i = 0; i < light_fields(form); i++)
            piece_hold(copy->light[i].mixed);
        return;
    }
    content *all = copy->content;
    ref_retain(all->data);
    for (uint32_t kind = 0; kind < WICK_HEIGHTMAP_KINDS; kind++)
        ref_retain(all->heights[kind]);
    for (int i = 0; i < form->section_count; i++) {
        piece_hold(all->sections[i].blocks.mixed);
        piece_hold(all->sections[i].biomes.mixed);
        ref_retain(all->sections[i].payloads);
    }
}

bool decoded_make(mould *form, leaf *to, const leaf *from) {
    const size_t size = decoded_size(form, to->holds);
    to->decoded = mem_alloc(form->pieces.services, size);
    if (!to->decoded)
        return false;
    if (from) {
        memcpy(to->decoded, from->decoded, size);
        hold_all(form, to);
    } else {
        make_blank(form, to);
    }
    return true;
}

static void drop_content(mould *form, content *all) {
    const host_services *services = form->pieces.services;
    payload_release(services, all->data);
    for (uint32_t kind = 0; kind < WICK_HEIGHTMAP_KINDS; kind++)
        payload_release(services, all->heights[kind]);
    for (int i = 0; i < form->section_count; i++) {
        piece_drop(&form->pieces, all->sections[i].blocks.mixed);
        piece_drop(&form->pieces, all->sections[i].biomes.mixed);
        payload_list_release(services, all->sections[i].payloads);
    }
}

void decoded_free(mould *form, leaf *from) {
    if (!from->decoded)
        return;
    if (from->holds == CONTENT)
        drop_content(form, from->content);
    else
        for (int i = 0; i < light_fields(form); i++)
            piece_drop(&form->pieces, from->light[i].mixed);
    mem_free(form->pieces.services, from->decoded, decoded_size(form, from->holds));
    from->decoded = NULL;
}

void decoded_weigh(const mould *form, leaf *weighed) {
    weighed->weight = weighed->own_bytes = 0;
    if (!weighed->decoded)
        return;
    size_t own = decoded_size(form, weighed->holds), pieces = 0;
    if (weighed->holds == LIGHT) {
        for (int i = 0; i < light_fields(form); i++)
            pieces += piece_bytes(weighed->light[i].mixed);
    } else {
        const content *all = weighed->content;
        own += all->carried_bytes;
        for (int i = 0; i < form->section_count; i++)
            pieces += piece_bytes(all->sections[i].blocks.mixed) +
                      piece_bytes(all->sections[i].biomes.mixed);
    }
    weighed->own_bytes = own;
    weighed->weight = own + pieces;
}
