// The slow path of writing.

#include "base/bytes.h"

enum { SAMPLED_SHARE = 16, MIN_SAMPLE_BYTES = 64 << 10 };

bool writer_grow(writer *out, size_t count) {
    uint8_t *own = NULL;
    size_t capacity = 0;
    if (!mem_reserve(out->services, &own, &capacity, out->length + count + 1, 1))
        return false;
    if (out->length > 0)
        memcpy(own, out->bytes, out->length);
    if (!out->borrowed)
        mem_free(out->services, out->bytes, out->capacity);
    out->bytes = own;
    out->capacity = capacity;
    out->borrowed = false;
    return true;
}

void writer_extrapolate(writer *out, size_t start, size_t done, size_t total) {
    if (done == 0 || done != total / SAMPLED_SHARE || out->failed ||
        out->length - start < MIN_SAMPLE_BYTES)
        return;
    const size_t rest = (out->length - start) / done * (total - done);
    if (rest >= out->capacity - out->length && writer_grow(out, rest + rest / 4))
        system_prefault(out->bytes + out->length, rest);
}
