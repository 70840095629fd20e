#include "anvil/nbt_writer.h"

#include "bench/checks.h"

void put_bytes(buffer *out, const void *bytes, size_t size) {
    assert_true(buffer_append(out, bytes, size));
}

void put_number(buffer *out, uint64_t number, size_t size) {
    uint8_t bytes[8];
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(number >> 8 * (size - 1 - i));
    put_bytes(out, bytes, size);
}

void put_text(buffer *out, const char *text) {
    put_number(out, strlen(text), 2);
    put_bytes(out, text, strlen(text));
}

void put_tag(buffer *out, nbt_type type, const char *name) {
    put_number(out, type, 1);
    put_text(out, name);
}

void put_end(buffer *out) {
    put_number(out, NBT_END, 1);
}

void put_integer(buffer *out, nbt_type type, const char *name, int64_t number) {
    put_tag(out, type, name);
    put_number(out, (uint64_t)number, (size_t)1 << (type - NBT_BYTE));
}

void put_string(buffer *out, const char *name, const char *text) {
    put_tag(out, NBT_STRING, name);
    put_text(out, text);
}

void put_list(buffer *out, const char *name, nbt_type element, size_t count) {
    put_tag(out, NBT_LIST, name);
    put_number(out, element, 1);
    put_number(out, count, 4);
}

void put_array(buffer *out, nbt_type type, const char *name, size_t count) {
    put_tag(out, type, name);
    put_number(out, count, 4);
}
