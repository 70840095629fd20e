// The slow path of writing.

#include "base/bytes.h"

bool writer_grow(writer *out, size_t count) {
    if (!out->borrowed)
        return mem_reserve(out->services, &out->bytes, &out->capacity, out->length + count + 1, 1);
    uint8_t *own = NULL;
    size_t capacity = 0;
    if (!mem_reserve(out->services, &own, &capacity, out->length + count + 1, 1))
        return false;
    out->bytes = memcpy(own, out->bytes, out->length);
    out->capacity = capacity;
    out->borrowed = false;
    return true;
}
