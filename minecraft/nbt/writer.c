#include "minecraft/nbt/writer.h"

#include "minecraft/base/bytes.h"

void nbt_restart(nbt_output *out) {
    out->bytes.size = 0;
    out->failed = false;
}

uint8_t *nbt_put_room(nbt_output *out, size_t size) {
    buffer *bytes = &out->bytes;
    if (size >= bytes->capacity - bytes->size && !buffer_reserve(bytes, bytes->size + size)) {
        out->failed = true;
        return NULL;
    }
    bytes->size += size;
    return bytes->bytes + bytes->size - size;
}

void nbt_put_bytes(nbt_output *out, const void *bytes, size_t size) {
    uint8_t *room = size > 0 ? nbt_put_room(out, size) : NULL;
    if (room)
        memcpy(room, bytes, size);
}

void nbt_put_number(nbt_output *out, uint64_t number, size_t size) {
    uint64_t big = mc_be64(number);
    nbt_put_bytes(out, (const uint8_t *)&big + sizeof big - size, size);
}

void nbt_put_text(nbt_output *out, const char *text, size_t length) {
    nbt_put_number(out, length, 2);
    nbt_put_bytes(out, text, length);
}

void nbt_put_tag(nbt_output *out, nbt_type type, const char *name) {
    nbt_put_number(out, type, 1);
    nbt_put_text(out, name, strlen(name));
}

void nbt_put_end(nbt_output *out) {
    nbt_put_number(out, NBT_END, 1);
}

void nbt_put_integer(nbt_output *out, nbt_type type, const char *name, int64_t number) {
    nbt_put_tag(out, type, name);
    nbt_put_number(out, (uint64_t)number, (size_t)1 << (type - NBT_BYTE));
}

void nbt_put_list(nbt_output *out, const char *name, nbt_type element, size_t count) {
    nbt_put_tag(out, NBT_LIST, name);
    nbt_put_number(out, element, 1);
    nbt_put_number(out, count, 4);
}

void nbt_put_array(nbt_output *out, nbt_type type, const char *name, size_t count) {
    nbt_put_tag(out, type, name);
    nbt_put_number(out, count, 4);
}
