// Numbers of up to 32 bits in groups of seven, lowest first. A set top bit means that more follow.

#ifndef WICK_STORE_VARINT_H
#define WICK_STORE_VARINT_H

#include "base/bytes.h"

static inline void write_varint(writer *out, uint32_t value) {
    for (; value >= 0x80; value >>= 7)
        write_u8(out, (uint8_t)(value | 0x80));
    write_u8(out, (uint8_t)value);
}

static inline uint32_t read_varint(reader *in) {
    uint64_t value = 0;
    for (int shift = 0; shift < 35; shift += 7) {
        const uint8_t group = read_u8(in);
        value |= (uint64_t)(group & 0x7F) << shift;
        if (group < 0x80)
            return read_expect(in, value <= UINT32_MAX) ? (uint32_t)value : 0;
    }
    in->failed = true;
    return 0;
}

#endif
