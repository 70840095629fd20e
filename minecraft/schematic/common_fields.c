#include "minecraft/schematic/common_fields.h"

#include "minecraft/base/bytes.h"
#include "minecraft/nbt/writer.h"

#define VERSION_1_13_2 1631

bool set_size(schematic *parsed, const int64_t size[3], problem *why) {
    uint64_t cells = 1;
    for (int axis = 0; axis < 3; axis++) {
        if (size[axis] < 1)
            return problem_set(why, "its size is %lld by %lld by %lld, which holds no block",
                               (long long)size[0], (long long)size[1], (long long)size[2]);
        if ((uint64_t)size[axis] > SCHEMATIC_MAX_CELLS / cells)
            return problem_set(why, "its size is %lld by %lld by %lld; the limit is %u blocks",
                               (long long)size[0], (long long)size[1], (long long)size[2],
                               SCHEMATIC_MAX_CELLS);
        cells *= (uint64_t)size[axis];
    }
    parsed->width = (int32_t)size[0];
    parsed->height = (int32_t)size[1];
    parsed->length = (int32_t)size[2];
    return true;
}

int32_t data_version_of(nbt_value root) {
    int64_t version;
    const bool given = nbt_integer(nbt_find(root, "DataVersion"), &version);
    return given && version > 0 && version <= INT32_MAX ? (int32_t)version : VERSION_1_13_2;
}

bool read_triple(nbt_value value, const char *name, int64_t numbers[3], problem *why) {
    const nbt_span array = nbt_contents(value, NBT_INT_ARRAY);
    nbt_list items = nbt_items(value);
    bool valid = array.bytes ? array.size == 3 * sizeof(int32_t) : items.left == 3;
    for (int i = 0; i < 3 && valid; i++) {
        nbt_value item;
        if (array.bytes)
            numbers[i] = (int32_t)load_be32(array.bytes + i * sizeof(int32_t));
        else
            valid = nbt_next_item(&items, &item) && nbt_integer(item, &numbers[i]);
    }
    return valid || problem_set(why, "%s is not three integers", name);
}

bool position_within(const schematic *parsed, const int64_t given[3], int32_t at[3]) {
    const int32_t size[3] = {parsed->width, parsed->height, parsed->length};
    for (int axis = 0; axis < 3; axis++) {
        if (given[axis] < 0 || given[axis] >= size[axis])
            return false;
        at[axis] = (int32_t)given[axis];
    }
    return true;
}

static bool is_id_or_position(nbt_span name) {
    static const char *const names[] = {"id", "Id", "Pos", "x", "y", "z", "ContentVersion"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (nbt_span_is(name, names[i]))
            return true;
    return false;
}

static void append_entity(buffer *out, nbt_value id, nbt_value members) {
    if (id.type == NBT_STRING) {
        nbt_put_tag(out, NBT_STRING, "id");
        buffer_append(out, id.payload.bytes, id.payload.size);
    }
    if (members.type == NBT_COMPOUND) {
        nbt_reader reader = nbt_reader_over(members.payload);
        for (nbt_tag tag; nbt_next(&reader, &tag);) {
            nbt_skip(&reader, tag.type);
            if (!is_id_or_position(tag.name))
                buffer_append(out, tag.start, (size_t)(reader.at - tag.start));
        }
    }
    nbt_put_end(out);
}

bool add_payload(schematic *parsed, const int32_t at[3], nbt_value id, nbt_value members,
                 problem *why) {
    schematic_payload added = {at[0], at[1], at[2], .offset = parsed->payload_bytes.size};
    append_entity(&parsed->payload_bytes, id, members);
    added.length = parsed->payload_bytes.size - added.offset;
    return (!parsed->payload_bytes.failed &&
            buffer_append(&parsed->payloads, &added, sizeof added)) ||
           mc_fail_memory(why, "no memory for its block entities");
}
