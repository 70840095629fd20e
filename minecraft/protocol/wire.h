// Reading and writing packets, without compression. On both sides a failure sticks, so a caller
// looks once, at the end.

#ifndef MC_PROTOCOL_WIRE_H
#define MC_PROTOCOL_WIRE_H

#include "minecraft/nbt/writer.h"

// What is put between these two is preceded by its length. A packet begins with its id.
size_t begin_sized(buffer *out);
size_t begin_packet(buffer *out, uint32_t id);
void end_sized(buffer *out, size_t begun);

// Puts the fields that `layout` spells, one letter for each:
//   b, h, i  an int, in 1, 2 or 4 bytes       v  an int, as a varint     l  a uint64_t
//   f, d     a double, in 4 or 8 bytes        s  a string                t  a string, as NBT
//   u        an int: a player's id, as its UUID
void put_fields(buffer *out, const char *layout, ...);
// A whole packet of such fields.
void put_packet(buffer *out, uint32_t id, const char *layout, ...);

// Both fail on what is not finite.
double get_float(nbt_reader *in);
double get_double(nbt_reader *in);
// Fails if it does not fit, with its terminator.
void get_string(nbt_reader *in, char *text, size_t capacity);

#endif
