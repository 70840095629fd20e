// Write functions, for the calls that save, pack or export.

#ifndef TESTS_SUPPORT_BYTE_BUFFER_H
#define TESTS_SUPPORT_BYTE_BUFFER_H

#include <xxhash.h>

#include "support/faults.h"

// Starts zeroed. The owner frees `bytes`.
typedef struct byte_buffer {
    uint8_t *bytes;
    uint64_t length;
} byte_buffer;

// The context is a byte_buffer.
static inline wick_status append_bytes(void *context, const void *bytes, uint64_t length) {
    MAY_FAIL(AT_WRITE);
    byte_buffer *all = context;
    uint8_t *longer = realloc(all->bytes, all->length + length + 1);
    require(longer, "out of memory");
    memcpy(longer + all->length, bytes, length);
    *all = (byte_buffer){longer, all->length + length};
    return WICK_OK;
}

static inline wick_status discard_bytes(void *context, const void *bytes, uint64_t length) {
    (void)context, (void)bytes, (void)length;
    return must_fail(AT_WRITE) ? WICK_SYSTEM : WICK_OK;
}

static inline wick_status refuse_bytes(void *context, const void *bytes, uint64_t length) {
    (void)context, (void)bytes, (void)length;
    return WICK_SYSTEM;
}

// Frees `found`.
static inline void assert_same_bytes(byte_buffer expected, byte_buffer found) {
    assert_int_equal(found.length, expected.length);
    assert_memory_equal(found.bytes, expected.bytes, expected.length);
    free(found.bytes);
}

// Swap states and saved edits end in a checksum. With that right, damage reaches the parser.
static inline void fix_checksum(byte_buffer saved) {
    const uint64_t checksum = XXH3_64bits(saved.bytes, saved.length - sizeof checksum);
    memcpy(saved.bytes + saved.length - sizeof checksum, &checksum, sizeof checksum);
}

#endif
