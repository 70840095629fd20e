// Free lists of spare blocks, one for each size.

#include "base/spares.h"

#include <string.h>

#include "base/cpu.h"

enum { SIZE_BITS = 7, SIZES = 1 << SIZE_BITS };
enum { HEADER_BYTES = 192, MAX_PREFETCH_BYTES = 4096 };

typedef struct spare_list {
    size_t bytes; // 0 in an unused list
    void *first;  // each block holds the address of the next, and then zeros
} spare_list;

typedef struct spare_pool {
    spare_list lists[SIZES];
} spare_pool;

// The list for that size, an unused one, or NULL.
static spare_list *list_for(spare_pool *pool, size_t bytes) {
    const size_t home = (size_t)(bytes * UINT64_C(0x9E3779B97F4A7C15) >> (64 - SIZE_BITS));
    for (size_t i = 0; i < SIZES; i++) {
        spare_list *next = &pool->lists[(home + i) % SIZES];
        if (next->bytes == bytes || next->bytes == 0)
            return next;
    }
    return NULL;
}

bool spares_begin(host_services *services) {
    services->spares = mem_alloc_zeroed(services, sizeof(spare_pool));
    return services->spares != NULL;
}

void spares_end(host_services *services) {
    spare_pool *pool = services->spares;
    // With none, workers may be reading the field.
    if (!pool)
        return;
    services->spares = NULL;
    for (size_t i = 0; i < SIZES; i++)
        while (pool->lists[i].first)
            mem_free(services, spares_take(pool, pool->lists[i].bytes, false),
                     pool->lists[i].bytes);
    mem_free(services, pool, sizeof *pool);
}

void *spares_take(spare_pool *pool, size_t bytes, bool to_fill) {
    spare_list *from = list_for(pool, bytes);
    void *taken = from ? from->first : NULL;
    if (!taken)
        return NULL;
    memcpy(&from->first, taken, sizeof from->first);
    memset(taken, 0, sizeof from->first);
    if (from->first)
        prefetch_bytes(from->first,
                       to_fill && bytes < MAX_PREFETCH_BYTES ? (unsigned)bytes : HEADER_BYTES);
    return taken;
}

bool spares_keep(spare_pool *pool, void *memory, size_t bytes) {
    spare_list *to = bytes >= sizeof to->first ? list_for(pool, bytes) : NULL;
    if (!to)
        return false;
    memset(memory, 0, bytes);
    memcpy(memory, &to->first, sizeof to->first);
    *to = (spare_list){bytes, memory};
    return true;
}
