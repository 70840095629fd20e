// A write function that gathers what it is given.

#ifndef TESTS_SUPPORT_GATHERED_H
#define TESTS_SUPPORT_GATHERED_H

#include <stdlib.h>
#include <string.h>

#include <wick/base.h>

// Starts zeroed. The owner frees `bytes`.
typedef struct gathered {
    unsigned char *bytes;
    uint64_t length;
} gathered;

static inline wick_status gather_bytes(void *context, const void *bytes, uint64_t length) {
    gathered *all = context;
    unsigned char *longer = realloc(all->bytes, all->length + length + 1);
    if (!longer)
        return WICK_NO_MEMORY;
    memcpy(longer + all->length, bytes, length);
    all->bytes = longer;
    all->length += length;
    return WICK_OK;
}

#endif
