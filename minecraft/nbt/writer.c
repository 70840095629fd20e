#include "minecraft/nbt/writer.h"

void nbt_put_text(buffer *out, const char *text, size_t length) {
    nbt_put_number(out, length, 2);
    buffer_append(out, text, length);
}

void nbt_put_tag(buffer *out, nbt_type type, const char *name) {
    nbt_put_number(out, type, 1);
    nbt_put_text(out, name, strlen(name));
}

void nbt_put_end(buffer *out) {
    nbt_put_number(out, NBT_END, 1);
}

void nbt_put_integer(buffer *out, nbt_type type, const char *name, int64_t number) {
    nbt_put_tag(out, type, name);
    nbt_put_number(out, (uint64_t)number, (size_t)1 << (type - NBT_BYTE));
}

void nbt_put_string(buffer *out, const char *name, const char *text) {
    nbt_put_tag(out, NBT_STRING, name);
    nbt_put_text(out, text, strlen(text));
}

void nbt_put_list(buffer *out, const char *name, nbt_type element, size_t count) {
    nbt_put_tag(out, NBT_LIST, name);
    nbt_put_number(out, element, 1);
    nbt_put_number(out, count, 4);
}

void nbt_put_array(buffer *out, nbt_type type, const char *name, size_t count) {
    nbt_put_tag(out, type, name);
    nbt_put_number(out, count, 4);
}
