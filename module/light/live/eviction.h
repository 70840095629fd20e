// Keeps the caches of all worlds under the engine's one byte budget.

#ifndef WICK_LIGHT_LIVE_EVICTION_H
#define WICK_LIGHT_LIVE_EVICTION_H

#include "light/live/live.h"

// Evicts, from this world and from others that are not in use, until the budget holds. Each entry
// costs a constant, however many worlds there are.
void cache_trim(world *w);

// For a world that is about to be destroyed: no other evicts from it afterwards.
void eviction_forget(world *w);

#endif
