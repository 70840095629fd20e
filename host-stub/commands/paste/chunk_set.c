#include "commands/paste/chunk_set.h"

#include <stdlib.h>

void chunk_set_add(chunk_set *set, wick_chunk_pos chunk) {
    mc_put_bytes(&set->items, &chunk, sizeof chunk);
}

bool chunk_set_sort(chunk_set *set, mc_error *why) {
    wick_chunk_pos *all = (wick_chunk_pos *)set->items.bytes;
    size_t kept = 0;
    if (all)
        qsort(all, chunk_set_count(set), sizeof *all, region_order_compare);
    for (size_t i = 0; all && i < chunk_set_count(set); i++)
        if (kept == 0 || region_order_compare(&all[kept - 1], &all[i]) != 0)
            all[kept++] = all[i];
    set->items.size = kept * sizeof *all;
    return !set->items.failed || mc_fail_memory(why, "out of memory");
}

bool chunk_set_widen(const chunk_set *set, int32_t steps, chunk_set *wider, mc_error *why) {
    for (size_t i = 0; i < chunk_set_count(set); i++)
        for (int32_t dz = -steps; dz <= steps; dz++)
            for (int32_t dx = -steps; dx <= steps; dx++)
                chunk_set_add(wider, (wick_chunk_pos){chunk_set_at(set, i).x + dx,
                                                      chunk_set_at(set, i).z + dz});
    return chunk_set_sort(wider, why);
}

bool chunk_set_find(const chunk_set *set, wick_chunk_pos chunk, size_t *index) {
    const wick_chunk_pos *all = (const wick_chunk_pos *)set->items.bytes;
    const wick_chunk_pos *found =
        all ? bsearch(&chunk, all, chunk_set_count(set), sizeof chunk, region_order_compare) : NULL;
    if (found && index)
        *index = (size_t)(found - all);
    return found != NULL;
}
