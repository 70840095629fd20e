// Writes NBT into a buffer. It checks nothing: the caller keeps the tags well-formed.

#ifndef MC_NBT_WRITER_H
#define MC_NBT_WRITER_H

#include "minecraft/base/buffer.h"
#include "minecraft/nbt/reader.h"

static inline nbt_span nbt_written(const buffer *out) {
    return (nbt_span){out->bytes, out->size};
}

// A string's payload, of up to 65,535 bytes.
void nbt_put_text(buffer *out, const char *text, size_t length);

// The head of a tag, which its payload must follow. A compound goes on until nbt_put_end.
void nbt_put_tag(buffer *out, nbt_type type, const char *name);
void nbt_put_end(buffer *out);

// Whole tags. `type` is from NBT_BYTE to NBT_LONG.
void nbt_put_integer(buffer *out, nbt_type type, const char *name, int64_t number);
void nbt_put_string(buffer *out, const char *name, const char *text);

// The head of a list or of an array, which the elements must follow.
void nbt_put_list(buffer *out, const char *name, nbt_type element, size_t count);
void nbt_put_array(buffer *out, nbt_type type, const char *name, size_t count);

#endif
