// The slow path of writing.

#include "base/bytes.h"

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
