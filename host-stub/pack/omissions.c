#include "pack/omissions.h"

#include <stdlib.h>
#include <string.h>

bool omissions_add(omissions *all, const char *what, const char *reason, mc_error *why) {
    const omission added = {strdup(what + (what[0] == '/')), reason};
    if (added.what && mc_put_bytes(&all->items, &added, sizeof added))
        return true;
    free(added.what);
    return mc_fail(why, "out of memory");
}

void omissions_free(omissions *all) {
    size_t count;
    const omission *items = omissions_list(all, &count);
    for (size_t i = 0; i < count; i++)
        free(items[i].what);
    mc_buffer_free(&all->items);
}
