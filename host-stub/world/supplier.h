// Lends the host's world to the module.

#ifndef HOST_WORLD_SUPPLIER_H
#define HOST_WORLD_SUPPLIER_H

#include "world/world.h"

// Lends loaded chunks for reading and for edits, to any number of threads at once. The world must
// stay where it is while the supplier is in use.
wick_supplier host_world_supplier(host_world *world);

#endif
