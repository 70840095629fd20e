// Walks and copies the members of a compound, and reads and writes the vectors among them.

#ifndef MC_NBT_MEMBERS_H
#define MC_NBT_MEMBERS_H

#include "minecraft/nbt/writer.h"

typedef struct mc_member {
    mc_span name;
    mc_nbt_value value;
    mc_span whole; // its head and its payload
} mc_member;

// Any value but a compound has no members.
mc_reader mc_members_of(mc_nbt_value compound);
bool mc_next_member(mc_reader *members, mc_member *member);

// Whether `name` is one of the words of `names`, which single spaces separate.
bool mc_name_is_among(mc_span name, const char *names);

// Copies the members that are not among `left_out`, and no end.
void mc_put_members(mc_buffer *out, mc_nbt_value compound, const char *left_out);
// Copies a value as a whole tag, unless it is absent.
void mc_put_value(mc_buffer *out, const char *name, mc_nbt_value value);

// Whether the bytes are exactly one compound's payload, with room to nest it in any of our files.
bool mc_is_compound(mc_span bytes);

// Three integers: an array, a list, or the members x, y and z of a compound.
bool mc_nbt_triple(mc_nbt_value value, int64_t numbers[3]);
// A list of `count` finite floats or doubles.
bool mc_nbt_reals(mc_nbt_value value, double *numbers, size_t count);

// Whole tags. The `type` is MC_NBT_INT_ARRAY, MC_NBT_LIST or MC_NBT_COMPOUND; then that of an
// element.
void mc_put_triple(mc_buffer *out, mc_nbt_type type, const char *name, const int32_t numbers[3]);
void mc_put_reals(mc_buffer *out, mc_nbt_type type, const char *name, const double *numbers,
                  size_t count);
// The tags x, y and z.
void mc_put_xyz(mc_buffer *out, const int32_t numbers[3]);

#endif
