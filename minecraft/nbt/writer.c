#include "minecraft/nbt/writer.h"

#include "minecraft/base/bytes.h"

void mc_put_text(mc_buffer *out, const char *text, size_t length) {
    mc_put_number(out, length, 2);
    mc_put_bytes(out, text, length);
}

void mc_put_tag(mc_buffer *out, mc_nbt_type type, const char *name) {
    mc_put_number(out, type, 1);
    mc_put_text(out, name, strlen(name));
}

void mc_put_end(mc_buffer *out) {
    mc_put_number(out, MC_NBT_END, 1);
}

void mc_put_integer(mc_buffer *out, mc_nbt_type type, const char *name, int64_t number) {
    mc_put_tag(out, type, name);
    mc_put_number(out, (uint64_t)number, (size_t)1 << (type - MC_NBT_BYTE));
}

void mc_put_string(mc_buffer *out, const char *name, const char *text) {
    mc_put_tag(out, MC_NBT_STRING, name);
    mc_put_text(out, text, strlen(text));
}

void mc_put_list(mc_buffer *out, const char *name, mc_nbt_type element, size_t count) {
    mc_put_tag(out, MC_NBT_LIST, name);
    mc_put_number(out, element, 1);
    mc_put_number(out, count, 4);
}

void mc_put_array(mc_buffer *out, mc_nbt_type type, const char *name, size_t count) {
    mc_put_tag(out, type, name);
    mc_put_number(out, count, 4);
}

size_t mc_begin_compounds(mc_buffer *out, const char *name) {
    mc_put_list(out, name, MC_NBT_COMPOUND, 0);
    return out->size;
}

void mc_end_compounds(mc_buffer *out, size_t begun, size_t count) {
    if (out->failed)
        return;
    // The game gives an empty list no type.
    uint8_t *head = out->bytes + begun - 1 - sizeof(uint32_t);
    head[0] = count > 0 ? MC_NBT_COMPOUND : MC_NBT_END;
    mc_store_be32(head + 1, (uint32_t)count);
}
