// What a command has left out, and why, to be named in its report.

#ifndef HOST_PACK_OMISSIONS_H
#define HOST_PACK_OMISSIONS_H

#include "minecraft/base/buffer.h"
#include "minecraft/base/error.h"

typedef struct omission {
    char *what;
    const char *reason;
} omission;

// Zeroed, it is empty.
typedef struct omissions {
    mc_buffer items;
} omissions;

// Copies `what`, which may be a world path. `reason` must outlive the list.
bool omissions_add(omissions *all, const char *what, const char *reason, mc_error *why);

static inline const omission *omissions_list(const omissions *all, size_t *count) {
    *count = all->items.size / sizeof(omission);
    return (const omission *)all->items.bytes;
}

void omissions_free(omissions *all);

#endif
