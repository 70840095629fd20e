// Writes NBT into a buffer. It checks nothing: the caller keeps the tags well-formed.

#ifndef MC_NBT_WRITER_H
#define MC_NBT_WRITER_H

#include "minecraft/base/buffer.h"
#include "minecraft/nbt/reader.h"

static inline mc_span mc_span_of(const mc_buffer *out) {
    return (mc_span){out->bytes, out->size};
}

static inline bool mc_put_span(mc_buffer *out, mc_span span) {
    return mc_put_bytes(out, span.bytes, span.size);
}

// A string's payload, of up to 65,535 bytes.
void mc_put_text(mc_buffer *out, const char *text, size_t length);

// The head of a tag, which its payload must follow. A compound goes on until mc_put_end.
void mc_put_tag(mc_buffer *out, mc_nbt_type type, const char *name);
void mc_put_end(mc_buffer *out);

// Whole tags. `type` is from MC_NBT_BYTE to MC_NBT_LONG.
void mc_put_integer(mc_buffer *out, mc_nbt_type type, const char *name, int64_t number);
void mc_put_string(mc_buffer *out, const char *name, const char *text);

// The head of a list or of an array, which the elements must follow.
void mc_put_list(mc_buffer *out, const char *name, mc_nbt_type element, size_t count);
void mc_put_array(mc_buffer *out, mc_nbt_type type, const char *name, size_t count);

// A list of compounds whose count is known only at its end. The first gives the second's `begun`.
size_t mc_begin_compounds(mc_buffer *out, const char *name);
void mc_end_compounds(mc_buffer *out, size_t begun, size_t count);

#endif
