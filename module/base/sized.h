// Structs that cross the ABI may be older and shorter, or newer and longer, than ours.

#ifndef WICK_BASE_SIZED_H
#define WICK_BASE_SIZED_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "base/error.h"

// What a size or stride must reach is the end of a field of 1.0, never today's sizeof.
#define FIELD_END(type, field) (offsetof(type, field) + sizeof(((type *)0)->field))

// Copies the host's `from_size` bytes into our struct; fields that the host lacks become zero.
static inline void sized_copy(void *ours, size_t size, const void *from, size_t from_size) {
    if (from_size >= size) {
        memcpy(ours, from, size);
        return;
    }
    memset(ours, 0, size);
    memcpy(ours, from, from_size);
}

static inline wick_status sized_check(const void *theirs, const char *name, uint32_t *size,
                                      wick_error *error) {
    if (!theirs)
        return fail(error, WICK_INVALID, "%s is NULL", name);
    memcpy(size, theirs, sizeof *size);
    if (*size <= sizeof *size)
        return fail(error, WICK_INVALID, "%s has size %u: set it to the struct's sizeof", name,
                    *size);
    return WICK_OK;
}

static inline bool tail_is_zero(const void *theirs, size_t size, size_t their_size) {
    for (size_t i = size; i < their_size; i++)
        if (((const char *)theirs)[i])
            return false;
    return true;
}

// Reads a struct that opens with its size, and refuses one that asks for what we do not know.
static inline wick_status sized_read(void *ours, size_t size, const void *theirs, const char *name,
                                     wick_error *error) {
    uint32_t their_size;
    TRY(sized_check(theirs, name, &their_size, error));
    if (!tail_is_zero(theirs, size, their_size))
        return fail(error, WICK_UNSUPPORTED,
                    "%s has size %u, and sets a field past the %zu bytes that this module knows",
                    name, their_size, size);
    sized_copy(ours, size, theirs, their_size);
    return WICK_OK;
}

// The same for a table of callbacks. Those that we do not know are an offer that we can decline.
static inline wick_status sized_read_callbacks(void *ours, size_t size, const void *theirs,
                                               const char *name, wick_error *error) {
    uint32_t their_size;
    TRY(sized_check(theirs, name, &their_size, error));
    sized_copy(ours, size, theirs, their_size);
    return WICK_OK;
}

// Writes our `size` bytes into the host's `to_size`; fields that we lack become zero.
static inline void sized_put(void *to, size_t to_size, const void *ours, size_t size) {
    sized_copy(to, to_size, ours, size);
}

// Fills a struct that opens with its size, which stays as the host set it.
static inline wick_status sized_write(void *theirs, const void *ours, size_t size, const char *name,
                                      wick_error *error) {
    uint32_t their_size;
    TRY(sized_check(theirs, name, &their_size, error));
    sized_put(theirs, their_size, ours, size);
    memcpy(theirs, &their_size, sizeof their_size);
    return WICK_OK;
}

// Checks an array whose elements must hold at least `least` bytes.
static inline wick_status strided_check(const void *array, uint32_t count, uint32_t stride,
                                        size_t least, const char *name, wick_error *error) {
    if (count > 0 && !array)
        return fail(error, WICK_INVALID, "%s is NULL", name);
    if (count > 0 && stride < least)
        return fail(error, WICK_INVALID, "the stride of %s is %u, but an element takes %zu bytes",
                    name, stride, least);
    return WICK_OK;
}

static inline wick_status strided_check_tails(const void *array, uint32_t count, uint32_t stride,
                                              size_t least, size_t size, const char *name,
                                              wick_error *error) {
    TRY(strided_check(array, count, stride, least, name, error));
    for (size_t i = 0; stride > size && i < count; i++)
        if (!tail_is_zero((const char *)array + i * stride, size, stride))
            return fail(error, WICK_UNSUPPORTED,
                        "the stride of %s is %u, and element %zu sets a field past the %zu bytes "
                        "that this module knows",
                        name, stride, i, size);
    return WICK_OK;
}

// Checks an array that we read, whose elements must reach to the end of their field `last`.
#define STRIDED_CHECK_INPUT(array, count, stride, last, name, error)                               \
    strided_check_tails(array, count, stride, FIELD_END(__typeof__(*(array)), last),               \
                        sizeof *(array), name, error)

static inline void strided_read(void *ours, size_t size, const void *array, size_t index,
                                uint32_t stride) {
    sized_copy(ours, size, (const char *)array + index * stride, stride);
}

#endif
