// A growable array of bytes, or of items of one size. Zeroed, it is empty.

#ifndef MC_BASE_BUFFER_H
#define MC_BASE_BUFFER_H

#include <stdbool.h>
#include <stdint.h>

#include "minecraft/base/memory.h"

typedef struct buffer {
    uint8_t *bytes;
    size_t size, capacity;
    const mc_allocator *allocator;
    bool failed; // memory ran out since it was last cleared, so a writer can check once, at the end
} buffer;

// These may move the bytes. Without memory they set `failed`, leave the contents as they were, and
// return false or NULL.

// Makes room for `capacity` bytes in all.
bool buffer_reserve(buffer *target, size_t capacity);
// Adds bytes that the caller then fills.
uint8_t *nbt_put_room(buffer *target, size_t size);
bool buffer_append(buffer *target, const void *bytes, size_t size);
// The low `size` bytes of a number, big-endian.
void nbt_put_number(buffer *target, uint64_t number, size_t size);
// Seven bits a byte, lowest first. A set top bit means that more follow.
void mc_put_varint(buffer *target, uint64_t number);

// Empties it, and keeps its memory.
void nbt_restart(buffer *target);
void buffer_free(buffer *target);

#endif
