#include "minecraft/schematic/common_fields.h"

#include "minecraft/base/bytes.h"
#include "minecraft/nbt/writer.h"

#define VERSION_1_13_2 1631

bool mc_schematic_set_size(mc_schematic *parsed, const int64_t size[3], mc_error *why) {
    uint64_t cells = 1;
    for (int axis = 0; axis < 3; axis++) {
        if (size[axis] < 1)
            return mc_fail(why, "its size is %lld by %lld by %lld, which holds no block",
                           (long long)size[0], (long long)size[1], (long long)size[2]);
        if ((uint64_t)size[axis] > MC_SCHEMATIC_MAX_CELLS / cells)
            return mc_fail(why, "its size is %lld by %lld by %lld; the limit is %u blocks",
                           (long long)size[0], (long long)size[1], (long long)size[2],
                           MC_SCHEMATIC_MAX_CELLS);
        cells *= (uint64_t)size[axis];
    }
    parsed->width = (int32_t)size[0];
    parsed->height = (int32_t)size[1];
    parsed->length = (int32_t)size[2];
    return true;
}

int32_t mc_schematic_version(mc_nbt_value root) {
    int64_t version;
    const bool given = mc_nbt_integer(mc_nbt_find(root, "DataVersion"), &version);
    return given && version > 0 && version <= INT32_MAX ? (int32_t)version : VERSION_1_13_2;
}

bool mc_read_triple(mc_nbt_value value, const char *name, int64_t numbers[3], mc_error *why) {
    const mc_span array = mc_nbt_contents(value, MC_NBT_INT_ARRAY);
    mc_nbt_list items = mc_nbt_items(value);
    bool valid = array.bytes ? array.size == 3 * sizeof(int32_t) : items.left == 3;
    for (int i = 0; i < 3 && valid; i++) {
        mc_nbt_value item;
        if (array.bytes)
            numbers[i] = (int32_t)mc_load_be32(array.bytes + i * sizeof(int32_t));
        else
            valid = mc_nbt_next_item(&items, &item) && mc_nbt_integer(item, &numbers[i]);
    }
    return valid || mc_fail(why, "%s is not three integers", name);
}

bool mc_schematic_holds(const mc_schematic *parsed, const int64_t given[3], int32_t at[3]) {
    const int32_t size[3] = {parsed->width, parsed->height, parsed->length};
    for (int axis = 0; axis < 3; axis++) {
        if (given[axis] < 0 || given[axis] >= size[axis])
            return false;
        at[axis] = (int32_t)given[axis];
    }
    return true;
}

static bool is_id_or_position(mc_span name) {
    static const char *const names[] = {"id", "Id", "Pos", "x", "y", "z", "ContentVersion"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (mc_span_is(name, names[i]))
            return true;
    return false;
}

static void append_entity(mc_buffer *out, mc_nbt_value id, mc_nbt_value members) {
    if (id.type == MC_NBT_STRING) {
        mc_put_tag(out, MC_NBT_STRING, "id");
        mc_put_bytes(out, id.payload.bytes, id.payload.size);
    }
    if (members.type == MC_NBT_COMPOUND) {
        mc_reader reader = mc_reader_over(members.payload);
        for (mc_nbt_tag tag; mc_nbt_next(&reader, &tag);) {
            mc_nbt_skip(&reader, tag.type);
            if (!is_id_or_position(tag.name))
                mc_put_bytes(out, tag.start, (size_t)(reader.at - tag.start));
        }
    }
    mc_put_end(out);
}

bool mc_schematic_add_entity(mc_schematic *parsed, const int32_t at[3], mc_nbt_value id,
                             mc_nbt_value members, mc_error *why) {
    mc_block_entity added = {at[0], at[1], at[2], .offset = parsed->payload_bytes.size};
    append_entity(&parsed->payload_bytes, id, members);
    added.length = parsed->payload_bytes.size - added.offset;
    return (!parsed->payload_bytes.failed &&
            mc_put_bytes(&parsed->payloads, &added, sizeof added)) ||
           mc_fail_memory(why, "no memory for its block entities");
}
