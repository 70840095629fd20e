// Reads and writes numbers of a stated byte order, at any alignment.

#ifndef MC_BASE_BYTES_H
#define MC_BASE_BYTES_H

#include <stdint.h>
#include <string.h>

// Each converts from the machine's byte order, or to it.
static inline uint64_t mc_le64(uint64_t value) {
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? value : __builtin_bswap64(value);
}

static inline uint64_t mc_be64(uint64_t value) {
    return __builtin_bswap64(mc_le64(value));
}

static inline uint16_t mc_load_be16(const uint8_t *bytes) {
    return (uint16_t)(bytes[0] << 8 | bytes[1]);
}

static inline uint32_t mc_load_be32(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static inline uint64_t mc_load_be64(const uint8_t *bytes) {
    uint64_t value;
    memcpy(&value, bytes, sizeof value);
    return mc_be64(value);
}

static inline uint32_t mc_load_le32(const uint8_t *bytes) {
    return __builtin_bswap32(mc_load_be32(bytes));
}

static inline void mc_store_be32(uint8_t *bytes, uint32_t value) {
    memcpy(bytes, &(uint64_t){mc_be64((uint64_t)value << 32)}, sizeof value);
}

static inline void mc_store_le32(uint8_t *bytes, uint32_t value) {
    mc_store_be32(bytes, __builtin_bswap32(value));
}

// A float or a double, and its bits.
typedef union mc_real {
    float f32;
    uint32_t u32;
    double f64;
    uint64_t u64;
} mc_real;

#endif
