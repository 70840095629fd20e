// Saves and restores one chunk part. Version 1 has only cold parts.

#include "store/part_state.h"

#include "store/pack/directory.h"

// The numbers are part of the format.
enum { COLD, DECODED };

// A field's `length`, as in interned_section.
enum { OF_BLOCKS = 0, OF_BIOMES = WICK_SECTION_BIOMES * sizeof(uint32_t) };

enum { HEIGHTMAP_BYTES = WICK_HEIGHTMAP_COLUMNS * sizeof(uint16_t) };

void ref_table_free(ref_table *refs) {
    const host_services *services = &refs->group->engine->services;
    map_free(&refs->pages, services);
    map_free(&refs->parts, services);
    map_free(&refs->sections, services);
}

bool save_number(map *numbers, const void *object, writer *out) {
    const uintptr_t known = object ? (uintptr_t)map_get(numbers, (uintptr_t)object) : 0;
    const bool first = object && !known;
    if (first)
        out->failed |=
            !map_put(numbers, out->services, (uintptr_t)object, (void *)(numbers->count + 1));
    write_u64(out, first ? numbers->count : known);
    return first && !out->failed;
}

static void save_field(ref_table *refs, const section_field *field, writer *out) {
    const interned_section *mixed = field->mixed;
    write_u8(out, mixed != NULL);
    if (!mixed) {
        write_u32(out, field->value);
    } else if (save_number(&refs->sections, mixed, out)) {
        write_u8(out, mixed->listed);
        write_bytes(out, mixed->bytes, mixed->length);
        if (mixed->length == OF_BLOCKS)
            packed_write(&mixed->blocks, out);
    }
}

static wick_status restore_section(ref_table *refs, uint16_t length, interned_section **out,
                                   reader *in, wick_error *error) {
    intern_pool *pool = &refs->group->schema.interned;
    const bool listed = read_u8(in);
    interned_section *fresh = interned_make(pool->services, length);
    if (!fresh)
        return fail_memory(error);
    read_bytes(in, fresh->bytes, length);
    const bool whole = length > 0 || packed_read(&fresh->blocks, pool->services, refs->space, in);
    if (!whole || in->failed) {
        interned_discard(pool->services, fresh);
        return whole ? WICK_OK : fail_memory(error);
    }
    *out = listed ? intern(pool, fresh) : intern_unlisted(pool, fresh);
    return WICK_OK;
}

static wick_status restore_field(ref_table *refs, uint16_t length, section_field *field, reader *in,
                                 wick_error *error) {
    const bool is_light = length == WICK_LIGHT_BYTES;
    if (!read_u8(in)) {
        field->value = read_u32(in);
        read_expect(in, !is_light || field->value < WICK_LEVEL_MIXED ||
                            field->value == WICK_LEVEL_ABSENT);
        return WICK_OK;
    }
    field->value = is_light ? WICK_LEVEL_MIXED : 0;
    const uint64_t number = read_u64(in);
    interned_section *known = map_get(&refs->sections, number);
    if (known) {
        field->mixed = read_expect(in, known->length == length) ? interned_retain(known) : NULL;
        return WICK_OK;
    }
    TRY(restore_section(refs, length, &field->mixed, in, error));
    return !field->mixed ||
                   map_put(&refs->sections, &refs->group->engine->services, number, field->mixed)
               ? WICK_OK
               : fail_memory(error);
}

static wick_status restore_bytes(ref_table *refs, content *all, payload **slot, reader *in,
                                 wick_error *error) {
    const uint32_t length = read_count(in, 1);
    const bool fits =
        slot == &all->data ? length <= WICK_MAX_DATA_BYTES : length == HEIGHTMAP_BYTES;
    if (length == 0 || !read_expect(in, fits))
        return WICK_OK;
    *slot = payload_make(&refs->group->engine->services, read_span(in, length), length);
    all->payload_bytes += payload_size(*slot);
    return *slot ? WICK_OK : fail_memory(error);
}

static void save_content(ref_table *refs, const content *all, writer *out) {
    for (int i = 0; i < refs->group->schema.section_count; i++) {
        save_field(refs, &all->sections[i].blocks, out);
        save_field(refs, &all->sections[i].biomes, out);
        payloads_write(all->sections[i].payloads, out);
    }
    for (uint32_t kind = 0; kind < WICK_HEIGHTMAP_KINDS; kind++)
        data_write(all->heights[kind], out);
    data_write(all->data, out);
}

static wick_status restore_content(ref_table *refs, content *all, reader *in, wick_error *error) {
    for (int i = 0; i < refs->group->schema.section_count; i++) {
        stored_section *section = &all->sections[i];
        TRY(restore_field(refs, OF_BLOCKS, &section->blocks, in, error));
        TRY(restore_field(refs, OF_BIOMES, &section->biomes, in, error));
        TRY(payloads_read(&section->payloads, &refs->group->engine->services, in, error));
        all->payload_bytes += payloads_size(section->payloads);
    }
    for (uint32_t kind = 0; kind < WICK_HEIGHTMAP_KINDS; kind++)
        TRY(restore_bytes(refs, all, &all->heights[kind], in, error));
    return restore_bytes(refs, all, &all->data, in, error);
}

static wick_status restore_decoded(ref_table *refs, part_kind which, chunk_part **slot, reader *in,
                                   wick_error *error) {
    clone_group *group = refs->group;
    chunk_part *made = *slot = part_copy(group, &group->blank[which]);
    if (!made)
        return fail_memory(error);
    if (which == CONTENT)
        TRY(restore_content(refs, made->content, in, error));
    for (int i = 0; which == LIGHT && i < light_fields(&group->schema); i++)
        TRY(restore_field(refs, WICK_LIGHT_BYTES, &made->light[i], in, error));
    part_changed(group, made, true);
    return WICK_OK;
}

static void save_frame(const cold_frame *cold, writer *out) {
    write_u8(out, cold->level);
    write_u8(out, cold->repeats);
    write_u32(out, cold->plain_length);
    write_u32(out, cold->length);
    write_bytes(out, cold->id_counts, sizeof cold->id_counts);
    write_bytes(out, cold->ids, frame_size(cold) - sizeof *cold);
}

static wick_status restore_cold(ref_table *refs, part_kind which, chunk_part **slot, reader *in,
                                wick_error *error) {
    cold_frame head = {0};
    head.level = read_u8(in);
    head.repeats = read_u8(in);
    head.plain_length = read_u32(in);
    head.length = read_u32(in);
    read_bytes(in, head.id_counts, sizeof head.id_counts);
    const uint8_t *rest = read_span(in, frame_size(&head) - sizeof head);
    if (!rest)
        return WICK_OK;
    cold_frame *cold = frame_make(&refs->group->engine->services, &head);
    if (cold)
        memcpy(cold->ids, rest, frame_size(cold) - sizeof *cold);
    *slot = part_of_frame(refs->group, which, cold);
    return *slot ? WICK_OK : fail_memory(error);
}

void part_save(ref_table *refs, const chunk_part *saved, writer *out) {
    if (!save_number(&refs->parts, saved && saved->written ? saved : NULL, out) || !saved)
        return;
    write_u8(out, saved->cold ? COLD : DECODED);
    if (saved->cold)
        save_frame(saved->cold, out);
    else if (saved->which == CONTENT)
        save_content(refs, saved->content, out);
    else
        for (int i = 0; i < light_fields(&refs->group->schema); i++)
            save_field(refs, &saved->light[i], out);
}

wick_status part_restore(ref_table *refs, part_kind which, chunk_part **slot, reader *in,
                         wick_error *error) {
    const uint64_t number = read_u64(in);
    chunk_part *known = number ? map_get(&refs->parts, number) : NULL;
    if (known && read_expect(in, known->which == which)) {
        known->owners++;
        *slot = known;
    }
    if (known || number == 0)
        return WICK_OK;
    const uint8_t form = refs->version >= 2 ? read_u8(in) : COLD;
    if (read_expect(in, form <= DECODED))
        TRY((form == COLD ? restore_cold : restore_decoded)(refs, which, slot, in, error));
    // A part that was cut short must not be pinned or read.
    TRY(reader_status(in, "a store", error));
    return map_put(&refs->parts, &refs->group->engine->services, number, *slot)
               ? WICK_OK
               : fail_memory(error);
}
