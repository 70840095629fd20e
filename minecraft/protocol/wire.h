// Reading and writing packets, without compression. On both sides a failure sticks, so a caller
// looks once, at the end.

#ifndef MC_PROTOCOL_WIRE_H
#define MC_PROTOCOL_WIRE_H

#include "minecraft/nbt/writer.h"

// What is put between these two is preceded by its length. A packet begins with its id.
size_t mc_begin_sized(mc_buffer *out);
size_t mc_begin_packet(mc_buffer *out, uint32_t id);
void mc_end_sized(mc_buffer *out, size_t begun);

// Puts the fields that `layout` spells, one letter for each:
//   b, h, i  an int, in 1, 2 or 4 bytes       v  an int, as a varint     l  a uint64_t
//   f, d     a double, in 4 or 8 bytes        s  a string                t  a string, as NBT
//   u        an int: a player's id, as its UUID
void mc_put_fields(mc_buffer *out, const char *layout, ...);
// A whole packet of such fields.
void mc_put_packet(mc_buffer *out, uint32_t id, const char *layout, ...);

// Fails if it does not fit, with its terminator.
void mc_read_string(mc_reader *in, char *text, size_t capacity);

#endif
