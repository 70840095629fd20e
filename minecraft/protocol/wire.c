#include "minecraft/protocol/wire.h"

#include <math.h>
#include <stdarg.h>

// A varint may be padded, so a length always takes the three bytes that the longest needs.
enum { LENGTH_BYTES = 3 };

// A version 3 UUID, as an offline player's is.
#define UUID_HIGH UINT64_C(0x7769636B00003000)
#define UUID_LOW UINT64_C(0x8000000000000000)

typedef union real {
    float f32;
    uint32_t u32;
    double f64;
    uint64_t u64;
} real;

size_t begin_sized(buffer *out) {
    nbt_put_number(out, 0, LENGTH_BYTES);
    return out->size;
}

size_t begin_packet(buffer *out, uint32_t id) {
    const size_t begun = begin_sized(out);
    mc_put_varint(out, id);
    return begun;
}

void end_sized(buffer *out, size_t begun) {
    const size_t length = out->size - begun;
    out->failed |= length >> 7 * LENGTH_BYTES != 0;
    for (size_t i = 0; i < LENGTH_BYTES && !out->failed; i++)
        out->bytes[begun - LENGTH_BYTES + i] =
            (length >> 7 * i & 0x7F) | (i + 1 < LENGTH_BYTES ? 0x80 : 0);
}

static void put_real(buffer *out, char letter, double value) {
    const real number = letter == 'f' ? (real){.f32 = (float)value} : (real){.f64 = value};
    nbt_put_number(out, letter == 'f' ? number.u32 : number.u64, letter == 'f' ? 4 : 8);
}

static void put_text(buffer *out, char letter, const char *text) {
    if (letter == 't') {
        nbt_put_number(out, NBT_STRING, 1);
        nbt_put_text(out, text, strlen(text));
    } else {
        mc_put_varint(out, strlen(text));
        buffer_append(out, text, strlen(text));
    }
}

static void put_integer(buffer *out, char letter, uint32_t number) {
    if (letter == 'v') {
        mc_put_varint(out, number);
    } else if (letter == 'u') {
        nbt_put_number(out, UUID_HIGH, 8);
        nbt_put_number(out, UUID_LOW | number, 8);
    } else {
        nbt_put_number(out, number, letter == 'b' ? 1 : letter == 'h' ? 2 : 4);
    }
}

static void put_listed(buffer *out, const char *layout, va_list values) {
    for (; *layout; layout++) {
        if (*layout == 'f' || *layout == 'd')
            put_real(out, *layout, va_arg(values, double));
        else if (*layout == 's' || *layout == 't')
            put_text(out, *layout, va_arg(values, const char *));
        else if (*layout == 'l')
            nbt_put_number(out, va_arg(values, uint64_t), 8);
        else
            put_integer(out, *layout, (uint32_t)va_arg(values, int));
    }
}

void put_fields(buffer *out, const char *layout, ...) {
    va_list values;
    va_start(values, layout);
    put_listed(out, layout, values);
    va_end(values);
}

void put_packet(buffer *out, uint32_t id, const char *layout, ...) {
    const size_t begun = begin_packet(out, id);
    va_list values;
    va_start(values, layout);
    put_listed(out, layout, values);
    va_end(values);
    end_sized(out, begun);
}

static double only_finite(nbt_reader *in, double value) {
    if (!isfinite(value))
        nbt_fail(in, "a number is not finite");
    return in->fault ? 0 : value;
}

double get_float(nbt_reader *in) {
    return only_finite(in, (real){.u32 = (uint32_t)mc_read_number(in, 4)}.f32);
}

double get_double(nbt_reader *in) {
    return only_finite(in, (real){.u64 = mc_read_number(in, 8)}.f64);
}

void get_string(nbt_reader *in, char *text, size_t capacity) {
    const uint32_t length = mc_read_varint(in);
    if (length >= capacity)
        nbt_fail(in, "a string is too long");
    const nbt_span bytes = mc_read_bytes(in, length);
    memcpy(text, bytes.bytes ? bytes.bytes : (const void *)"", bytes.size);
    text[bytes.size] = '\0';
}
