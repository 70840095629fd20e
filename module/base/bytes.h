// Writing and reading little-endian formats. Both sides remember a failure and then do nothing, so
// a caller checks once, after a run of calls.

#ifndef WICK_BASE_BYTES_H
#define WICK_BASE_BYTES_H

#include <string.h>

#include "base/error.h"
#include "base/services.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are copied as they are");

// Starts as {.services = services}.
typedef struct writer {
    const host_services *services;
    uint8_t *bytes;
    size_t length, capacity;
    bool failed;   // memory was refused
    bool borrowed; // `bytes` is not the writer's to free
    bool passes;   // see handover.h
} writer;

// Makes room for more than `count` further bytes.
bool writer_grow(writer *out, size_t count);

// Call it before each of `total` similar items, of which `done` have been written since the length
// was `start`. Early on it makes room for the rest, if memory allows. For a state of many
// megabytes, doubling step by step takes longer than the writing.
void writer_extrapolate(writer *out, size_t start, size_t done, size_t total);

// Adds `count` bytes for the caller to fill, or returns NULL.
static inline uint8_t *write_span(writer *out, size_t count) {
    if (out->failed || (count >= out->capacity - out->length && !writer_grow(out, count))) {
        out->failed = true;
        return NULL;
    }
    out->length += count;
    return out->bytes + (out->length - count);
}

static inline void write_bytes(writer *out, const void *bytes, size_t count) {
    uint8_t *room = count ? write_span(out, count) : NULL;
    if (room)
        memcpy(room, bytes, count);
}

static inline void writer_free(writer *out) {
    if (!out->borrowed)
        mem_free(out->services, out->bytes, out->capacity);
    *out = (writer){.services = out->services};
}

typedef struct reader {
    const uint8_t *next;
    size_t left;
    bool failed; // it ran past the end, or a caller found a value impossible
    bool passes; // this and the next are as in handover.h
    struct move_list *moves;
} reader;

// Returns the next `count` bytes in place, or NULL.
static inline const uint8_t *read_span(reader *in, size_t count) {
    if (in->failed || count > in->left) {
        in->failed = true;
        return NULL;
    }
    in->next += count;
    in->left -= count;
    return in->next - count;
}

// Gives zeros after a failure.
static inline void read_bytes(reader *in, void *bytes, size_t count) {
    const uint8_t *room = read_span(in, count);
    if (room)
        memcpy(bytes, room, count);
    else
        memset(bytes, 0, count);
}

#define NUMBER_FORMAT(name, type)                                                                  \
    static inline void write_##name(writer *out, type value) {                                     \
        write_bytes(out, &value, sizeof value);                                                    \
    }                                                                                              \
    static inline type read_##name(reader *in) {                                                   \
        type value;                                                                                \
        read_bytes(in, &value, sizeof value);                                                      \
        return value;                                                                              \
    }
NUMBER_FORMAT(u8, uint8_t)
NUMBER_FORMAT(u16, uint16_t)
NUMBER_FORMAT(u32, uint32_t)
NUMBER_FORMAT(i32, int32_t)
NUMBER_FORMAT(u64, uint64_t)

// Fails the reader unless `sound`, and says whether all is still well.
static inline bool read_expect(reader *in, bool sound) {
    in->failed |= !sound;
    return !in->failed;
}

// A 32-bit count of things of at least `least_bytes` each; 0, and a failure, if they cannot fit.
static inline uint32_t read_count(reader *in, size_t least_bytes) {
    uint32_t count = read_u32(in);
    return read_expect(in, count <= in->left / least_bytes) ? count : 0;
}

static inline wick_status reader_status(const reader *in, const char *what, wick_error *error) {
    return in->failed ? fail(error, WICK_DAMAGED, "%s is damaged", what) : WICK_OK;
}

#endif
