// Allocating, copying and measuring the decoded and cold forms of a chunk part.

#include "store/chunk_part.h"

size_t frame_size(const cold_frame *cold) {
    if (!cold)
        return 0;
    const size_t ids = (size_t)cold->id_counts[WICK_NAME_STATE] + cold->id_counts[WICK_NAME_BIOME];
    return sizeof *cold + ids * sizeof *cold->ids + cold->length;
}

cold_frame *frame_make(const host_services *services, const cold_frame *head) {
    cold_frame *made = mem_alloc(services, frame_size(head));
    if (made)
        memcpy(made, head, sizeof *made);
    return made;
}

void frame_drop(const host_services *services, cold_frame *cold) {
    if (ref_release(cold))
        mem_free(services, cold, frame_size(cold));
}

void field_biomes(const section_field *biomes, uint32_t out[WICK_SECTION_BIOMES]) {
    if (biomes->mixed)
        memcpy(out, biomes->mixed->bytes, biomes->mixed->length);
    else
        for (uint32_t i = 0; i < WICK_SECTION_BIOMES; i++)
            out[i] = biomes->value;
}

bool field_of_blocks(part_schema *schema, packed_section *blocks, section_field *out) {
    *out = (section_field){.value = blocks->bits ? 0 : blocks->state};
    if (blocks->bits == 0)
        return true;
    interned_section *fresh = interned_make(schema->interned.services, 0);
    if (!fresh) {
        packed_fill(blocks, schema->interned.services, 0);
        return false;
    }
    fresh->blocks = *blocks;
    out->mixed = intern(&schema->interned, fresh);
    return true;
}

bool field_of_biomes(part_schema *schema, const uint32_t biomes[WICK_SECTION_BIOMES],
                     section_field *out) {
    const uint16_t length = WICK_SECTION_BIOMES * sizeof *biomes;
    const bool uniform = !memcmp(biomes, biomes + 1, length - sizeof *biomes);
    *out = (section_field){.value = uniform ? biomes[0] : 0};
    if (!uniform)
        out->mixed = intern_bytes(&schema->interned, biomes, length, &(interned_section *){NULL});
    return uniform || out->mixed;
}

bool field_of_light(part_schema *schema, const uint8_t *array, uint32_t level,
                    interned_section **spare, section_field *out) {
    *out = (section_field){.value = level};
    if (level != WICK_LEVEL_MIXED)
        return true;
    if (array[0] % 17 == 0 && !memcmp(array, array + 1, WICK_LIGHT_BYTES - 1)) {
        out->value = array[0] & 15;
        return true;
    }
    out->mixed = intern_bytes(&schema->interned, array, WICK_LIGHT_BYTES, spare);
    return out->mixed != NULL;
}

static size_t decoded_size(const part_schema *schema, part_kind which) {
    return which == LIGHT ? light_fields(schema) * sizeof(section_field)
                          : sizeof(content) + schema->section_count * sizeof(stored_section);
}

static void make_blank(const part_schema *schema, chunk_part *to) {
    if (to->which == LIGHT) {
        for (int i = 0; i < light_fields(schema); i++)
            to->light[i] = (section_field){.value = WICK_LEVEL_ABSENT};
        return;
    }
    *to->content = (content){0};
    for (int i = 0; i < schema->section_count; i++)
        to->content->sections[i] =
            (stored_section){.blocks.value = schema->air, .biomes.value = schema->biome};
}

static void retain_all(const part_schema *schema, chunk_part *copy) {
    if (copy->which == LIGHT) {
        for (int i = 0; i < light_fields(schema); i++)
            interned_retain(copy->light[i].mixed);
        return;
    }
    content *all = copy->content;
    ref_retain(all->data);
    for (uint32_t kind = 0; kind < WICK_HEIGHTMAP_KINDS; kind++)
        ref_retain(all->heights[kind]);
    for (int i = 0; i < schema->section_count; i++) {
        interned_retain(all->sections[i].blocks.mixed);
        interned_retain(all->sections[i].biomes.mixed);
        ref_retain(all->sections[i].payloads);
    }
}

bool decoded_make(part_schema *schema, chunk_part *to, const chunk_part *from) {
    const size_t size = decoded_size(schema, to->which);
    to->decoded = mem_alloc(schema->interned.services, size);
    if (!to->decoded)
        return false;
    if (from) {
        memcpy(to->decoded, from->decoded, size);
        retain_all(schema, to);
    } else {
        make_blank(schema, to);
    }
    return true;
}

static void drop_content(part_schema *schema, content *all) {
    const host_services *services = schema->interned.services;
    payload_release(services, all->data);
    for (uint32_t kind = 0; kind < WICK_HEIGHTMAP_KINDS; kind++)
        payload_release(services, all->heights[kind]);
    for (int i = 0; i < schema->section_count; i++) {
        interned_release(&schema->interned, all->sections[i].blocks.mixed);
        interned_release(&schema->interned, all->sections[i].biomes.mixed);
        payload_list_release(services, all->sections[i].payloads);
    }
}

void decoded_free(part_schema *schema, chunk_part *from) {
    if (!from->decoded)
        return;
    if (from->which == CONTENT)
        drop_content(schema, from->content);
    else
        for (int i = 0; i < light_fields(schema); i++)
            interned_release(&schema->interned, from->light[i].mixed);
    mem_free(schema->interned.services, from->decoded, decoded_size(schema, from->which));
    from->decoded = NULL;
}

void decoded_measure(const part_schema *schema, chunk_part *measured) {
    measured->weight = measured->own_bytes = 0;
    if (!measured->decoded)
        return;
    size_t own = decoded_size(schema, measured->which), interned = 0;
    if (measured->which == LIGHT) {
        for (int i = 0; i < light_fields(schema); i++)
            interned += interned_bytes(measured->light[i].mixed);
    } else {
        const content *all = measured->content;
        own += all->payload_bytes;
        for (int i = 0; i < schema->section_count; i++)
            interned += interned_bytes(all->sections[i].blocks.mixed) +
                        interned_bytes(all->sections[i].biomes.mixed);
    }
    measured->own_bytes = own;
    measured->weight = own + interned;
}
