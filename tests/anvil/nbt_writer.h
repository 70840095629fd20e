// Writes NBT for fixtures. It checks nothing, so it can write what no game would.

#ifndef TESTS_ANVIL_NBT_WRITER_H
#define TESTS_ANVIL_NBT_WRITER_H

#include "minecraft/base/buffer.h"
#include "minecraft/nbt/reader.h"

void put_bytes(buffer *out, const void *bytes, size_t size);
// The low `size` bytes of a number, big-endian.
void put_number(buffer *out, uint64_t number, size_t size);
// A string's payload.
void put_text(buffer *out, const char *text);

// The head of a tag. A compound goes on until put_end.
void put_tag(buffer *out, nbt_type type, const char *name);
void put_end(buffer *out);

void put_integer(buffer *out, nbt_type type, const char *name, int64_t number);
void put_string(buffer *out, const char *name, const char *text);

// The head of a list or of an array, which the elements must follow.
void put_list(buffer *out, const char *name, nbt_type element, size_t count);
void put_array(buffer *out, nbt_type type, const char *name, size_t count);

static inline nbt_span span_of(const buffer *bytes) {
    return (nbt_span){bytes->bytes, bytes->size};
}

#endif
