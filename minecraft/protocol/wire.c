#include "minecraft/protocol/wire.h"

#include <stdarg.h>

// A varint may be padded, so a length always takes the three bytes that the longest needs.
enum { LENGTH_BYTES = 3 };

// A version 3 UUID, as an offline player's is.
#define UUID_HIGH UINT64_C(0x7769636B00003000)
#define UUID_LOW UINT64_C(0x8000000000000000)

size_t mc_begin_sized(mc_buffer *out) {
    mc_put_number(out, 0, LENGTH_BYTES);
    return out->size;
}

size_t mc_begin_packet(mc_buffer *out, uint32_t id) {
    const size_t begun = mc_begin_sized(out);
    mc_put_varint(out, id);
    return begun;
}

void mc_end_sized(mc_buffer *out, size_t begun) {
    const size_t length = out->size - begun;
    out->failed |= length >> 7 * LENGTH_BYTES != 0;
    for (size_t i = 0; i < LENGTH_BYTES && !out->failed; i++)
        out->bytes[begun - LENGTH_BYTES + i] =
            (length >> 7 * i & 0x7F) | (i + 1 < LENGTH_BYTES ? 0x80 : 0);
}

static void put_text(mc_buffer *out, char letter, const char *text) {
    if (letter == 't') {
        mc_put_number(out, MC_NBT_STRING, 1);
        mc_put_text(out, text, strlen(text));
    } else {
        mc_put_varint(out, strlen(text));
        mc_put_bytes(out, text, strlen(text));
    }
}

static void put_integer(mc_buffer *out, char letter, uint32_t number) {
    if (letter == 'v') {
        mc_put_varint(out, number);
    } else if (letter == 'u') {
        mc_put_number(out, UUID_HIGH, 8);
        mc_put_number(out, UUID_LOW | number, 8);
    } else {
        mc_put_number(out, number, letter == 'b' ? 1 : letter == 'h' ? 2 : 4);
    }
}

static void put_listed(mc_buffer *out, const char *layout, va_list values) {
    for (; *layout; layout++) {
        if (*layout == 'f' || *layout == 'd')
            mc_put_real(out, va_arg(values, double), *layout == 'f' ? 4 : 8);
        else if (*layout == 's' || *layout == 't')
            put_text(out, *layout, va_arg(values, const char *));
        else if (*layout == 'l')
            mc_put_number(out, va_arg(values, uint64_t), 8);
        else
            put_integer(out, *layout, (uint32_t)va_arg(values, int));
    }
}

void mc_put_fields(mc_buffer *out, const char *layout, ...) {
    va_list values;
    va_start(values, layout);
    put_listed(out, layout, values);
    va_end(values);
}

void mc_put_packet(mc_buffer *out, uint32_t id, const char *layout, ...) {
    const size_t begun = mc_begin_packet(out, id);
    va_list values;
    va_start(values, layout);
    put_listed(out, layout, values);
    va_end(values);
    mc_end_sized(out, begun);
}

void mc_read_string(mc_reader *in, char *text, size_t capacity) {
    const uint32_t length = mc_read_varint(in);
    if (length >= capacity)
        mc_reader_fail(in, "a string is too long");
    const mc_span bytes = mc_read_bytes(in, length);
    memcpy(text, bytes.bytes ? bytes.bytes : (const void *)"", bytes.size);
    text[bytes.size] = '\0';
}
