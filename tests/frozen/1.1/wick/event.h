// Events: what the module tells the host. Each source has one ordered queue, drained in arrays.
//
// To drain one, poll until `*count` is 0: a poll may give fewer events than there is room for while
// more wait. A poll that gives events succeeds. One that fails sets `*count` to 0 and loses none.

#ifndef WICK_EVENT_H
#define WICK_EVENT_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

// An element of an array. The header that defines a kind says which fields it uses; the others
// are zero. A host skips kinds that it does not know. Each feature has 256 kinds to itself.
typedef struct wick_event {
    uint32_t kind;
    uint32_t detail;
    int32_t x, y, z;
    uint32_t data_bytes;
    // The module's. It lasts until the next poll of the same queue, the end of the queue's owner,
    // or a swap, whichever is first.
    const void *data;
    wick_handle subject;
    uint64_t value;
    uint64_t total;
} wick_event;

#ifdef __cplusplus
}
#endif

#endif
