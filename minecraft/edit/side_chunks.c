#include "minecraft/edit/side_chunks.h"

bool mc_keeps_entity(const mc_chunk_edit *edit, mc_nbt_value item) {
    mc_uuid uuid;
    for (size_t low = 0, end = mc_entity_uuid(item, &uuid) ? edit->removed_count : 0; low < end;) {
        const size_t middle = low + (end - low) / 2;
        const int order = mc_uuid_compare(&uuid, &edit->removed[middle]);
        if (order == 0)
            return false;
        if (order < 0)
            end = middle;
        else
            low = middle + 1;
    }
    return true;
}

void mc_edit_entity_chunk(mc_buffer *out, mc_nbt_value root, const mc_chunk_edit *edit) {
    mc_put_tag(out, MC_NBT_COMPOUND, "");
    if (root.type == MC_NBT_END) {
        mc_put_integer(out, MC_NBT_INT, "DataVersion", edit->chunk->data_version);
        mc_put_array(out, MC_NBT_INT_ARRAY, "Position", 2);
        mc_put_number(out, (uint32_t)edit->chunk->x, sizeof(int32_t));
        mc_put_number(out, (uint32_t)edit->chunk->z, sizeof(int32_t));
    }
    bool has_list = false;
    mc_member member;
    for (mc_reader members = mc_members_of(root); mc_next_member(&members, &member);) {
        if (has_list || !mc_span_is(member.name, "Entities")) {
            mc_put_span(out, member.whole);
            continue;
        }
        has_list = true;
        mc_put_filtered(out, "Entities", member.value, edit, mc_keeps_entity, &edit->entities);
    }
    if (!has_list)
        mc_put_filtered(out, "Entities", (mc_nbt_value){0}, edit, mc_keeps_entity, &edit->entities);
    mc_put_end(out);
}

static void put_head(mc_buffer *out, mc_member member) {
    mc_put_bytes(out, member.whole.bytes, member.whole.size - member.value.payload.size);
}

static bool keeps_record(const mc_chunk_edit *edit, mc_nbt_value item) {
    int64_t at[3];
    return !mc_nbt_triple(mc_nbt_find(item, "pos"), at) || !mc_edit_changes(edit, at);
}

// Each is named by its y. When the game searches one again it reuses any record at the same place,
// whatever its type, so the mark alone would not do.
static void put_poi_sections(mc_buffer *out, mc_nbt_value sections, const mc_chunk_edit *edit) {
    mc_member member;
    for (mc_reader members = mc_members_of(sections); mc_next_member(&members, &member);) {
        const mc_span digits = mc_span_without(member.name, "-");
        const int distance = mc_text_number(mc_span_text(digits));
        if (distance < 0 || member.value.type != MC_NBT_COMPOUND ||
            !mc_edit_changes_section(edit, digits.size < member.name.size ? -distance : distance)) {
            mc_put_span(out, member.whole);
            continue;
        }
        put_head(out, member);
        mc_put_members(out, member.value, "Valid Records");
        mc_put_integer(out, MC_NBT_BYTE, "Valid", 0);
        mc_put_filtered(out, "Records", mc_nbt_find(member.value, "Records"), edit, keeps_record,
                        NULL);
        mc_put_end(out);
    }
    mc_put_end(out);
}

// The sections lie in the root, or in its Data.
static void put_poi_members(mc_buffer *out, mc_nbt_value compound, const mc_chunk_edit *edit) {
    mc_member member;
    for (mc_reader members = mc_members_of(compound); mc_next_member(&members, &member);) {
        if (member.value.type != MC_NBT_COMPOUND ||
            !mc_name_is_among(member.name, "Data Sections")) {
            mc_put_span(out, member.whole);
            continue;
        }
        put_head(out, member);
        (mc_span_is(member.name, "Data") ? put_poi_members : put_poi_sections)(out, member.value,
                                                                               edit);
    }
    mc_put_end(out);
}

void mc_edit_poi_chunk(mc_buffer *out, mc_nbt_value root, const mc_chunk_edit *edit) {
    mc_put_tag(out, MC_NBT_COMPOUND, "");
    put_poi_members(out, root, edit);
}
