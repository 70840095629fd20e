// Writes NBT. A lack of memory sticks, so a caller looks at `failed` once, at the end.

#ifndef MC_NBT_WRITER_H
#define MC_NBT_WRITER_H

#include "minecraft/base/buffer.h"
#include "minecraft/nbt/reader.h"

// Zeroed, it is empty. The caller frees `bytes`.
typedef struct nbt_output {
    buffer bytes;
    bool failed;
} nbt_output;

static inline nbt_span nbt_written(const nbt_output *out) {
    return (nbt_span){out->bytes.bytes, out->bytes.size};
}

// Empties it, and keeps its memory.
void nbt_restart(nbt_output *out);

// Adds bytes that the caller then fills. Returns NULL without memory.
uint8_t *nbt_put_room(nbt_output *out, size_t size);
void nbt_put_bytes(nbt_output *out, const void *bytes, size_t size);
// The low `size` bytes of a number, big-endian.
void nbt_put_number(nbt_output *out, uint64_t number, size_t size);
// A string's payload, of up to 65,535 bytes.
void nbt_put_text(nbt_output *out, const char *text, size_t length);

// The head of a tag, which its payload must follow. A compound goes on until nbt_put_end.
void nbt_put_tag(nbt_output *out, nbt_type type, const char *name);
void nbt_put_end(nbt_output *out);

// A whole tag, from NBT_BYTE to NBT_LONG.
void nbt_put_integer(nbt_output *out, nbt_type type, const char *name, int64_t number);

// The head of a list or of an array, which the elements must follow.
void nbt_put_list(nbt_output *out, const char *name, nbt_type element, size_t count);
void nbt_put_array(nbt_output *out, nbt_type type, const char *name, size_t count);

#endif
