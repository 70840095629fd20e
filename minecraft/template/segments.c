#include "minecraft/template/segments.h"

#include <xxhash.h>

// Every pack encodes the table and every reader decodes it, so it stays small. The segments that
// matter come in the first chunks.
enum { LONGEST_SEGMENT = 512, TABLE_BYTES = 64 << 10, HASH_SLOTS = 1 << 16 };

// A segment is shared from the second time that it is seen. If another takes its slot first, it
// merely stays unshared.
typedef struct hash_slot {
    uint32_t hash, number;
} hash_slot;

void segments_free(segment_table *all) {
    buffer_free(&all->bytes);
    buffer_free(&all->ends);
    mc_free(all->bytes.allocator, all->slots, HASH_SLOTS * sizeof(hash_slot));
    all->slots = NULL;
}

static uint32_t count_of(const segment_table *all) {
    return (uint32_t)(all->ends.size / sizeof(size_t));
}

static bool append(segment_table *all, nbt_span segment) {
    return buffer_append(&all->bytes, segment.bytes, segment.size) &&
           buffer_append(&all->ends, &all->bytes.size, sizeof(size_t));
}

bool segments_at(const segment_table *all, uint32_t number, nbt_span *segment) {
    if (number == 0 || number > count_of(all))
        return false;
    const size_t *ends = (const size_t *)all->ends.bytes, start = number > 1 ? ends[number - 2] : 0;
    *segment = (nbt_span){all->bytes.bytes + start, ends[number - 1] - start};
    return true;
}

// Gives 0 for a segment that is not shared. Fails only without memory.
static bool find_number(segment_table *all, nbt_span segment, uint32_t *number) {
    *number = 0;
    if (segment.size > LONGEST_SEGMENT)
        return true;
    if (!all->slots &&
        !(all->slots = mc_alloc_zeroed(all->bytes.allocator, HASH_SLOTS * sizeof(hash_slot))))
        return false;
    const uint64_t hash = XXH3_64bits(segment.bytes, segment.size);
    hash_slot *seen = &all->slots[(hash >> 32) % HASH_SLOTS];
    nbt_span known;
    if (segments_at(all, seen->number, &known)) {
        *number = nbt_span_equals(known, segment) ? seen->number : 0;
    } else if (seen->hash == (uint32_t)hash && all->bytes.size + segment.size <= TABLE_BYTES) {
        if (!append(all, segment))
            return false;
        *number = seen->number = count_of(all);
    }
    seen->hash = (uint32_t)hash;
    return true;
}

void segments_put(segment_table *all, nbt_span segment, buffer *data) {
    uint32_t number;
    data->failed |= !find_number(all, segment, &number);
    mc_put_varint(data, number);
    if (number == 0)
        buffer_append(data, segment.bytes, segment.size);
}

void segments_write(const segment_table *all, buffer *out) {
    nbt_put_list(out, "steps", NBT_BYTE_ARRAY, count_of(all));
    nbt_span segment;
    for (uint32_t number = 1; segments_at(all, number, &segment); number++) {
        nbt_put_number(out, segment.size, 4);
        buffer_append(out, segment.bytes, segment.size);
    }
}

bool segments_read(segment_table *all, nbt_value compound, problem *why) {
    const nbt_value list = nbt_find(compound, "steps");
    if (list.type != NBT_LIST)
        return problem_set(why, "the list of steps is missing");
    nbt_value item;
    for (nbt_list items = nbt_items(list); nbt_next_item(&items, &item);) {
        const nbt_span segment = nbt_contents(item, NBT_BYTE_ARRAY);
        if (segment.size == 0)
            return problem_set(why, "the list of steps is damaged");
        if (!append(all, segment))
            return mc_fail_memory(why, "out of memory");
    }
    return true;
}
