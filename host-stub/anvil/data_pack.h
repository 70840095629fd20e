// Looks a definition up in a world's data packs.

#ifndef HOST_ANVIL_DATA_PACK_H
#define HOST_ANVIL_DATA_PACK_H

#include <jansson.h>

#include "minecraft/nbt/reader.h"

#define MAX_SETTINGS_BYTES ((size_t)64 << 20)

typedef struct data_packs {
    const char *world;
    mc_nbt_value enabled; // the list in level.dat, where a later pack overrides an earlier one
    mc_error *fault;      // is set for a pack that cannot be read, which is then passed over
} data_packs;

// `registry` is such as "dimension_type", and `id` such as "minecraft:overworld". Returns a new
// value, or NULL if no pack defines it. Its numbers are all reals.
json_t *data_packs_find(const data_packs *packs, const char *registry, mc_span id);

#endif
