// A chunk's template is a row of segments, each some NBT and then a placeholder. Most of a chunk's
// tags are those of every other chunk, so the store's data holds each such segment once, and a
// chunk gives its number.

#ifndef MC_TEMPLATE_SEGMENTS_H
#define MC_TEMPLATE_SEGMENTS_H

#include "minecraft/nbt/writer.h"

// Zeroed, it is empty.
typedef struct mc_segment_table {
    mc_buffer bytes, ends;
    struct hash_slot *slots; // by hash; made when the first segment is put
} mc_segment_table;

void mc_segments_free(mc_segment_table *all);

// Adds the segment's number to a chunk's data, or 0 and the segment itself.
void mc_segments_put(mc_segment_table *all, mc_span segment, mc_buffer *data);
// Numbers start at 1. False if there is no such number.
bool mc_segments_at(const mc_segment_table *all, uint32_t number, mc_span *segment);

// As the list `steps` of a compound.
void mc_segments_write(const mc_segment_table *all, mc_buffer *out);
bool mc_segments_read(mc_segment_table *all, mc_nbt_value compound, mc_error *why);

#endif
