// A chunk's template is a row of segments, each some NBT and then a placeholder. Most of a chunk's
// tags are those of every other chunk, so the store's data holds each such segment once, and a
// chunk gives its number.

#ifndef MC_TEMPLATE_SEGMENTS_H
#define MC_TEMPLATE_SEGMENTS_H

#include "minecraft/nbt/writer.h"

// Zeroed, it is empty.
typedef struct segment_table {
    buffer bytes, ends;
    struct hash_slot *slots; // by hash; made when the first segment is put
} segment_table;

void segments_free(segment_table *all);

// Adds the segment's number to a chunk's data, or 0 and the segment itself.
void segments_put(segment_table *all, nbt_span segment, buffer *data);
// Numbers start at 1. False if there is no such number.
bool segments_at(const segment_table *all, uint32_t number, nbt_span *segment);

// As the list `steps` of a compound.
void segments_write(const segment_table *all, buffer *out);
bool segments_read(segment_table *all, nbt_value compound, problem *why);

#endif
