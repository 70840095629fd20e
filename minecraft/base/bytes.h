// Reads and writes numbers of a stated byte order, at any alignment.

#ifndef MC_BASE_BYTES_H
#define MC_BASE_BYTES_H

#include <endian.h>
#include <stdint.h>
#include <string.h>

static inline uint16_t load_be16(const uint8_t *bytes) {
    uint16_t value;
    memcpy(&value, bytes, sizeof value);
    return be16toh(value);
}

static inline uint32_t load_be32(const uint8_t *bytes) {
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return be32toh(value);
}

static inline uint64_t load_be64(const uint8_t *bytes) {
    uint64_t value;
    memcpy(&value, bytes, sizeof value);
    return be64toh(value);
}

static inline uint16_t load_le16(const uint8_t *bytes) {
    return __builtin_bswap16(load_be16(bytes));
}

static inline uint32_t load_le32(const uint8_t *bytes) {
    return __builtin_bswap32(load_be32(bytes));
}

static inline void store_be32(uint8_t *bytes, uint32_t value) {
    value = htobe32(value);
    memcpy(bytes, &value, sizeof value);
}

static inline void store_le32(uint8_t *bytes, uint32_t value) {
    store_be32(bytes, __builtin_bswap32(value));
}

#endif
