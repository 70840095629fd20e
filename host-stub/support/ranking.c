#include "support/ranking.h"

#include <stdlib.h>

bool ranking_add(ranking *list, const void *item) {
    size_t count = list->items.size / list->item_size;
    // Sorting only at twice the limit spreads its cost over the additions.
    if (count > 2 * list->limit)
        ranking_finish(list, &count);
    return mc_put_bytes(&list->items, item, list->item_size);
}

const void *ranking_finish(ranking *list, size_t *count) {
    size_t held = list->items.size / list->item_size;
    if (held > 1)
        qsort(list->items.bytes, held, list->item_size, list->compare);
    *count = held < list->limit ? held : list->limit;
    list->items.size = *count * list->item_size;
    return list->items.bytes;
}
