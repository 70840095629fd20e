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

void mc_segments_free(mc_segment_table *all) {
    mc_buffer_free(&all->bytes);
    mc_buffer_free(&all->ends);
    mc_free(all->bytes.allocator, all->slots, HASH_SLOTS * sizeof(hash_slot));
    all->slots = NULL;
}

static uint32_t count_of(const mc_segment_table *all) {
    return (uint32_t)(all->ends.size / sizeof(size_t));
}

static bool append(mc_segment_table *all, mc_span segment) {
    return mc_put_span(&all->bytes, segment) &&
           mc_put_bytes(&all->ends, &all->bytes.size, sizeof(size_t));
}

bool mc_segments_at(const mc_segment_table *all, uint32_t number, mc_span *segment) {
    if (number == 0 || number > count_of(all))
        return false;
    const size_t *ends = (const size_t *)all->ends.bytes, start = number > 1 ? ends[number - 2] : 0;
    *segment = (mc_span){all->bytes.bytes + start, ends[number - 1] - start};
    return true;
}

// Gives 0 for a segment that is not shared. Fails only without memory.
static bool find_number(mc_segment_table *all, mc_span segment, uint32_t *number) {
    *number = 0;
    if (segment.size > LONGEST_SEGMENT)
        return true;
    if (!all->slots &&
        !(all->slots = mc_alloc_zeroed(all->bytes.allocator, HASH_SLOTS * sizeof(hash_slot))))
        return false;
    const uint64_t hash = XXH3_64bits(segment.bytes, segment.size);
    hash_slot *seen = &all->slots[(hash >> 32) % HASH_SLOTS];
    mc_span known;
    if (mc_segments_at(all, seen->number, &known)) {
        *number = mc_span_equals(known, segment) ? seen->number : 0;
    } else if (seen->hash == (uint32_t)hash && all->bytes.size + segment.size <= TABLE_BYTES) {
        if (!append(all, segment))
            return false;
        *number = seen->number = count_of(all);
    }
    seen->hash = (uint32_t)hash;
    return true;
}

void mc_segments_put(mc_segment_table *all, mc_span segment, mc_buffer *data) {
    uint32_t number;
    data->failed |= !find_number(all, segment, &number);
    mc_put_varint(data, number);
    if (number == 0)
        mc_put_span(data, segment);
}

void mc_segments_write(const mc_segment_table *all, mc_buffer *out) {
    mc_put_list(out, "steps", MC_NBT_BYTE_ARRAY, count_of(all));
    mc_span segment;
    for (uint32_t number = 1; mc_segments_at(all, number, &segment); number++) {
        mc_put_number(out, segment.size, 4);
        mc_put_span(out, segment);
    }
}

bool mc_segments_read(mc_segment_table *all, mc_nbt_value compound, mc_error *why) {
    const mc_nbt_value list = mc_nbt_find(compound, "steps");
    if (list.type != MC_NBT_LIST)
        return mc_fail(why, "the list of steps is missing");
    mc_nbt_value item;
    for (mc_nbt_list items = mc_nbt_items(list); mc_nbt_next_item(&items, &item);) {
        const mc_span segment = mc_nbt_contents(item, MC_NBT_BYTE_ARRAY);
        if (segment.size == 0)
            return mc_fail(why, "the list of steps is damaged");
        if (!append(all, segment))
            return mc_fail_memory(why, "out of memory");
    }
    return true;
}
