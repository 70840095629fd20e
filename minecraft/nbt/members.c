#include "minecraft/nbt/members.h"

#include "minecraft/base/bytes.h"

// The most lists and compounds that any file has around a block entity or an entity.
#define MOST_WRAPPERS 6

static const char *const axis_names[3] = {"x", "y", "z"};

mc_reader mc_members_of(mc_nbt_value compound) {
    static const uint8_t end = MC_NBT_END;
    return mc_reader_over(compound.type == MC_NBT_COMPOUND ? compound.payload : (mc_span){&end, 1});
}

bool mc_next_member(mc_reader *members, mc_member *member) {
    mc_nbt_tag tag;
    if (!mc_nbt_next(members, &tag))
        return false;
    const mc_nbt_value value = mc_nbt_read(members, tag.type);
    *member = (mc_member){tag.name, value, {tag.start, (size_t)(members->at - tag.start)}};
    return !members->fault;
}

bool mc_name_is_among(mc_span name, const char *names) {
    for (mc_text rest = mc_text_of(names); rest.length > 0;)
        if (mc_text_equal(mc_text_take(&rest, ' '), mc_span_text(name)))
            return true;
    return false;
}

void mc_put_members(mc_buffer *out, mc_nbt_value compound, const char *left_out) {
    mc_member member;
    for (mc_reader members = mc_members_of(compound); mc_next_member(&members, &member);)
        if (!mc_name_is_among(member.name, left_out))
            mc_put_span(out, member.whole);
}

void mc_put_value(mc_buffer *out, const char *name, mc_nbt_value value) {
    if (value.type == MC_NBT_END)
        return;
    mc_put_tag(out, value.type, name);
    mc_put_span(out, value.payload);
}

bool mc_is_compound(mc_span bytes) {
    if (bytes.size == 0)
        return false;
    mc_reader reader = mc_reader_over(bytes);
    reader.depth = MOST_WRAPPERS;
    mc_nbt_skip(&reader, MC_NBT_COMPOUND);
    return !reader.fault && reader.at == reader.end;
}

bool mc_nbt_triple(mc_nbt_value value, int64_t numbers[3]) {
    const mc_span array = mc_nbt_contents(value, MC_NBT_INT_ARRAY);
    mc_nbt_list items = mc_nbt_items(value);
    bool valid =
        array.size == 3 * sizeof(int32_t) || items.left == 3 || value.type == MC_NBT_COMPOUND;
    for (int axis = 0; axis < 3 && valid; axis++) {
        mc_nbt_value item = mc_nbt_find(value, axis_names[axis]);
        mc_nbt_next_item(&items, &item);
        if (array.bytes)
            numbers[axis] = (int32_t)mc_load_be32(array.bytes + axis * sizeof(int32_t));
        else
            valid = mc_nbt_integer(item, &numbers[axis]) && numbers[axis] == (int32_t)numbers[axis];
    }
    return valid;
}

bool mc_nbt_reals(mc_nbt_value value, double *numbers, size_t count) {
    mc_nbt_list items = mc_nbt_items(value);
    if (items.left != count || (items.type != MC_NBT_FLOAT && items.type != MC_NBT_DOUBLE))
        return false;
    for (size_t i = 0; i < count; i++)
        numbers[i] = items.type == MC_NBT_FLOAT ? mc_read_float(&items.reader)
                                                : mc_read_double(&items.reader);
    return !items.reader.fault;
}

void mc_put_xyz(mc_buffer *out, const int32_t numbers[3]) {
    for (int axis = 0; axis < 3; axis++)
        mc_put_integer(out, MC_NBT_INT, axis_names[axis], numbers[axis]);
}

void mc_put_triple(mc_buffer *out, mc_nbt_type type, const char *name, const int32_t numbers[3]) {
    mc_put_tag(out, type, name);
    if (type == MC_NBT_COMPOUND) {
        mc_put_xyz(out, numbers);
        mc_put_end(out);
        return;
    }
    if (type == MC_NBT_LIST)
        mc_put_number(out, MC_NBT_INT, 1);
    mc_put_number(out, 3, sizeof(int32_t));
    for (int axis = 0; axis < 3; axis++)
        mc_put_number(out, (uint32_t)numbers[axis], sizeof(int32_t));
}

void mc_put_reals(mc_buffer *out, mc_nbt_type type, const char *name, const double *numbers,
                  size_t count) {
    mc_put_list(out, name, type, count);
    for (size_t i = 0; i < count; i++)
        mc_put_real(out, numbers[i], type == MC_NBT_FLOAT ? sizeof(float) : sizeof(double));
}
