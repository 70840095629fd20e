// The store's part of world/prefetch.h. Both are as in store_hooks.

#ifndef WICK_STORE_PREFETCH_H
#define WICK_STORE_PREFETCH_H

#include "store/store.h"

void store_prefetch_change(const world *w, const chunk *at, int section);
void store_prefetch_events(const world *w, const chunk *at);

#endif
