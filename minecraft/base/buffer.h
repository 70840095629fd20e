// A growable array of bytes, or of items of one size. Zeroed, it is empty.

#ifndef MC_BASE_BUFFER_H
#define MC_BASE_BUFFER_H

#include <stdbool.h>
#include <stdint.h>

#include "minecraft/base/memory.h"

typedef struct mc_buffer {
    uint8_t *bytes;
    size_t size, capacity;
    const mc_allocator *allocator;
    bool failed; // memory ran out since it was last cleared, so a writer can check once, at the end
} mc_buffer;

// These may move the bytes. Without memory they set `failed`, leave the contents as they were, and
// return false or NULL.

// Makes room for `capacity` bytes in all.
bool mc_buffer_reserve(mc_buffer *target, size_t capacity);
// Adds bytes that the caller then fills.
uint8_t *mc_put_room(mc_buffer *target, size_t size);
bool mc_put_bytes(mc_buffer *target, const void *bytes, size_t size);
// The low `size` bytes of a number, big-endian.
void mc_put_number(mc_buffer *target, uint64_t number, size_t size);
// As a float of 4 bytes or a double of 8, big-endian.
void mc_put_real(mc_buffer *target, double number, size_t size);
// Seven bits a byte, lowest first. A set top bit means that more follow.
void mc_put_varint(mc_buffer *target, uint64_t number);

// Empties it, and keeps its memory.
void mc_buffer_clear(mc_buffer *target);
void mc_buffer_free(mc_buffer *target);

#endif
